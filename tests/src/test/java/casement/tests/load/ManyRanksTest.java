package casement.tests.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;

import casement.tests.Launch;
import casement.tests.Run;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.List;
import mpi.Intracomm;
import mpi.MPI;
import mpi.Win;
import mpi.junit.Placement;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Jobs of up to 64 ranks. The census prints the figures of {@code docs/scaling.md}. */
@Tag("long")
@EnabledOnOs(OS.LINUX)
class ManyRanksTest {
    private static final Duration DEADLINE = Duration.ofMinutes(10);

    @ParameterizedTest
    @ValueSource(strings = {"1", "8"})
    void sixtyFourRanksCountWordsAsOneDoes(String nodes) {
        assertThat(countWords("64", nodes)).isNotEmpty().isEqualTo(countWords("1", "1"));
    }

    @ParameterizedTest
    @CsvSource({"2,1", "16,1", "64,1", "2,2", "16,16", "64,64"})
    void aRankHoldsLittleMoreInALargeJob(int ranks, int nodes) {
        Run run = Launch.of(Placement.of(ranks).onNodes(nodes))
                .within(DEADLINE)
                .run(Census.class)
                .succeeded();
        System.out.print(ranks + " ranks on " + nodes + " nodes\n" + run.out());
    }

    private static List<String> countWords(String ranks, String nodes) {
        ProcessBuilder job =
                Run.mpirunProcess("-np", ranks, "--simulate-nodes", nodes, "examples/WordCount.java", "LICENSE", "50");
        return Run.command(job, DEADLINE).succeeded().lines();
    }

    /** Rank 0 takes stock after it has used only its neighbour, and again after every rank has used every other. */
    static final class Census {
        public static void main(String[] args) {
            MPI.Init(args);
            Intracomm world = MPI.COMM_WORLD;
            int rank = world.getRank();
            int size = world.getSize();
            if (rank == 0) {
                Duration used =
                        ProcessHandle.current().info().totalCpuDuration().orElseThrow();
                System.out.println("processor time to the end of Init: " + used.toMillis() + " ms");
            }
            // An array makes ranks of one node use their rings.
            long[] counter = new long[1];
            try (Win win = Win.create(MemorySegment.ofArray(counter), 1, MPI.INFO_NULL, world)) {
                win.fence(0);
                win.addLong((rank + 1) % size, 0, 1);
                win.fence(0);
                if (rank == 0) {
                    Footprint few = report("neighbours");
                    assertThat(few.threads()).isLessThan(16);
                    assertThat(few.heapKib()).isLessThan(8 << 10);
                }
                win.fence(0);
                for (int target = 0; target < size; target++) {
                    win.addLong(target, 0, 1);
                }
                win.fence(0);
                assertEquals(size + 1, counter[0]);
                if (rank == 0) {
                    assertThat(report("all to all").sharedKib()).isLessThan(16 << 10);
                }
            }
            MPI.Finalize();
        }

        private static Footprint report(String phase) {
            Footprint footprint = Footprint.measure();
            System.out.println(phase + ": " + footprint);
            return footprint;
        }
    }
}
