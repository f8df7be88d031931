package casement.tests.p2p;

import static casement.tests.p2p.World.LONG;
import static casement.tests.p2p.World.next;
import static casement.tests.p2p.World.pattern;
import static casement.tests.p2p.World.rank;
import static casement.tests.p2p.World.receiveInt;
import static casement.tests.p2p.World.sendInt;
import static mpi.MPI.COMM_WORLD;
import static org.assertj.core.api.Assertions.assertThat;

import casement.tests.Run;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FinalizeTest {
    /** Leaves unmatched operations of every kind behind, and two sends that must still arrive. */
    static final class LeavesRequests {
        public static void main(String[] args) {
            MPI.Init(args);
            byte[] data = pattern(LONG, 1);
            COMM_WORLD.iRecv(new int[1], 1, MPI.INT, MPI.ANY_SOURCE, 1);
            COMM_WORLD.isSend(data, 1, MPI.BYTE, next(), 2);
            COMM_WORLD.recvInit(new int[1], 1, MPI.INT, next(), 3).start();
            MemorySegment offered = MPI.allocMem(LONG);
            Request pending = COMM_WORLD.iSend(offered, LONG, MPI.BYTE, next(), 4);
            if (rank() == 0) {
                MPI.attachBuffer(new byte[2 * LONG]);
                COMM_WORLD.bSend(data, LONG, MPI.BYTE, 1, 5);
                COMM_WORLD.iSend(data, LONG, MPI.BYTE, 1, 5).free();
            } else {
                for (int i = 0; i < 2; i++) {
                    byte[] into = new byte[LONG];
                    COMM_WORLD.recv(into, LONG, MPI.BYTE, 0, 5);
                    System.out.println(Arrays.equals(into, data));
                }
            }
            MPI.Finalize();
            pending.close();
            MPI.freeMem(offered);
        }
    }

    /** Rank 1 finalizes at once, and rank 0 waits for it in every way. */
    static final class WaitsForTheDeparted {
        public static void main(String[] args) {
            MPI.Init(args);
            COMM_WORLD.setErrhandler(MPI.ERRORS_RETURN);
            if (rank() == 0) {
                report(() -> receiveInt(1, 8));
                report(() -> COMM_WORLD.probe(MPI.ANY_SOURCE, 8));
                report(() -> COMM_WORLD.sSend(null, 0, MPI.INT, 1, 8));
                report(() -> Request.waitAny(new Request[] {COMM_WORLD.iRecv(null, 0, MPI.INT, 1, 8)}));
                System.out.println(receiveInt(1, 7));
            } else {
                sendInt(42, 0, 7);
            }
            MPI.Finalize();
        }

        private static void report(Runnable call) {
            try {
                call.run();
            } catch (MPIException e) {
                System.out.println(e.getMessage());
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"1", "2"})
    void finalizeDropsWhatIsPendingAndDeliversWhatIsReceived(String nodes) {
        Run run = Run.mpirun(List.of("-np", "2", "--simulate-nodes", nodes), LeavesRequests.class).succeeded();
        assertThat(run.lines()).containsExactly("true", "true");
        assertThat(run.err()).isEmpty();
    }

    @Test
    void aWaitForARankThatHasFinalizedSaysSo() {
        Run run = Run.mpirun(List.of("-np", "2"), WaitsForTheDeparted.class).succeeded();
        String finalized = " has called MPI.Finalize";
        assertThat(run.lines())
                .satisfiesExactly(
                        line -> assertThat(line).contains("Comm.recv", "rank 1 with tag 8 on", "that rank" + finalized),
                        line -> assertThat(line).contains("Comm.probe", "every other rank" + finalized),
                        line -> assertThat(line).contains("Comm.sSend", "never be received", finalized),
                        line -> assertThat(line).contains("Request.waitAny", finalized),
                        line -> assertThat(line).isEqualTo("42"));
    }
}
