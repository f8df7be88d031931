package casement.tests.coll;

import static casement.tests.Errors.assertError;
import static mpi.MPI.COMM_WORLD;
import static org.assertj.core.api.Assertions.assertThat;

import casement.link.Engine;
import casement.tests.Await;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.Consumer;
import java.util.stream.Stream;
import mpi.Intracomm;
import mpi.MPI;
import mpi.junit.MpiTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Memory that is freed while a blocking call, or a peer of that call, may still touch it. */
@MpiTest
class FreedMemoryTest {
    private static final int BYTES = 1024;

    @Test
    void aBlockedReceiveKeepsItsMemory() throws Exception {
        assertKept(
                memory -> COMM_WORLD.recv(memory, BYTES, MPI.BYTE, 1, 0),
                memory -> COMM_WORLD.send(memory, BYTES, MPI.BYTE, 0, 0));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void aBlockedCollectiveKeepsWhatItLendsAndWhatItFills(int root) throws Exception {
        try (Intracomm comm = busyCommunicator()) {
            Consumer<MemorySegment> broadcast = memory -> comm.bcast(memory, BYTES, MPI.BYTE, root);
            assertKept(broadcast, broadcast);
        }
    }

    @Test
    void aShortReceiveIntoMemoryThatIsFreedMeanwhileFails() throws Exception {
        if (COMM_WORLD.getRank() == 1) {
            COMM_WORLD.barrier();
            COMM_WORLD.send(new long[] {-1}, 1, MPI.LONG, 0, 0);
            return;
        }
        MemorySegment memory = MPI.allocMem(Long.BYTES);
        FutureTask<?> call =
                blocked(() -> assertError(MPI.ERR_BUFFER, () -> COMM_WORLD.recv(memory, 1, MPI.LONG, 1, 0)));
        MPI.freeMem(memory);
        COMM_WORLD.barrier();
        call.get();
    }

    @Test
    void whatAFailedCollectiveHasLentIsNotHandedOutAgain() {
        try (Intracomm comm = busyCommunicator()) {
            MemorySegment lent = MPI.allocMem(BYTES);
            assertError(MPI.ERR_ROOT, () -> comm.bcast(lent, BYTES, MPI.BYTE, comm.getRank()));
            MPI.freeMem(lent);
            MemorySegment next = MPI.allocMem(BYTES);
            assertThat(next.address()).isNotEqualTo(lent.address());
            MPI.freeMem(next);
        }
    }

    /** One that has made enough calls to have mailboxes, through which memory is lent. */
    private static Intracomm busyCommunicator() {
        Intracomm comm = COMM_WORLD.dup();
        for (int call = 0; call < 20; call++) {
            comm.barrier();
        }
        return comm;
    }

    /** Rank 0 tries to free the memory of its call, which blocks until rank 1 has made its own. */
    private static void assertKept(Consumer<MemorySegment> atRank0, Consumer<MemorySegment> atRank1)
            throws ExecutionException, InterruptedException {
        MemorySegment memory = MPI.allocMem(BYTES);
        if (COMM_WORLD.getRank() == 0) {
            FutureTask<?> call = blocked(() -> atRank0.accept(memory));
            assertError(MPI.ERR_BASE, () -> MPI.freeMem(memory));
            COMM_WORLD.barrier();
            call.get();
        } else {
            COMM_WORLD.barrier();
            atRank1.accept(memory);
        }
        MPI.freeMem(memory);
    }

    /** Makes a call in another thread, and returns once that waits for a peer. */
    private static FutureTask<?> blocked(Runnable call) {
        FutureTask<?> task = new FutureTask<>(call, null);
        Thread thread = Thread.ofPlatform().start(task);
        Await.until("the call blocks", () -> Stream.of(thread.getStackTrace()).anyMatch(FreedMemoryTest::isWait));
        return task;
    }

    private static boolean isWait(StackTraceElement frame) {
        return frame.getClassName().equals(Engine.class.getName()) && frame.getMethodName().equals("await");
    }
}
