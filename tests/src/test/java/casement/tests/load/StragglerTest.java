package casement.tests.load;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.function.LongConsumer;
import mpi.Comparison;
import mpi.MPI;
import mpi.MPIException;
import mpi.Win;
import mpi.junit.MpiTest;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A program frees a window before it has joined a thread that uses it. That thread gets an error, and does no harm. */
@MpiTest(ranks = 2)
@MpiTest(ranks = 3, nodes = 3)
class StragglerTest {
    private static final int ROUNDS = 12;
    private static final int BYTES = 1 << 20;
    private static final MemorySegment ZEROS = MemorySegment.ofArray(new byte[BYTES]);

    enum Memory {
        MAPPED,
        ATTACHED,
        ARRAY
    }

    @ParameterizedTest
    @EnumSource
    void nothingLandsAfterTheFree(Memory kind) throws InterruptedException {
        byte[] ones = new byte[BYTES];
        Arrays.fill(ones, (byte) 1);
        int next = (MPI.COMM_WORLD.getRank() + 1) % MPI.COMM_WORLD.getSize();
        for (int round = 0; round < ROUNDS; round++) {
            MemorySegment memory = kind == Memory.ARRAY ? MemorySegment.ofArray(new byte[BYTES]) : MPI.allocMem(BYTES);
            Win win = windowOver(memory, kind);
            long base = kind == Memory.ATTACHED ? baseAt(next, win.attach(memory)) : 0;
            win.lockAll(0);
            int bytes = round % 2 == 0 ? BYTES : Long.BYTES;
            CompletableFuture<Integer> straggler =
                    untilRefused(_ -> win.put(ones, bytes, MPI.BYTE, next, base, bytes, MPI.BYTE));
            win.unlockAll();
            win.free();

            memory.fill((byte) 0);
            // Takes the number by which frames named the old window.
            try (Win _ = Win.create(memory, 1, MPI.INFO_NULL, MPI.COMM_WORLD)) {
                assertThat(straggler.join()).isIn(MPI.ERR_RMA_SYNC, MPI.ERR_WIN);
            }
            assertThat(memory.mismatch(ZEROS)).as("the first byte that was written in round %d", round).isEqualTo(-1);
            if (memory.isNative()) {
                MPI.freeMem(memory);
            }
        }
    }

    /** Distant ranks are locked on first use, which must not slip in behind the unlocks. */
    @MpiTest(ranks = 3, nodes = 3)
    void noLockOutlivesUnlockAll() throws InterruptedException {
        try (Win win = Win.allocate(Long.BYTES, 1, MPI.INFO_NULL, MPI.COMM_WORLD)) {
            win.setErrhandler(MPI.ERRORS_RETURN);
            for (int round = 0; MPI.COMM_WORLD.getRank() == 0 && round < 10 * ROUNDS; round++) {
                win.lockAll(0);
                CompletableFuture<Integer> straggler = untilRefused(call -> win.fetchAndAdd(call < 2 ? 1 : 2, 0, 1));
                win.unlockAll();
                assertThat(straggler.join()).isEqualTo(MPI.ERR_RMA_SYNC);
            }
            MPI.COMM_WORLD.barrier();
            win.lock(MPI.LOCK_EXCLUSIVE, 2, 0).close();
        }
    }

    @MpiTest(ranks = 2)
    void anAttachIsRefusedOrUndone() throws InterruptedException {
        for (int round = 0; round < ROUNDS; round++) {
            MemorySegment memory = MPI.allocMem(BYTES);
            Win win = windowOver(memory, Memory.ATTACHED);
            CompletableFuture<Integer> straggler = untilRefused(call -> win.attach(memory.asSlice(call, 1)));
            win.free();
            assertThat(straggler.join()).isEqualTo(MPI.ERR_WIN);
            MPI.freeMem(memory); // Refused if a region still pins it.
        }
    }

    @MpiTest(ranks = 2)
    void aWaitForAWordEnds() throws InterruptedException {
        Win win = Win.allocate(Long.BYTES, 1, MPI.INFO_NULL, MPI.COMM_WORLD);
        win.setErrhandler(MPI.ERRORS_RETURN);
        CompletableFuture<Integer> straggler = untilRefused(call -> win.waitUntil(0, Comparison.EQ, call));
        win.free();
        assertThat(straggler.join()).isEqualTo(MPI.ERR_WIN);
    }

    private static Win windowOver(MemorySegment memory, Memory kind) {
        Win win =
                kind == Memory.ATTACHED
                        ? Win.createDynamic(MPI.INFO_NULL, MPI.COMM_WORLD)
                        : Win.create(memory, 1, MPI.INFO_NULL, MPI.COMM_WORLD);
        win.setErrhandler(MPI.ERRORS_RETURN);
        return win;
    }

    private static long baseAt(int rank, long own) {
        long[] bases = new long[MPI.COMM_WORLD.getSize()];
        MPI.COMM_WORLD.allGather(new long[] {own}, 1, MPI.LONG, bases, 1, MPI.LONG);
        return bases[rank];
    }

    /** Makes numbered calls on a new thread, and returns after the first. The future gets the class of the refusal. */
    private static CompletableFuture<Integer> untilRefused(LongConsumer call) throws InterruptedException {
        CountDownLatch started = new CountDownLatch(1);
        CompletableFuture<Integer> refusal =
                CompletableFuture.supplyAsync(
                        () -> {
                            try {
                                for (long number = 0; ; number++) {
                                    call.accept(number);
                                    started.countDown();
                                }
                            } catch (MPIException refused) {
                                return refused.getErrorClass();
                            }
                        },
                        Thread.ofPlatform().daemon()::start);
        started.await();
        return refusal;
    }
}
