package casement.shm.heap;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class FreeRangesTest {
    private static final int SPACE = 1000;

    private record Taken(int offset, int bytes) {}

    @Property(tries = 100, seed = "1")
    void agreesWithABitmapAndMergesBackIntoOneRange(@ForAll long seed) {
        Random random = new Random(seed);
        FreeRanges ranges = new FreeRanges();
        ranges.add(0, SPACE);
        BitSet used = new BitSet();
        used.set(SPACE);
        List<Taken> live = new ArrayList<>();
        for (int step = 0; step < 300; step++) {
            if (live.isEmpty() || random.nextInt(5) < 3) {
                int bytes = 1 + random.nextInt(60);
                int alignment = 1 << random.nextInt(5);
                int offset = (int) ranges.take(bytes, alignment);
                if (offset == FreeRanges.NONE) {
                    assertThat(longestGap(used)).isLessThan(bytes + alignment - 1);
                    continue;
                }
                assertThat(offset % alignment).isZero();
                assertThat(used.nextSetBit(offset)).isGreaterThanOrEqualTo(offset + bytes);
                used.set(offset, offset + bytes);
                live.add(new Taken(offset, bytes));
            } else {
                Taken taken = live.remove(random.nextInt(live.size()));
                ranges.add(taken.offset, taken.bytes);
                used.clear(taken.offset, taken.offset + taken.bytes);
            }
            assertThat(ranges.largest()).isEqualTo(longestGap(used));
        }
        live.forEach(taken -> ranges.add(taken.offset, taken.bytes));
        assertThat(ranges.take(SPACE, 1)).isZero();
    }

    private static int longestGap(BitSet used) {
        int longest = 0;
        for (int start = used.nextClearBit(0); start < SPACE; start = used.nextClearBit(used.nextSetBit(start))) {
            longest = Math.max(longest, used.nextSetBit(start) - start);
        }
        return longest;
    }
}
