package casement.tests.hang;

import static mpi.MPI.THREAD_MULTIPLE;
import static mpi.MPI.THREAD_SINGLE;
import static org.assertj.core.api.Assertions.assertThat;

import casement.tests.Run;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Closing a window waits for the other ranks, and must not hide an exception behind those that never come. */
class UnwindingTest {
    @Test
    void theJobEndsWithTheException() {
        try (Run.Started barrier = Scenario.THROW_AGAINST_BARRIER.start("-np 3 --simulate-nodes 2", THREAD_MULTIPLE);
                Run.Started receive = Scenario.THROW_AGAINST_RECEIVE.start("-np 2", THREAD_MULTIPLE);
                Run.Started fence = Scenario.THROW_AGAINST_FENCE.start("-np 2", THREAD_SINGLE);
                Run.Started epoch = Scenario.THROW_IN_AN_EPOCH.start("-np 2 --simulate-nodes 2", THREAD_SINGLE)) {
            assertEndsWithTheException(barrier);
            assertEndsWithTheException(receive);
            assertEndsWithTheException(fence);
            assertEndsWithTheException(epoch);
        }
    }

    @Test
    @Tag("long")
    void aCloseThatCanNeverEndThrowsAndLeavesNoWayToTheOthersMemory() {
        try (Run.Started job = Scenario.EARLY_CLOSE.start("-np 2", THREAD_MULTIPLE)) {
            assertThat(job.await(Run.DEADLINE).succeeded().out())
                    .contains(
                            "Win.close on rank 1: ERR_RMA_SYNC: the other ranks cannot arrive to free window \"early\"",
                            "rank 0: in Comm.barrier",
                            "Win.lock on rank 1: ERR_WIN");
        }
    }

    private static void assertEndsWithTheException(Run.Started job) {
        Run run = job.await(Run.DEADLINE);
        assertThat(run.err())
                .contains("uncaught exception in thread \"main\"\njava.lang.IllegalStateException: the real cause")
                .contains("Scenario.failOnRank1(Scenario.java:", "Suppressed: mpi.MPIException: Win.close on rank 1");
        assertThat(run.status()).isEqualTo(1);
    }
}
