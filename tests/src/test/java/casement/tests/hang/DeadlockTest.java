package casement.tests.hang;

import static org.assertj.core.api.Assertions.assertThat;

import casement.tests.Run;
import java.util.ArrayList;
import java.util.List;
import mpi.MPI;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A job that cannot go on ends by itself, and says why. */
class DeadlockTest {
    @Test
    void theReportNamesCallsLinesAndTheRankThatMissedAFence() {
        String report = deadlocked(Scenario.MISSED_FENCE.launch("-np 4 --simulate-nodes 2"));
        assertThat(report)
                .containsPattern("""
                        ranks 0, 2-3: in Win.fence
                          waiting for a fence on window "halo", which rank 1 has not reached
                            at \\S+run\\(Scenario.java:\\d+\\)
                        """)
                .contains("rank 1: in Comm.recv\n  waiting for a message from rank 0 with tag 7 on MPI_COMM_WORLD")
                .doesNotContain("lock cycle");
    }

    @Test
    void aFenceAgainstABarrierShowsBoth() {
        assertThat(deadlocked(Scenario.FENCE_AGAINST_BARRIER.launch("-np 3", MPI.THREAD_SERIALIZED)))
                .contains(
                        "a fence on window \"halo\", which ranks 1-2 have not reached",
                        "ranks 1-2: in Comm.barrier",
                        "on rows, which rank 0 has not reached");
    }

    @ParameterizedTest
    @ValueSource(strings = {"-np 4", "-np 4 --simulate-nodes 3"})
    void aLockCycleIsNamedWithoutTheRanksThatOnlyQueueBehindIt(String options) {
        assertThat(deadlocked(Scenario.LOCK_CYCLE.launch(options)))
                .contains("the lock of window \"accounts\" at rank 0, held exclusively by rank 0")
                .endsWith("""
                        lock cycle:
                          rank 0 wants the lock of window "accounts" at rank 1, which rank 1 holds
                          rank 1 wants the lock of window "accounts" at rank 2, which rank 2 holds
                          rank 2 wants the lock of window "accounts" at rank 0, which rank 0 holds
                        """);
    }

    @Test
    void aWordThatNoThreadIsLeftToSetIsADeadlock() {
        assertThat(deadlocked(Scenario.WORD_THAT_NOBODY_SETS.launch("-np 2")))
                .contains("rank 0: in Win.waitUntil", "window \"flags\"", "rank 1: in MPI.Finalize");
    }

    @Test
    void itNeedsNoLauncher() {
        List<String> java = new ArrayList<>(List.of(Run.JAVA));
        java.addAll(Scenario.RECEIVE_FROM_SELF.command(MPI.THREAD_SINGLE));
        assertThat(deadlocked(Run.command(java.toArray(String[]::new)))).contains("rank 0: in Comm.recv");
    }

    @Test
    void aRankThatFinalizesInsteadOfFencingIsNamed() {
        Run run = Scenario.FINALIZE_INSTEAD_OF_FENCE.launch("-np 2 --simulate-nodes 2", MPI.THREAD_MULTIPLE);
        assertThat(run.status()).isNotZero();
        assertThat(run.err()).contains("Win.fence on rank 0", "rank 1 has called MPI.Finalize", "window \"halo\"");
    }

    @Test
    void freeAgainstFenceIsAnError() {
        Run run = Scenario.FREE_AGAINST_FENCE.launch("-np 2", MPI.THREAD_MULTIPLE);
        assertThat(run.status()).isNotZero();
        assertThat(run.err()).contains("ERR_RMA_SYNC", "different collective calls on the window");
    }

    private static String deadlocked(Run run) {
        assertThat(run.err()).containsOnlyOnce("deadlock: every rank is blocked in MPI");
        assertThat(run.status()).isEqualTo(1);
        return run.err();
    }
}
