package casement.tests.load;

import static org.junit.jupiter.api.Assertions.assertEquals;

import casement.tests.Launch;
import java.util.Arrays;
import mpi.Intracomm;
import mpi.MPI;
import mpi.Win;
import mpi.junit.Placement;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Far more ranks than cores race for one word and one lock. Every phase ends only if nobody is starved. */
class ContentionTest {
    @Test
    void sixteenRanksLoseNoUpdateAndStarveNobody() {
        raceOn(1);
    }

    @Test
    @Tag("long")
    void norDoTheyOnFourNodes() {
        raceOn(4);
    }

    private static void raceOn(int nodes) {
        System.out.print(Launch.brief(Placement.of(16).onNodes(nodes)).run(Race.class).succeeded().out());
    }

    static final class Race {
        private static final long COUNTER = 3;
        private static final long TOTAL = 16;
        private static final long SATISFIED = 24;
        private static final long STREAMING = 32;
        private static final int TICKETS = 300;
        private static final int TURNS = 20;

        private final Intracomm world = MPI.COMM_WORLD;
        private final int rank = world.getRank();
        private final int size = world.getSize();

        public static void main(String[] args) {
            MPI.Init(args);
            Race race = new Race();
            race.drawTickets();
            race.takeTurns();
            // Rank 1 is on the lock's node, and the last rank is as far from it as the job allows.
            for (int loner : new int[] {1, race.size - 1}) {
                race.getPast(MPI.LOCK_SHARED, loner, MPI.LOCK_EXCLUSIVE);
                race.getPast(MPI.LOCK_EXCLUSIVE, loner, MPI.LOCK_SHARED);
            }
            MPI.Finalize();
        }

        private void drawTickets() {
            long[] mine = new long[TICKETS];
            try (Win win = open();
                    Win.Epoch _ = win.lockAll(0)) {
                Arrays.setAll(mine, _ -> win.fetchAndAdd(0, COUNTER, 1));
            }
            long[] all = new long[TICKETS * size];
            world.allGather(mine, TICKETS, MPI.LONG, all, TICKETS, MPI.LONG);
            Arrays.sort(all);
            for (int i = 0; i < all.length; i++) {
                assertEquals(i, all[i]);
            }
        }

        /** Every rank keeps taking the lock until the least lucky has had its turns. */
        private void takeTurns() {
            long[] turns = new long[size];
            long[] total = new long[1];
            try (Win win = open()) {
                for (long satisfied = 0; satisfied < size; ) {
                    try (Win.Epoch _ = win.lock(MPI.LOCK_EXCLUSIVE, 0, 0)) {
                        win.get(total, 1, MPI.LONG, 0, TOTAL, 1, MPI.LONG);
                        satisfied = win.fetchAndAdd(0, SATISFIED, ++turns[rank] == TURNS ? 1 : 0);
                        win.flush(0);
                        win.put(new long[] {total[0] + 1}, 1, MPI.LONG, 0, TOTAL, 1, MPI.LONG);
                    }
                }
                world.allReduce(turns, size, MPI.LONG, MPI.SUM);
                try (Win.Epoch _ = win.lock(MPI.LOCK_SHARED, 0, 0)) {
                    assertEquals(Arrays.stream(turns).sum(), win.getLong(0, TOTAL));
                }
            }
            if (rank == 0) {
                System.out.println("turns with the lock: " + Arrays.toString(turns));
            }
        }

        /** All other ranks take one kind of lock without pause, until the loner has had its turns with the other. */
        private void getPast(int stream, int loner, int lonersLock) {
            try (Win win = open()) {
                long satisfied = 0;
                for (int turn = 0; satisfied < TURNS; turn++) {
                    try (Win.Epoch _ = win.lock(rank == loner ? lonersLock : stream, 0, 0)) {
                        boolean allStream = win.fetchAndAdd(0, STREAMING, turn == 0 ? 1 : 0) == size;
                        // Readers that give up the core under the lock overlap, so the lock is never free by itself.
                        Thread.yield();
                        satisfied = win.fetchAndAdd(0, SATISFIED, rank == loner && allStream ? 1 : 0);
                    }
                }
            }
        }

        private Win open() {
            return Win.allocate(64, 1, MPI.INFO_NULL, world);
        }
    }
}
