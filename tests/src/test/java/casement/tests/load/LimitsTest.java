package casement.tests.load;

import static casement.tests.Errors.assertError;
import static org.assertj.core.api.Assertions.assertThat;

import casement.tests.Run;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.Set;
import mpi.Datatype;
import mpi.MPI;
import mpi.Op;
import mpi.UserFunction;
import mpi.Win;
import mpi.junit.MpiTest;
import org.junit.jupiter.api.Test;

/** The refusals of {@code docs/limits.md} that no test of a feature reaches. */
class LimitsTest {
    private static final long LARGEST_REGION = (1L << 45) - 1;

    @MpiTest
    void aBufferOfTwoGibibytesIsRefusedWithTheWayOut() {
        assertError(MPI.ERR_SIZE, () -> MPI.newByteBuffer(Integer.MAX_VALUE - 7), "2147483640", "MPI.allocMem");
        assertError(MPI.ERR_SIZE, () -> MPI.newDoubleBuffer(1 << 28), "2147483648 bytes", "MPI.allocMem");
    }

    @MpiTest
    void aWindowRefusesARegionRatherThanIssueADisplacementTwice() {
        try (Win win = Win.createDynamic(MPI.INFO_NULL, MPI.COMM_SELF)) {
            win.setErrhandler(MPI.ERRORS_RETURN);
            MemorySegment tooLarge = addressesOnly(LARGEST_REGION + 1);
            assertError(MPI.ERR_RMA_ATTACH, () -> win.attach(tooLarge), tooLarge.byteSize() + " bytes");

            MemorySegment largest = addressesOnly(LARGEST_REGION);
            Set<Long> issued = new HashSet<>();
            for (int i = 0; i < 8191; i++) {
                assertThat(issued.add(win.attach(largest))).isTrue();
                win.detach(largest);
            }
            assertError(MPI.ERR_RMA_ATTACH, () -> win.attach(largest), "no displacement left");
            assertThat(issued).doesNotContain(win.attach(addressesOnly(8)));
        }
    }

    @MpiTest
    void aUsersOperatorRefusesAnItemOverAGibibyte() {
        UserFunction unused =
                new UserFunction() {
                    @Override
                    public void call(ByteBuffer in, ByteBuffer inOut, int count, Datatype type) {
                        throw new AssertionError("called");
                    }
                };
        try (Datatype sparse = Datatype.createVector(2, 1, 1 << 30, MPI.BYTE);
                Op op = new Op(unused, true)) {
            sparse.commit();
            MemorySegment item = addressesOnly(sparse.byteExtent());
            assertError(MPI.ERR_TYPE, () -> MPI.COMM_WORLD.allReduce(item, 1, sparse, op), "1073741824 bytes");
        }
    }

    @Test
    void anEndlessHostfileIsRefused() {
        Run run = Run.mpirun("--hostfile", "/dev/zero", "true");
        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).contains("/dev/zero", "limit of 16777216 bytes");
    }

    /** A segment that is never touched, and so needs no memory. */
    @SuppressWarnings("restricted")
    private static MemorySegment addressesOnly(long bytes) {
        return MemorySegment.ofAddress(4096).reinterpret(bytes);
    }
}
