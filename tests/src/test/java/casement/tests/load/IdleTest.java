package casement.tests.load;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.time.Duration;
import java.util.Arrays;
import mpi.Comparison;
import mpi.MPI;
import mpi.Win;
import mpi.junit.MpiTest;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Waiting costs next to no processor time, and a target that sleeps still serves. */
@MpiTest(ranks = 4, nodes = 2)
class IdleTest {
    private static final Duration WAIT = Duration.ofMillis(800);

    private int rank;

    @BeforeEach
    void findRank() {
        rank = MPI.COMM_WORLD.getRank();
    }

    @Test
    void ranksThatWaitInAFenceAreIdle() throws InterruptedException {
        try (Win win = Win.allocate(8, 1, MPI.INFO_NULL, MPI.COMM_WORLD)) {
            waitForRankZero(() -> win.fence(0), () -> win.fence(0));
        }
    }

    @Test
    void ranksThatWaitForALockAreIdle() throws InterruptedException {
        try (Win win = Win.allocate(8, 1, MPI.INFO_NULL, MPI.COMM_WORLD)) {
            if (rank == 0) {
                win.lock(MPI.LOCK_EXCLUSIVE, 0, 0);
            }
            waitForRankZero(
                    () -> win.unlock(0),
                    () -> win.lock(rank == 2 ? MPI.LOCK_SHARED : MPI.LOCK_EXCLUSIVE, 0, 0).close());
        }
    }

    @Test
    void ranksThatWaitForAWordAreIdle() throws InterruptedException {
        try (Win win = Win.allocate(8, 1, MPI.INFO_NULL, MPI.COMM_WORLD);
                Win.Epoch _ = win.lockAll(0)) {
            waitForRankZero(
                    () -> {
                        for (int target = 1; target < MPI.COMM_WORLD.getSize(); target++) {
                            win.putLong(target, 0, 1);
                        }
                    },
                    () -> win.waitUntil(0, Comparison.EQ, 1));
        }
    }

    @Test
    void aTargetThatSleepsOutsideMpiServesLocksAndOperations() throws InterruptedException {
        int turns = 100;
        MemorySegment counter = MemorySegment.ofArray(new long[1]);
        try (Win win = Win.create(counter, 1, MPI.INFO_NULL, MPI.COMM_WORLD)) {
            while (rank == 0 && counter.get(JAVA_LONG, 0) < 3L * turns) {
                Thread.sleep(20);
            }
            for (int i = 0; rank > 0 && i < turns; i++) {
                try (Win.Epoch _ = win.lock(MPI.LOCK_EXCLUSIVE, 0, 0)) {
                    win.putLong(0, 0, win.getLong(0, 0) + 1);
                }
            }
        }
        assertEquals(rank == 0 ? 3 * turns : 0, counter.get(JAVA_LONG, 0));
    }

    private void waitForRankZero(Runnable release, Runnable wait) throws InterruptedException {
        MPI.COMM_WORLD.barrier();
        long before = processorNanos();
        long start = System.nanoTime();
        if (rank == 0) {
            Thread.sleep(WAIT);
            release.run();
        } else {
            wait.run();
        }
        long elapsed = Math.max(WAIT.toNanos(), System.nanoTime() - start);
        assertThat(processorNanos() - before).as("processor time").isLessThan(elapsed / 10);
    }

    /** Java's threads only: the compilers may still be busy with earlier tests. */
    private static long processorNanos() {
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        return Arrays.stream(threads.getAllThreadIds()).map(threads::getThreadCpuTime).sum();
    }
}
