package casement.tests.launch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import casement.tests.Run;
import java.nio.Buffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.FloatBuffer;
import java.nio.ShortBuffer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import mpi.MPI;
import mpi.MPIException;
import mpi.junit.MpiTest;
import org.junit.jupiter.api.Test;

/** What a program can learn about its job, and the calls that need none. */
class EnvironmentTest {
    @Test
    void eachProgramOfAJobKnowsItsPlaceOnTheCommandLine() {
        String java = "java -XX:TieredStopAtLevel=1 -cp " + Run.CLASS_PATH + " " + Describe.class.getName();

        Run run = Run.mpirun(("-n 1 " + java + " : -n 2 " + java).split(" "));

        assertThat(run.succeeded().lines())
                .containsExactlyInAnyOrder("0 of program 0", "1 of program 1", "2 of program 1");
    }

    @Test
    void aProcessWithoutALauncherIsTheFirstProgram() {
        assertThat(Run.java(Describe.class).succeeded().lines()).containsExactly("0 of program 0");
    }

    @MpiTest
    void theClockCountsSeconds() throws InterruptedException {
        long outerStart = System.nanoTime();
        double start = MPI.wtime();
        Thread.sleep(2);
        double seconds = MPI.wtime() - start;

        assertThat(seconds).isBetween(0.001, (System.nanoTime() - outerStart) * 1e-9 + 0.001);
        assertThat(MPI.wtick()).isPositive().isLessThanOrEqualTo(1e-6);
    }

    @MpiTest
    void newBuffersAreDirectZeroedAndInNativeOrder() {
        CharBuffer chars = MPI.newCharBuffer(3);
        ShortBuffer shorts = MPI.newShortBuffer(3);
        FloatBuffer floats = MPI.newFloatBuffer(3);

        assertThat(List.of(chars, shorts, floats))
                .allMatch(Buffer::isDirect)
                .isEqualTo(List.of(CharBuffer.allocate(3), ShortBuffer.allocate(3), FloatBuffer.allocate(3)));
        assertThat(List.of(chars.order(), shorts.order(), floats.order())).containsOnly(ByteOrder.nativeOrder());
    }

    /** Goes through a job's life, and prints its rank and the number of its program. */
    public static final class Describe {
        private Describe() {}

        public static void main(String[] args) {
            assertRefused("before MPI.Init");
            assertThat(MPI.InitThread(args, MPI.THREAD_SERIALIZED)).isEqualTo(MPI.THREAD_SERIALIZED);
            assertThat(MPI.queryThread()).isEqualTo(MPI.THREAD_SERIALIZED);
            assertThat(MPI.isThreadMain()).isTrue();
            assertThat(CompletableFuture.supplyAsync(MPI::isThreadMain).join()).isFalse();
            MPI.pControl(1, null);
            System.out.println(MPI.COMM_WORLD.getRank() + " of program " + MPI.COMM_WORLD.getAttr(MPI.APPNUM));
            assertThat(MPI.isFinalized()).isFalse();
            MPI.Finalize();
            assertThat(MPI.isFinalized()).isTrue();
            assertRefused("after MPI.Finalize");
        }

        private static void assertRefused(String when) {
            assertThatThrownBy(() -> MPI.pControl(1, null))
                    .hasMessageContaining(when)
                    .isInstanceOfSatisfying(MPIException.class, e -> assertThat(e.getErrorCode()).isZero());
        }
    }
}
