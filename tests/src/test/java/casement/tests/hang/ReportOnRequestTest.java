package casement.tests.hang;

import static org.assertj.core.api.Assertions.assertThat;

import casement.tests.Await;
import casement.tests.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import mpi.MPI;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The launcher's report, at a timeout and on a signal. */
class ReportOnRequestTest {
    private static final String WAITER = "waiting for the lock of window \"table\" at rank 0, held shared by ranks 1-2";

    @TempDir Path directory;

    @Test
    void aSignalPrintsTheReportAndTheJobGoesOn() throws IOException {
        try (Run.Started job = new Run.Started(heldLock("-np 3 --simulate-nodes 2"))) {
            Await.until("rank 0 asks for the lock", () -> job.out().contains("ready"));
            Await.until(
                    "a report shows it waiting",
                    () -> {
                        int before = job.err().length();
                        Run.command("sh", "-c", "kill -USR1 " + job.process().pid()).succeeded();
                        Await.until("the report is printed", () -> job.err().length() > before);
                        return job.err().contains(WAITER);
                    });
            assertThat(job.err()).contains("rank 0: in Win.lock", "outside MPI", "Scenario.java:");
            Files.createFile(directory.resolve("go"));
            assertThat(job.await(Run.DEADLINE).succeeded().lines()).contains("done");
        }
    }

    @Test
    @Tag("long")
    void theTimeoutEndsTheJobWithTheReport() {
        Run run = Run.command(heldLock("-np 3 --timeout 15"));
        assertThat(run.status()).isEqualTo(110);
        assertThat(run.err()).contains("--timeout of 15 s", WAITER);
    }

    @Test
    void aTimeoutCoversProgramsThatNeverCallInitAndSparesThoseThatEnd() {
        Run late = Run.mpirun("-np", "2", "--timeout", "1", "sleep", "60");
        assertThat(late.status()).isEqualTo(110);
        assertThat(late.err()).contains("ranks 0-1: no answer");
        Run.mpirun("-np", "1", "--timeout", "600", "true").succeeded();
        assertThat(Run.mpirun("--timeout", "0", "true").err()).contains("--timeout", "0");
    }

    private ProcessBuilder heldLock(String options) {
        return Scenario.HELD_LOCK.process(options, MPI.THREAD_SINGLE, "-Dgo=" + directory.resolve("go"));
    }
}
