package casement.tests.conformance;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import mpi.Comparison;
import mpi.Datatype;
import mpi.Errhandler;
import mpi.Freeable;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Win;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.provider.MethodSource;

/** Error handlers, and the end of windows and of their memory. */
@MethodSource(Setup.ONE_PER_PLACEMENT)
class LifetimeTest extends WindowSuite {
    @Test
    void aNewWindowIsFatalWhateverItsCommunicatorIs() {
        assertSame(MPI.ERRORS_ARE_FATAL, freedLater(Win.createDynamic(MPI.INFO_NULL, world)).getErrhandler());
    }

    @Test
    void aChainRunsInOrderAndThenTheCallThrowsTheSameError() {
        open(8);
        List<Object> seen = new ArrayList<>();
        win.setErrhandler(Errhandler.of(seen::add).andThen(Errhandler.of(_ -> seen.add("second"))));
        MPIException error = assertThrows(MPIException.class, win::unlockAll);
        assertEquals(List.of(error, "second"), seen);
        assertUsable();
    }

    @Test
    void aHandlerMayCallMpiAndCannotHideTheError() {
        open(8);
        win.setErrhandler(
                Errhandler.of(_ -> {
                    world.barrier();
                    throw new IllegalStateException("from the handler");
                }));
        assertThat(assertThrows(RuntimeException.class, win::complete))
                .hasStackTraceContaining("from the handler")
                .hasStackTraceContaining("Win.complete");
    }

    @Test
    void callErrhandlerRunsTheChainAndReturns() {
        open(8);
        win.callErrhandler(MPI.ERR_OTHER);
        assertEquals(List.of(Handler.WINDOW), handled);
        handled.clear();
    }

    @Test
    void everyCallOnAFreedWindowGoesToTheWorldsHandler() {
        open(8);
        win.setName("halo");
        assertThat(win).hasToString("window \"halo\"");
        assertThat(win.isNull()).isFalse();
        win.free();
        assertThat(win.isNull()).isTrue();
        win.close();
        for (Call call : Call.values()) {
            assertRaises(MPI.ERR_WIN, Handler.WORLD, () -> call.issue(win, next, 0), call);
        }
        List<Executable> calls =
                List.of(
                        win::free,
                        () -> win.fence(0),
                        () -> win.post(MPI.GROUP_EMPTY, 0),
                        () -> win.start(MPI.GROUP_EMPTY, 0),
                        win::complete,
                        win::waitFor,
                        win::test,
                        () -> win.lock(MPI.LOCK_SHARED, 0, 0),
                        () -> win.unlock(0),
                        () -> win.lockAll(0),
                        win::unlockAll,
                        () -> win.flush(0),
                        win::flushAll,
                        () -> win.flushLocal(0),
                        win::flushLocalAll,
                        win::sync,
                        () -> win.attach(null),
                        () -> win.detach(null),
                        win::memory,
                        () -> win.sharedQuery(0),
                        win::getGroup,
                        win::getName,
                        win::getInfo,
                        win::getErrhandler,
                        () -> win.setErrhandler(MPI.ERRORS_RETURN),
                        () -> win.getAttr(MPI.WIN_SIZE),
                        () -> win.getLong(0, 0),
                        () -> win.put(null, -1, null, -5, -1, -1, null),
                        () -> win.waitUntil(0, Comparison.EQ, 0));
        calls.forEach(call -> assertRaises(MPI.ERR_WIN, Handler.WORLD, call, "call " + calls.indexOf(call)));
    }

    @Test
    void closeWithAnEpochOpenRunsNoHandlerAndHidesNoException() {
        open(8);
        Win window = win;
        IllegalStateException thrown =
                assertThrows(
                        IllegalStateException.class,
                        () -> {
                            try (window) {
                                window.lockAll(0);
                                throw new IllegalStateException();
                            }
                        });
        assertEquals(MPI.ERR_RMA_SYNC, ((MPIException) thrown.getSuppressed()[0]).getErrorClass());
        win.unlockAll();
        assertUsable();
    }

    @Test
    void noOtherCloseRunsAHandlerEither() {
        Intracomm pending = freedLater(world.iDup());
        for (Freeable handle : List.of(pending, world, MPI.INT, MPI.SUM)) {
            assertThrows(MPIException.class, handle::close);
        }
        pending.getRequest().waitFor();
    }

    @Test
    void memoryIsNotFreedWhileAResultIsOnItsWay() {
        open(16);
        MemorySegment spread = allocate(24);
        MemorySegment word = allocate(8);
        MemorySegment underBytes = allocate(8);
        MemorySegment underLongs = allocate(8);
        Datatype scattered = committed(Datatype.createVector(2, 1, 2, MPI.LONG));
        // Rank 0's lock keeps the results from coming. Where it is mapped, there would be nothing to wait for.
        if (rank == 0) {
            win.lock(MPI.LOCK_EXCLUSIVE, 0, 0);
        }
        world.barrier();
        boolean fetches = rank == size - 1 && !setup.sharesMemory();
        if (fetches) {
            win.lock(MPI.LOCK_EXCLUSIVE, 0, 0);
            win.getAccumulate(null, 0, null, spread, 1, scattered, 0, 0, 2, MPI.LONG, MPI.NO_OP);
            win.get(word, 1, MPI.LONG, 0, 0, 1, MPI.LONG);
            win.get(underBytes.asByteBuffer(), 1, MPI.LONG, 0, 0, 1, MPI.LONG);
            LongBuffer longs = underLongs.asByteBuffer().order(ByteOrder.nativeOrder()).asLongBuffer();
            win.fetchAndOp(new long[] {1}, longs, MPI.LONG, 0, 0, MPI.SUM);
            for (MemorySegment result : List.of(spread, word, underBytes, underLongs)) {
                assertRaises(MPI.ERR_BASE, Handler.WORLD, () -> MPI.freeMem(result));
            }
        }
        world.barrier();
        if (rank == 0 || fetches) {
            win.unlock(0);
        }
    }

    @Test
    void memoryIsNotFreedWhileAWindowUsesIt() {
        MemorySegment memory = MPI.allocMem(64);
        Win created = watched(Win.create(memory.asSlice(0, 8), 1, MPI.INFO_NULL, world));
        Win dynamic = watched(Win.createDynamic(MPI.INFO_NULL, world));
        assertRaises(MPI.ERR_BASE, Handler.WORLD, () -> MPI.freeMem(memory));
        dynamic.attach(memory.asSlice(8));
        created.free();
        assertRaises(MPI.ERR_BASE, Handler.WORLD, () -> MPI.freeMem(memory));
        dynamic.free();
        MPI.freeMem(memory);
        assertThrows(IllegalStateException.class, () -> memory.get(JAVA_LONG, 0));
        assertRaises(MPI.ERR_BASE, Handler.WORLD, () -> MPI.freeMem(memory));
        open(8);
        assertRaises(MPI.ERR_BASE, Handler.WORLD, () -> MPI.freeMem(local));
    }

    @Test
    void memoryUnderASecondWindowIsNotHandedOutWhenItsOwnerIsFreed() {
        open(4096);
        Win over = watched(Win.create(local, 1, MPI.INFO_NULL, world));
        win.free();
        open(4096);
        over.setErrhandler(MPI.ERRORS_RETURN);
        try (Win.Epoch _ = over.lockAll(0)) {
            over.putLong(next, 0, -1);
        } catch (MPIException refused) {
            assertThat(refused.getErrorClass()).isIn(MPI.ERR_RMA_RANGE, MPI.ERR_BUFFER);
        }
        world.barrier();
        assertArrayEquals(new byte[4096], localBytes());
    }

    @Test
    void anArenaThatIsClosedUnderAWindowGivesTheOriginAnError() {
        @SuppressWarnings("MustBeClosedChecker") // closing it is a step of the test
        Arena arena = Arena.ofShared();
        win = watched(Win.create(arena.allocate(100_000), 1, MPI.INFO_NULL, world));
        arena.close();
        win.setErrhandler(MPI.ERRORS_RETURN);
        for (Call call : Call.values()) {
            assertThrows(MPIException.class, () -> epoch(() -> call.issue(win, next, 0)), call.name());
        }
        for (Sync sync : Sync.values()) {
            assertThrows(MPIException.class, () -> epoch(sync, () -> win.putLong(next, 0, 1)), sync.name());
        }
        assertThrows(
                MPIException.class,
                () -> epoch(() -> win.put(new byte[100_000], 100_000, MPI.BYTE, next, 0, 100_000, MPI.BYTE)));
        assertThrows(
                MPIException.class,
                () -> epoch(() -> win.get(new byte[100_000], 100_000, MPI.BYTE, next, 0, 100_000, MPI.BYTE)));
    }

    @Test
    void aWindowKeepsItsBuffersFromTheCollector() {
        win = watched(Win.createDynamic(MPI.INFO_NULL, world));
        long target = gather(win.attach(MPI.newLongBuffer(1).put(0, 40 + rank), 1))[next];
        System.gc();
        IntStream.range(0, 1000).forEach(_ -> MPI.newLongBuffer(1).put(0, -1));
        epoch(() -> assertEquals(40 + next, win.getLong(next, target)));
    }
}
