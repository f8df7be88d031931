package casement.tests.conformance;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.stream.Stream;
import mpi.MPI;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.provider.MethodSource;

/** Each state of an epoch refuses the calls that do not belong in it, and is the same afterwards. */
@MethodSource(Setup.ONE_PER_PATH)
class EpochStateTest extends WindowSuite {
    private enum Step {
        FENCE,
        START,
        COMPLETE,
        POST,
        WAIT,
        LOCK,
        UNLOCK,
        LOCK_ALL,
        UNLOCK_ALL,
        FLUSH,
        FLUSH_ALL,
        ACCESS,
        FREE
    }

    @BeforeEach
    void openWindow() {
        open(16);
    }

    /** The calls that make up a step; those with a target aim at the next rank. */
    private List<Executable> calls(Step step) {
        return switch (step) {
            case FENCE -> List.of(() -> win.fence(0));
            case START -> List.of(() -> win.start(group(next), 0));
            case COMPLETE -> List.of(win::complete);
            case POST -> List.of(() -> win.post(group(previous), 0));
            case WAIT -> List.of(win::waitFor, win::test);
            case LOCK ->
                    List.of(
                            () -> win.lock(MPI.LOCK_SHARED, next, MPI.MODE_NOCHECK),
                            () -> win.lock(MPI.LOCK_EXCLUSIVE, next, 0));
            case UNLOCK -> List.of(() -> win.unlock(next));
            case LOCK_ALL -> List.of(() -> win.lockAll(0));
            case UNLOCK_ALL -> List.of(win::unlockAll);
            case FLUSH -> List.of(() -> win.flush(next), () -> win.flushLocal(next));
            case FLUSH_ALL -> List.of(win::flushAll, win::flushLocalAll);
            case ACCESS ->
                    Stream.concat(
                                    Stream.of(Call.values())
                                            .<Executable>map(call -> () -> call.issue(win, next, at(next, 8))),
                                    Stream.<Executable>of(
                                            () -> win.putLong(next, at(next, 8), 1),
                                            () -> win.getLong(next, at(next, 8)),
                                            () -> win.fetchAndAdd(next, at(next, 8), 1),
                                            () -> win.put(null, 0, MPI.LONG, next, at(next, 8), 0, MPI.LONG)))
                            .toList();
            case FREE -> List.of(win::free);
        };
    }

    private void assertRefusesAllBut(Step... allowed) {
        for (Step step : Step.values()) {
            if (!List.of(allowed).contains(step)) {
                calls(step).forEach(call -> assertRaises(MPI.ERR_RMA_SYNC, Handler.WINDOW, call, step));
            }
        }
    }

    private void assertIdle() {
        assertRefusesAllBut(Step.FENCE, Step.START, Step.POST, Step.LOCK, Step.LOCK_ALL, Step.FREE);
        assertUsable();
        assertEquals(0, load(8), "a refused call wrote to the window");
    }

    @Test
    void noEpoch() {
        assertIdle();
        win.fence(0);
        win.fence(MPI.MODE_NOSUCCEED);
        assertIdle();
    }

    @Test
    void aFenceOpensAnEpochOnlyIfOperationsFollowIt() {
        for (Sync other : List.of(Sync.POST_START, Sync.LOCK, Sync.LOCK_ALL)) {
            win.fence(0);
            assertRefusesAllBut(Step.FENCE, Step.START, Step.POST, Step.LOCK, Step.LOCK_ALL, Step.FREE, Step.ACCESS);
            epoch(other, () -> {});
            assertIdle();
        }
        win.fence(0);
        win.free();
    }

    @Test
    void aFenceEpochWithOperations() {
        win.fence(0);
        put(next, 0, 5);
        // The standard's table covers access epochs only, so it leaves a post here open.
        assertRefusesAllBut(Step.FENCE, Step.ACCESS, Step.POST);
        win.fence(MPI.MODE_NOSUCCEED);
        assertEquals(5, load(0));
        assertIdle();
    }

    @Test
    void startedAndPosted() {
        win.post(group(previous), 0);
        assertRefusesAllBut(Step.START, Step.WAIT, Step.LOCK, Step.LOCK_ALL);
        win.start(group(next), 0);
        assertRefusesAllBut(Step.COMPLETE, Step.WAIT, Step.ACCESS);
        assertRaises(MPI.ERR_RMA_SYNC, () -> put(rank, 8, 1));
        put(next, 0, 5);
        win.complete();
        assertRefusesAllBut(Step.START, Step.WAIT, Step.LOCK, Step.LOCK_ALL);
        win.waitFor();
        assertEquals(5, load(0));
        assertIdle();
    }

    @Test
    void lockedOnTheTarget() {
        win.lock(MPI.LOCK_SHARED, next, 0);
        assertRefusesAllBut(Step.UNLOCK, Step.FLUSH, Step.FLUSH_ALL, Step.ACCESS, Step.POST);
        put(next, 0, 5);
        win.unlock(next);
        world.barrier();
        assertEquals(5, load(0));
        assertIdle();
    }

    @Test
    void lockedOnAnotherRank() {
        win.lock(MPI.LOCK_EXCLUSIVE, rank, 0);
        assertRefusesAllBut(Step.LOCK, Step.FLUSH_ALL, Step.POST);
        win.unlock(rank);
        assertIdle();
    }

    @Test
    void lockedOnAll() {
        win.lockAll(0);
        assertRefusesAllBut(Step.UNLOCK_ALL, Step.FLUSH, Step.FLUSH_ALL, Step.ACCESS, Step.POST);
        put(next, 0, 5);
        win.unlockAll();
        world.barrier();
        assertEquals(5, load(0));
        assertIdle();
    }
}
