package casement.tests.hang;

import static org.assertj.core.api.Assertions.assertThat;

import casement.tests.Run;
import mpi.MPI;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Closing a window waits for the other ranks, and must not hide an exception behind those that never come. */
class UnwindingTest {
    @ParameterizedTest
    @CsvSource({
        "THROW_AGAINST_BARRIER, -np 3 --simulate-nodes 2, true",
        "THROW_AGAINST_RECEIVE, -np 2, true",
        "THROW_AGAINST_FENCE, -np 3, false",
        "THROW_IN_AN_EPOCH, -np 2 --simulate-nodes 2, false"
    })
    void theJobEndsWithTheException(Scenario scenario, String options, boolean threads) {
        assertEndsWithTheException(scenario.launch(options, threads ? MPI.THREAD_MULTIPLE : MPI.THREAD_SINGLE));
    }

    @Test
    void aCloseThatCanNeverEndThrowsAndLeavesNoWayToTheOthersMemory() {
        Run run = Scenario.EARLY_CLOSE.launch("-np 2", MPI.THREAD_MULTIPLE).succeeded();
        assertThat(run.out())
                .contains(
                        "Win.close on rank 1: ERR_RMA_SYNC: the other ranks cannot arrive to free window \"early\"",
                        "rank 0: in Comm.barrier",
                        "Win.lock on rank 1: ERR_WIN");
    }

    static void assertEndsWithTheException(Run run) {
        assertThat(run.err())
                .contains("uncaught exception in thread \"main\"\njava.lang.IllegalStateException: the real cause")
                .contains("Scenario.failOnRank1(Scenario.java:", "Suppressed: mpi.MPIException: Win.close on rank 1");
        assertThat(run.status()).isEqualTo(1);
    }
}
