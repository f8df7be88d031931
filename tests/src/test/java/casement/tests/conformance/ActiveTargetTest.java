package casement.tests.conformance;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import mpi.Group;
import mpi.MPI;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.provider.MethodSource;

/** Fences, and post, start, complete and wait. */
@MethodSource(Setup.ONE_PER_PATH)
class ActiveTargetTest extends WindowSuite {
    private static final int ROUNDS = 20;

    @Test
    void aFenceOrdersLocalStoresAndRemoteAccessesWhateverItAsserts() {
        open(16);
        for (int round = 1; round <= ROUNDS; round++) {
            store(0, round * 10L + rank);
            store(8, -1);
            win.fence(MPI.MODE_NOPRECEDE);
            long[] got = get(next, 0, 1);
            put(next, 8, round);
            win.fence(MPI.MODE_NOSTORE | MPI.MODE_NOPUT | MPI.MODE_NOSUCCEED);
            assertEquals(round * 10L + next, got[0]);
            assertEquals(round, load(8));
        }
    }

    @Test
    void aFenceCompletesOperationsForThirdRanksToo() {
        open(16);
        win.fence(0);
        for (int round = 1; round <= ROUNDS; round++) {
            // Each epoch reads what another rank wrote in the one before.
            put(next, 8L * (round % 2), round);
            long[] got = get(previous, 8L * ((round + 1) % 2), 1);
            win.fence(0);
            assertEquals(round - 1, got[0]);
        }
    }

    @Test
    void nothingTouchesATargetBeforeItsPost() {
        open(8);
        Group origins = group(previous);
        Group targets = group(next);
        for (int round = 1; round <= ROUNDS; round++) {
            if (rank % 2 == 0) {
                win.start(targets, 0);
                put(next, 0, round);
            }
            assertEquals(round - 1, load(0));
            store(0, -1);
            win.post(origins, 0);
            if (rank % 2 == 1) {
                win.start(targets, 0);
                put(next, 0, round);
            }
            win.complete();
            win.waitFor();
            assertEquals(round, load(0));
        }
    }

    @Test
    void aTargetServesAccessesFromABlockingReceiveAndMayPollForTheEnd() {
        int bytes = 300_000;
        open(bytes);
        if (rank % 2 == 0) {
            win.post(group(next), 0);
            assertFalse(win.test());
            signal(next);
            awaitSignal(next);
            while (!win.test()) {
                Thread.yield();
            }
            assertArrayEquals(pattern(next, bytes), localBytes());
            assertRaises(MPI.ERR_RMA_SYNC, win::test);
        } else {
            awaitSignal(previous);
            win.start(group(previous), 0);
            win.put(pattern(rank, bytes), bytes, MPI.BYTE, previous, at(previous, 0), bytes, MPI.BYTE);
            win.complete();
            signal(previous);
        }
    }

    @Test
    void aPostThatComesEarlyIsKeptForItsOwnEpoch() {
        open(8);
        win.post(group(0), 0);
        world.barrier();
        if (rank == 0) {
            for (int target = size - 1; target >= 0; target--) {
                win.start(group(target), 0);
                put(target, 0, 10 + target);
                win.complete();
            }
        }
        win.waitFor();
        assertEquals(10 + rank, load(0));
    }

    @Test
    void noCheckSkipsOnlyThePostsNotification() {
        open(8);
        for (int assertion : new int[] {MPI.MODE_NOCHECK, 0, MPI.MODE_NOCHECK, 0}) {
            store(0, -1);
            win.post(group(previous), assertion);
            if (assertion == MPI.MODE_NOCHECK) {
                world.barrier();
            }
            win.start(group(next), assertion);
            put(next, 0, assertion);
            win.complete();
            win.waitFor();
            assertEquals(assertion, load(0));
        }
    }

    @Test
    void epochsGroupsAndWindowsMayBeEmpty() {
        open(0);
        for (Sync sync : Sync.values()) {
            epoch(sync, () -> {});
        }
        win.post(MPI.GROUP_EMPTY, MPI.MODE_NOSTORE | MPI.MODE_NOPUT);
        win.start(MPI.GROUP_EMPTY, 0);
        win.complete();
        assertTrue(win.test());
    }
}
