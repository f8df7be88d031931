package casement.tests.load;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import casement.tests.Launch;
import java.lang.foreign.MemorySegment;
import java.util.stream.IntStream;
import mpi.MPI;
import mpi.MPIException;
import mpi.Win;
import mpi.junit.Placement;
import org.junit.jupiter.api.Test;

/** A parallel stream in a program that has called plain {@code Init} is an easy mistake. It must damage nothing. */
class UndeclaredThreadsTest {
    @Test
    void attachesThatOverlapAreRefusedAndTheRestStayIntact() {
        Launch.brief(Placement.of(1)).run(Program.class).succeeded();
    }

    public static final class Program {
        private static final int REGIONS = 100_000;

        private Program() {}

        public static void main(String[] args) {
            MPI.Init(args);
            Win win = Win.createDynamic(MPI.INFO_NULL, MPI.COMM_WORLD);
            win.setErrhandler(MPI.ERRORS_RETURN);
            MemorySegment words = MPI.allocMem((long) REGIONS * Long.BYTES);
            long[] displacements =
                    IntStream.range(0, REGIONS)
                            .parallel()
                            .mapToLong(i -> attach(win, words.asSlice((long) i * Long.BYTES, Long.BYTES)))
                            .toArray();
            try (Win.Epoch _ = win.lockAll(0)) {
                IntStream.range(0, REGIONS).forEach(i -> win.putLong(0, displacements[i], i));
            }
            for (int i = 0; i < REGIONS; i++) {
                assertThat(words.getAtIndex(JAVA_LONG, i)).isEqualTo(i);
                win.detach(words.asSlice((long) i * Long.BYTES));
            }
            MPI.Finalize();
        }

        private static long attach(Win win, MemorySegment region) {
            while (true) {
                try {
                    return win.attach(region);
                } catch (MPIException refused) {
                    assertThat(refused).hasMessageContaining("MPI.THREAD_MULTIPLE");
                    Thread.yield();
                }
            }
        }
    }
}
