package casement.tests.hang;

import static mpi.MPI.THREAD_MULTIPLE;
import static mpi.MPI.THREAD_SERIALIZED;
import static mpi.MPI.THREAD_SINGLE;
import static org.assertj.core.api.Assertions.assertThat;

import casement.tests.Run;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A job that cannot go on ends by itself, and says why. Jobs mostly wait, so those of one test run side by side. */
class DeadlockTest {
    private static final String TWO_NODES = " --simulate-nodes 2";

    @Test
    void theReportNamesCallsLinesAndWhoIsInTheWay() {
        try (Run.Started missedFence = Scenario.MISSED_FENCE.start("-np 4" + TWO_NODES, THREAD_SINGLE);
                Run.Started lockCycle = Scenario.LOCK_CYCLE.start("-np 4" + TWO_NODES, THREAD_SINGLE)) {
            assertThat(deadlocked(missedFence))
                    .containsPattern(
                            """
                            ranks 0, 2-3: in Win.fence
                              waiting for a fence on window "halo", which rank 1 has not reached
                                at \\S+run\\(Scenario.java:\\d+\\)
                            """)
                    .contains("rank 1: in Comm.recv\n  waiting for a message from rank 0 with tag 7 on MPI_COMM_WORLD")
                    .doesNotContain("lock cycle");
            assertThat(deadlocked(lockCycle))
                    .contains("the lock of window \"accounts\" at rank 0, held exclusively by rank 0")
                    .endsWith(
                            """
                            lock cycle:
                              rank 0 wants the lock of window "accounts" at rank 1, which rank 1 holds
                              rank 1 wants the lock of window "accounts" at rank 2, which rank 2 holds
                              rank 2 wants the lock of window "accounts" at rank 0, which rank 0 holds
                            """);
        }
    }

    @Test
    void aRankThatFinalizesIsNamedAtAnyThreadLevel() {
        try (Run.Started lock = Scenario.ABANDONED_LOCK.start("-np 2", THREAD_MULTIPLE);
                Run.Started word = Scenario.WORD_THAT_NOBODY_SETS.start("-np 2" + TWO_NODES, THREAD_MULTIPLE);
                Run.Started fence = Scenario.EARLY_FINALIZE.start("-np 2", THREAD_MULTIPLE, "-Dcall=Win.fence")) {
            assertThat(deadlocked(lock))
                    .contains("rank 1 has called MPI.Finalize while it holds the lock of window \"table\" at rank 0");
            assertThat(deadlocked(word))
                    .contains("rank 1 has called MPI.Finalize while", "rank 0: in Win.waitUntil", "window \"flags\"");
            assertThat(failed(fence)).contains("Win.fence on rank 0", "rank 1 has called MPI.Finalize", "\"halo\"");
        }
    }

    @Test
    void freeAgainstFenceIsAnError() {
        try (Run.Started job = Scenario.FREE_AGAINST_FENCE.start("-np 2", THREAD_MULTIPLE)) {
            assertThat(failed(job)).contains("ERR_RMA_SYNC", "different collective calls on window \"halo\"");
        }
    }

    @Tag("long")
    @ParameterizedTest
    @CsvSource({"Win.free, 1", "Win.start, 2", "Win.waitFor, 1", "Comm.barrier, 2", "Comm.recv, 2"})
    void aCallThatWaitsForAFinalizedRankFails(String call, int nodes) {
        String options = "-np 2 --simulate-nodes " + nodes;
        try (Run.Started job = Scenario.EARLY_FINALIZE.start(options, THREAD_MULTIPLE, "-Dcall=" + call)) {
            assertThat(failed(job)).contains("Finalize").doesNotContain("deadlock");
        }
    }

    @Tag("long")
    @ParameterizedTest
    @ValueSource(strings = {"", TWO_NODES})
    void callsThatDoNotMatchAreShownTogether(String placement) {
        try (Run.Started barrier = Scenario.FENCE_AGAINST_BARRIER.start("-np 3" + placement, THREAD_SERIALIZED);
                Run.Started sends = Scenario.HEAD_TO_HEAD.start("-np 2" + placement, THREAD_SINGLE);
                Run.Started close = Scenario.CLOSE_AGAINST_FENCE.start("-np 2" + placement, THREAD_MULTIPLE)) {
            assertThat(deadlocked(barrier))
                    .contains(
                            "a fence on window \"halo\", which ranks 1-2 have not reached",
                            "ranks 1-2: in Request.waitFor",
                            "on rows, which rank 0 has not reached");
            assertThat(deadlocked(sends))
                    .contains("ranks 0-1: in Comm.send", "rank 0: waiting for a receive by rank 1");
            assertThat(failed(close)).contains("Win.fence on rank 0: ERR_RMA_SYNC", "different collective calls");
        }
    }

    @Test
    @Tag("long")
    void itNeedsNoLauncher() {
        List<String> java = new ArrayList<>(List.of(Run.JAVA));
        java.addAll(Scenario.RECEIVE_FROM_SELF.command(THREAD_SINGLE));
        try (Run.Started job = new Run.Started(Run.process(java.toArray(String[]::new)))) {
            assertThat(deadlocked(job)).contains("rank 0: in Comm.recv");
        }
    }

    private static String deadlocked(Run.Started job) {
        Run run = job.await(Run.DEADLINE);
        assertThat(run.err()).containsOnlyOnce("deadlock: every rank is blocked in MPI");
        assertThat(run.status()).isEqualTo(1);
        return run.err();
    }

    private static String failed(Run.Started job) {
        Run run = job.await(Run.DEADLINE);
        assertThat(run.status()).isNotZero();
        return run.err();
    }
}
