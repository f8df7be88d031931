package casement.launcher.job;

import static org.assertj.core.api.Assertions.assertThat;

import casement.launcher.agent.Protocol.Stage;
import org.junit.jupiter.api.Test;

class VerdictTest {
    private final Verdict verdict = new Verdict(rank -> "host" + rank);

    @Test
    void aDeathOutranksAnEarlierReportOfItsEffect() {
        verdict.aborted(0, 1, true, "lost rank 1");
        verdict.exited(1, 137, Stage.INITIALIZED);

        assertThat(verdict.status()).isEqualTo(137);
        assertThat(verdict.message()).isEqualTo("rank 1 on host1 failed: killed by signal 9 (SIGKILL)");
    }

    @Test
    void theFirstRealCauseStands() {
        verdict.aborted(1, 42, false, "first");
        verdict.aborted(0, 7, false, "second");
        verdict.exited(2, 3, Stage.INITIALIZED);

        assertThat(verdict.status()).isEqualTo(42);
        assertThat(verdict.message()).endsWith("first");
        assertThat(verdict.stopNow()).isTrue();
        assertThat(verdict.stopNow()).isFalse();
    }

    @Test
    void aStatusChosenAfterFinalizeNeedsNoComment() {
        verdict.exited(0, 2, Stage.FINALIZED);
        verdict.exited(1, 0, Stage.FINALIZED);

        assertThat(verdict.status()).isEqualTo(2);
        assertThat(verdict.message()).isNull();
    }

    @Test
    void skippingInitFailsOnlyOnceAnotherRankCallsIt() {
        verdict.exited(0, 0, Stage.STARTED);
        assertThat(verdict.failed()).isFalse();

        verdict.joined();
        assertThat(verdict.message()).contains("rank 0", "without calling MPI.Init");
    }
}
