package casement.tests.conformance;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.Duration;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import mpi.MPI;
import mpi.Win;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.provider.MethodSource;

/** Locks, flushes, and progress at a target that makes no call on the window. */
@MethodSource(Setup.ONE_PER_PATH)
class PassiveTargetTest extends WindowSuite {
    private static final int ROUNDS = 25;

    @Test
    void anExclusiveLockExcludesEveryOtherLock() {
        open(16);
        for (int round = 0; round < ROUNDS; round++) {
            try (Win.Epoch _ = win.lock(MPI.LOCK_EXCLUSIVE, 0, 0)) {
                long[] count = get(0, 0, 1);
                win.flushLocal(0);
                put(0, 0, count[0] + 1);
                win.flush(0);
                put(0, 8, count[0] + 1);
            }
            try (Win.Epoch _ = round % 2 == 0 ? win.lock(MPI.LOCK_SHARED, 0, 0) : win.lockAll(0)) {
                assertEquals(win.getLong(0, at(0, 0)), win.getLong(0, at(0, 8)));
            }
        }
        world.barrier();
        assertEquals(rank == 0 ? (long) ROUNDS * size : 0, load(0));
    }

    @Test
    void sharedLocksAreHeldTogether() {
        open(8);
        epoch(
                Sync.LOCK,
                () -> {
                    for (int target = 0; target < size; target++) {
                        win.fetchAndAdd(target, at(target, 0), 1);
                    }
                    world.barrier();
                });
        assertEquals(size, load(0));
    }

    @Test
    void operationsWaitWhileTheTargetHoldsItsOwnLock() throws InterruptedException {
        int count = 10_000;
        open(8L * count);
        Win other = watched(Win.allocate(8, 1, MPI.INFO_NULL, world));
        if (rank == 0) {
            win.lock(MPI.LOCK_EXCLUSIVE, 0, 0);
        }
        world.barrier();
        if (rank == 0) {
            // The requests that wait for the lock must not hold up other windows.
            Thread.sleep(Duration.ofMillis(10));
            try (Win.Epoch _ = other.lock(MPI.LOCK_EXCLUSIVE, next, 0)) {
                assertEquals(0, other.getLong(next, 0));
            }
            assertArrayEquals(new long[count], localLongs());
            store(0, 100);
            win.unlock(0);
        } else {
            // Odd ranks send more than travels with a lock request.
            long[] ones = LongStream.generate(() -> 1).limit(rank % 2 == 1 ? count : 1).toArray();
            try (Win.Epoch _ = win.lock(rank == 2 ? MPI.LOCK_EXCLUSIVE : MPI.LOCK_SHARED, 0, 0)) {
                win.accumulate(ones, ones.length, MPI.LONG, 0, at(0, 0), ones.length, MPI.LONG, MPI.SUM);
            }
        }
        world.barrier();
        assertEquals(rank == 0 ? 100 + size - 1 : 0, load(0));
    }

    @Test
    void aRanksOwnLockGuardsItsLoadsAndStores() {
        open(8);
        for (int round = 0; round < ROUNDS; round++) {
            try (Win.Epoch _ = win.lock(MPI.LOCK_EXCLUSIVE, rank, 0)) {
                long value = load(0);
                Thread.yield();
                store(0, value + 1);
            }
            try (Win.Epoch _ = win.lock(MPI.LOCK_SHARED, next, 0)) {
                win.accumulate(new long[] {1}, 1, MPI.LONG, next, at(next, 0), 1, MPI.LONG, MPI.SUM);
            }
        }
        world.barrier();
        assertEquals(2 * ROUNDS, load(0));
    }

    @Test
    void aThirdRankThatIsToldAfterAFlushSeesTheData() {
        int count = 20_000;
        open(8L * count);
        int target = size - 1;
        epoch(() -> {
            for (int round = 1; round <= 6; round++) {
                if (rank == 0) {
                    put(target, 0, LongStream.range(round, round + count).toArray());
                    if (round % 2 == 0) {
                        win.flush(target);
                    } else {
                        win.flushAll();
                    }
                    signal(1);
                    awaitSignal(1);
                } else if (rank == 1) {
                    awaitSignal(0);
                    assertEquals(round + count - 1, win.getLong(target, at(target, 8L * (count - 1))));
                    signal(0);
                }
            }
        });
    }

    @Test
    void anUpdateAppearsWhileTheTargetMakesNoCallAtAll() {
        open(8);
        if (rank % 2 == 1) {
            try (Win.Epoch _ = win.lock(MPI.LOCK_EXCLUSIVE, previous, 0)) {
                put(previous, 0, 1);
            }
        }
        while (rank % 2 == 0 && load(0) == 0) {
            Thread.yield();
        }
        assertEquals(1 - rank % 2, load(0));
    }

    @Test
    void lockAndFenceEpochsAlternate() {
        open(8);
        for (int round = 0; round < 4; round++) {
            // With NOCHECK there is no lock to release, but the put must still complete.
            try (Win.Epoch _ = win.lock(MPI.LOCK_EXCLUSIVE, next, round % 2 == 0 ? MPI.MODE_NOCHECK : 0)) {
                win.flush(next);
                put(next, 0, round);
            }
            world.barrier();
            assertEquals(round, load(0));
            win.fence(0);
            put(next, 0, -round);
            win.fence(0);
            assertEquals(-round, load(0));
            world.barrier();
        }
    }

    @Test
    void anEpochIsClosedOnceAndWhenAnExceptionPassesThrough() {
        open(8);
        assertThrows(
                IllegalStateException.class,
                () -> {
                    try (Win.Epoch _ = win.lock(MPI.LOCK_EXCLUSIVE, next, 0)) {
                        put(next, 0, 4);
                        throw new IllegalStateException();
                    }
                });
        world.barrier();
        assertEquals(4, load(0));
        try (Win.Epoch _ = win.lockAll(MPI.MODE_NOCHECK)) {
            win.unlockAll();
        }
        assertUsable();
    }

    @Test
    void freeWaitsForRanksThatStillLockAndServesThem() {
        open(8);
        if (rank > 0) {
            awaitSignal(0);
            try (Win.Epoch _ = win.lock(MPI.LOCK_EXCLUSIVE, 0, 0)) {
                assertTrue(win.fetchAndAdd(0, at(0, 0), 1) < size - 1);
            }
        } else {
            IntStream.range(1, size).forEach(this::signal);
        }
        win.close();
        if (setup.flavour() == Flavour.CREATE || setup.flavour() == Flavour.DYNAMIC) {
            assertEquals(rank == 0 ? size - 1 : 0, load(0));
        } else {
            assertThrows(IllegalStateException.class, () -> load(0));
        }
    }

    @Test
    void aQueuedLockIsGrantedWhenTheTargetUnlocksAndMakesNoFurtherCall() throws InterruptedException {
        open(8);
        if (rank == 0) {
            win.lock(MPI.LOCK_EXCLUSIVE, 0, 0);
        }
        world.barrier();
        if (rank == 0) {
            // Time for the request to be queued, and for this rank's background threads to fall asleep.
            Thread.sleep(Duration.ofMillis(30));
            win.unlock(0);
            while (load(0) == 0) {
                Thread.yield();
            }
        } else if (rank == size - 1) {
            try (Win.Epoch _ = win.lock(MPI.LOCK_EXCLUSIVE, 0, 0)) {
                put(0, 0, 1);
            }
        }
        assertEquals(rank == 0 ? 1 : 0, load(0));
    }
}
