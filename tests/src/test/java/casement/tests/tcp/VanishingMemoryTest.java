package casement.tests.tcp;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;
import mpi.Win;
import mpi.junit.MpiTest;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * Rank 0 closes an arena while TCP moves its memory. Each rank that needed the data gets one error, and the window and
 * the link go on. A transfer may win the race, so each test repeats until one has lost.
 */
@MpiTest(ranks = 2, nodes = 2)
class VanishingMemoryTest {
    private static final int BYTES = 16 << 20;
    private static final long SIGNAL = BYTES;
    private static final int DELAYS = 8;
    private static final long DELAY_STEP_NANOS = 500_000;

    private Intracomm world;
    private boolean closes;
    private Win win;
    private int errors;

    @BeforeEach
    void openWindow() {
        world = MPI.COMM_WORLD;
        closes = world.getRank() == 0;
        win = Win.allocate(BYTES + Long.BYTES, 1, MPI.INFO_NULL, world);
        win.setErrhandler(MPI.ERRORS_RETURN);
        win.lockAll(0);
    }

    @AfterEach
    void theWindowStillWorks() {
        int peer = 1 - world.getRank();
        win.putLong(peer, 0, 7);
        assertThat(win.getLong(peer, 0)).isEqualTo(7);
        win.unlockAll();
        win.free();
    }

    @Test
    void theOriginOfAPut() {
        interrupt(
                1,
                0,
                memory -> {
                    if (closes) {
                        win.put(memory, BYTES, MPI.BYTE, 1, 0, BYTES, MPI.BYTE);
                    }
                    return MPI.REQUEST_NULL;
                });
    }

    @Test
    void theOriginOfAPutWithARequest() {
        interrupt(1, 0, memory -> closes ? win.rPut(memory, BYTES, MPI.BYTE, 1, 0, BYTES, MPI.BYTE) : MPI.REQUEST_NULL);
    }

    @Test
    void theResultOfAGet() {
        interrupt(1, 0, memory -> closes ? win.rGet(memory, BYTES, MPI.BYTE, 1, 0, BYTES, MPI.BYTE) : MPI.REQUEST_NULL);
    }

    @Test
    void aSendBuffer() {
        interrupt(1, 1, memory -> closes ? world.iSend(memory, BYTES, MPI.BYTE, 1, 0) : receive(memory));
    }

    @Test
    void aReceiveBuffer() {
        interrupt(1, 0, memory -> closes ? receive(memory) : world.iSend(memory, BYTES, MPI.BYTE, 0, 0));
    }

    @Test
    void dataThatASignalWouldAnnounce() throws InterruptedException {
        long delivered = 0;
        for (long round = 0; closes && errors == 0; round++) {
            @SuppressWarnings("MustBeClosedChecker") // closing it is a step of the test
            Arena arena = Arena.ofShared();
            MemorySegment memory = arena.allocate(BYTES);
            long delay = (round % DELAYS + 1) * DELAY_STEP_NANOS;
            Thread closer =
                    Thread.ofPlatform()
                            .start(() -> {
                                LockSupport.parkNanos(delay);
                                close(arena);
                            });
            try {
                win.putSignal(memory, BYTES, MPI.BYTE, 1, 0, BYTES, MPI.BYTE, SIGNAL, 1, MPI.SUM);
                delivered++;
            } catch (MPIException error) {
                // The JDK refuses memory in mid-transfer. If the library has refused it, nothing was sent.
                errors += error.getCause() instanceof IllegalStateException ? 1 : 0;
            }
            closer.join();
            win.flushAll();
        }
        if (closes) {
            assertThat(win.getLong(1, SIGNAL)).isEqualTo(delivered);
        }
    }

    private Request receive(MemorySegment memory) {
        return world.iRecv(memory, BYTES, MPI.BYTE, MPI.ANY_SOURCE, 0);
    }

    private void interrupt(int errorsOfCloser, int errorsOfPeer, Function<MemorySegment, Request> transfer) {
        int[] both = new int[2];
        while (both[0] + both[1] == 0) {
            @SuppressWarnings("MustBeClosedChecker") // closing it is a step of the test
            Arena arena = Arena.ofShared();
            Request request = transfer.apply(arena.allocate(BYTES));
            if (closes) {
                close(arena);
            }
            count(request::waitFor);
            count(win::flushAll);
            close(arena);
            world.allGather(new int[] {errors}, 1, MPI.INT, both, 1, MPI.INT);
        }
        assertThat(both).containsExactly(errorsOfCloser, errorsOfPeer);
    }

    private void count(Runnable call) {
        try {
            call.run();
        } catch (MPIException error) {
            assertThat(error.getErrorClass()).as(error.getMessage()).isEqualTo(MPI.ERR_BUFFER);
            errors++;
        }
    }

    private static void close(Arena arena) {
        while (arena.scope().isAlive()) {
            try {
                arena.close();
            } catch (IllegalStateException inASystemCall) {
                Thread.yield();
            }
        }
    }
}
