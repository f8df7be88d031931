package casement.group;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import casement.error.MpiError;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RankSetTest {
    private static final int WORLD = 12;

    private final Random random = new Random(4);

    @Test
    void behavesLikeAList() {
        for (int i = 0; i < 1000; i++) {
            List<Integer> a = randomRanks();
            List<Integer> b = randomRanks();
            RankSet first = setOf(a);
            RankSet second = setOf(b);

            assertHolds(first, a);
            assertHolds(first.union(second), Stream.concat(a.stream(), b.stream()).distinct().toList());
            assertHolds(first.intersection(second), a.stream().filter(b::contains).toList());
            assertHolds(first.difference(second), a.stream().filter(rank -> !b.contains(rank)).toList());
            assertHolds(
                    first.selectStrided(a.size() - 1, -2, (a.size() + 1) / 2),
                    IntStream.iterate(a.size() - 1, at -> at >= 0, at -> at - 2).mapToObj(a::get).toList());
            assertThat(first.equals(second)).isEqualTo(a.equals(b));
            assertThat(first.containsAll(second)).isEqualTo(a.containsAll(b));
        }
    }

    @Test
    void aBillionEvenlySpacedRanksTakeNoMemory() {
        RankSet odd = RankSet.range(2_000_000_000).selectStrided(1, 2, 1_000_000_000);

        assertThat(odd.worldRank(999_999_999)).isEqualTo(1_999_999_999);
        assertThat(odd.indexOf(1_999_999_999)).isEqualTo(999_999_999);
        assertThat(odd.toString()).endsWith("31, ... (1000000000 ranks)]");
    }

    @Test
    void refusesRanksThatRepeatOrLieOutside() {
        RankSet four = RankSet.range(4);

        assertThatThrownBy(() -> RankSet.of(1, 1))
                .isInstanceOf(MpiError.class)
                .hasMessageContaining("1 is named twice");
        assertThatThrownBy(() -> RankSet.of(0, 5, -1))
                .isInstanceOf(MpiError.class)
                .hasMessageContaining("-1 is negative");
        assertThatThrownBy(() -> four.select(4)).isInstanceOf(MpiError.class).hasMessageContaining("group of 4");
        assertThatThrownBy(() -> four.selectStrided(0, 0, 2)).isInstanceOf(MpiError.class);
        assertThatThrownBy(() -> four.selectStrided(1, Integer.MIN_VALUE, 3)).isInstanceOf(MpiError.class);
    }

    private static void assertHolds(RankSet set, List<Integer> ranks) {
        assertThat(IntStream.of(set.toArray()).boxed().toList()).isEqualTo(ranks);
        assertThat(set).isEqualTo(setOf(ranks)).hasSameHashCodeAs(setOf(ranks));
        for (int rank = -2; rank < WORLD + 2; rank++) {
            assertThat(set.indexOf(rank)).isEqualTo(ranks.indexOf(rank));
        }
    }

    private List<Integer> randomRanks() {
        int stride = 1 + random.nextInt(3);
        List<Integer> ranks =
                new ArrayList<>(
                        IntStream.iterate(random.nextInt(3), rank -> rank < WORLD, rank -> rank + stride)
                                .boxed()
                                .toList());
        if (random.nextBoolean()) {
            Collections.shuffle(ranks, random);
        }
        return (random.nextBoolean() ? ranks : ranks.reversed()).subList(0, random.nextInt(ranks.size() + 1));
    }

    private static RankSet setOf(List<Integer> ranks) {
        return RankSet.of(ranks.stream().mapToInt(Integer::intValue).toArray());
    }
}
