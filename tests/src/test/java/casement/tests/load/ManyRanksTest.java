package casement.tests.load;

import static org.assertj.core.api.Assertions.assertThat;

import casement.tests.Launch;
import casement.tests.Run;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import mpi.junit.Placement;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Jobs of up to 64 ranks. */
@Tag("long")
@EnabledOnOs(OS.LINUX)
class ManyRanksTest {
    private static final Duration DEADLINE = Duration.ofMinutes(10);

    @ParameterizedTest
    @ValueSource(strings = {"1", "8"})
    void sixtyFourRanksCountWordsAsOneDoes(String nodes) {
        assertThat(countWords("64", nodes)).isNotEmpty().isEqualTo(countWords("1", "1"));
    }

    @Test
    void aRankOfAFullNodeHoldsOnlyARingAndAMappingMoreForEachPeer() {
        Map<String, Long> growth = growth(Placement.of(2), Placement.of(64));
        assertThat(growth.get("everybody.descriptors")).isZero();
        assertThat(growth.get("everybody.threads")).isZero();
        assertThat(growth.get("everybody.heapKib")).isLessThan(64 * 8);
        assertThat(growth.get("everybody.mappings")).isLessThan(64 * 2);
        assertThat(growth.get("everybody.sharedKib")).isLessThan(64 * 96);
        assertThat(growth.get("neighbours.sharedKib")).isLessThan(16 * 96);
    }

    @Test
    void aRankAmongManyNodesConnectsOnlyToThePeersThatItUses() {
        Map<String, Long> growth = growth(Placement.of(2).onNodes(2), Placement.of(64).onNodes(64));
        assertThat(growth.get("neighbours.descriptors")).isLessThan(16);
        assertThat(growth.get("everybody.descriptors")).isLessThan(64);
        assertThat(growth.get("everybody.threads")).isZero();
        assertThat(growth.get("everybody.heapKib")).isLessThan(64 * 16);
    }

    private static Map<String, Long> growth(Placement small, Placement large) {
        Map<String, Long> growth = census(large);
        census(small).forEach((name, figure) -> growth.merge(name, -figure, Long::sum));
        return growth;
    }

    private static Map<String, Long> census(Placement placement) {
        Run run = Launch.brief(placement).within(DEADLINE).run(Census.class).succeeded();
        System.out.println(placement + ": " + run.lines());
        return run.lines().stream()
                .map(line -> line.split("=", 2))
                .collect(Collectors.toMap(pair -> pair[0], pair -> Long.valueOf(pair[1])));
    }

    private static List<String> countWords(String ranks, String nodes) {
        ProcessBuilder job =
                Run.mpirunProcess("-np", ranks, "--simulate-nodes", nodes, "examples/WordCount.java", "LICENSE", "50");
        return Run.command(job, DEADLINE).succeeded().lines();
    }
}
