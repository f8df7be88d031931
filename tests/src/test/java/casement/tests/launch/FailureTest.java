package casement.tests.launch;

import static org.assertj.core.api.Assertions.assertThat;

import casement.launcher.Mpirun;
import casement.launcher.job.RunningJob;
import casement.tests.Await;
import casement.tests.Run;
import casement.tests.launch.Probe.Waiting;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** However a job on one machine fails, it ends with one message and leaves nothing behind. */
class FailureTest {
    private static final List<String> THREE_RANKS_ON_TWO_NODES = List.of("-np", "3", "--simulate-nodes", "2");

    @Test
    void anUncaughtExceptionEndsTheJobDespiteOtherThreads() {
        Run run = Run.mpirun(THREE_RANKS_ON_TWO_NODES, Probe.class, "throw");

        assertThat(run.status()).isEqualTo(1);
        assertThat(run.err())
                .startsWith("mpirun: rank 2 on ")
                .containsOnlyOnce("IllegalStateException: the probe gives up")
                .containsOnlyOnce("at casement.tests.launch.Probe.main")
                .containsOnlyOnce("rank ");
        assertThat(run.lines()).hasSize(4).contains("last words");
    }

    @ParameterizedTest
    @CsvSource({"abort, 42, abort", "exit, 1, exited with status 0 without calling MPI.Finalize", "fatal, 6, 99"})
    void theFirstCauseIsReportedOnce(String mode, int status, String cause) {
        Run run = Run.mpirun(THREE_RANKS_ON_TWO_NODES, Probe.class, mode);

        assertThat(run.err()).startsWith("mpirun: rank 2 on ").containsOnlyOnce("mpirun:").contains(cause);
        assertThat(run.status()).isEqualTo(status);
        assertThat(run.lines()).hasSize(3);
    }

    @Test
    void aStatusChosenAfterFinalizeIsPassedOn() {
        assertThat(Run.mpirun(List.of("-np", "2"), Probe.class, "status").status()).isEqualTo(5);
    }

    @Test
    void aKilledRankIsNamedAndItsPeersAreNot() {
        try (Run.Started job = startWaiting()) {
            List<Waiting> ranks = Probe.awaitRanks(job, 3);
            signal("KILL", ranks.get(2).pid());
            Run run = job.await(Run.DEADLINE);

            assertThat(run.status()).isEqualTo(137);
            assertThat(run.err()).matches("mpirun: rank 2 on \\S+ failed: killed by signal 9 \\(SIGKILL\\)\n");
            assertThat(ranks).noneMatch(rank -> isRunning(rank.pid()) || Files.exists(rank.scratch()));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"KILL", "TERM"})
    void theRanksEndWithTheirLauncher(String signal) {
        try (Run.Started job = startWaiting()) {
            List<Waiting> ranks = Probe.awaitRanks(job, 3);
            assertThat(ranks.getFirst().scratch()).isDirectory();
            signal(signal, job.process().pid());

            assertThat(job.await(Run.DEADLINE).status()).isEqualTo(signal.equals("KILL") ? 137 : 143);
            Await.until(
                    "nothing is left",
                    () -> ranks.stream().noneMatch(rank -> isRunning(rank.pid()) || Files.exists(rank.scratch())));
            assertThat(job.err()).doesNotContain("rank");
        }
    }

    @Test
    void grandchildrenThatNeverCallInitEndWithAKilledLauncher() {
        try (Run.Started job =
                new Run.Started(Run.mpirunProcess("-np", "1", "sh", "-c", "sleep 1000 & echo $!; wait"))) {
            Await.until("the grandchild has started", () -> job.out().endsWith("\n"));
            long grandchild = Long.parseLong(job.out().strip());
            assertThat(isRunning(grandchild)).isTrue();
            signal("KILL", job.process().pid());

            Await.until("the grandchild has ended", () -> !isRunning(grandchild));
        }
    }

    @Test
    void aRankThatIgnoresSigtermIsKilled(@TempDir Path directory) {
        String stubborn = "trap '' TERM; touch ready; while :; do sleep 1; done";
        String failing = "until [ -e ready ]; do sleep 0.05; done; exit 3";
        Run run =
                Run.mpirun(
                        "--wdir",
                        directory.toString(),
                        "-n",
                        "1",
                        "sh",
                        "-c",
                        stubborn,
                        ":",
                        "-n",
                        "1",
                        "sh",
                        "-c",
                        failing);

        assertThat(run.status()).isEqualTo(3);
        assertThat(run.err()).matches("mpirun: rank 1 on \\S+ failed: exited with status 3\n");
    }

    @Test
    void aRankThatSkipsInitDoesNotLeaveTheOthersWaiting() {
        Run run = Run.mpirun(List.of("-n", "1", "true", ":", "-n", "1"), Probe.class, "none");

        assertThat(run.status()).isEqualTo(1);
        assertThat(run.err()).contains("rank 0").contains("without calling MPI.Init");
    }

    @Test
    void aMissingClassIsReportedOnce() {
        Run run = Run.mpirun("-np", "3", "java", "Absent");

        assertThat(run.status()).isEqualTo(1);
        assertThat(run.err()).containsOnlyOnce("Could not find or load main class Absent");
    }

    @Test
    void aCompileErrorIsReportedOnce(@TempDir Path directory) throws IOException {
        Path source = Files.writeString(directory.resolve("Bad.java"), "class Bad { int x = \"text\"; }");
        Run run = Run.mpirun("-np", "3", source.toString());

        assertThat(run.status()).isEqualTo(1);
        assertThat(run.err()).startsWith("mpirun: cannot compile").containsOnlyOnce("Bad.java:1: error");
    }

    @Test
    void aMissingProgramIsReportedOnce() {
        Run run = Run.mpirun("-np", "3", "no-such-program");

        assertThat(run.status()).isEqualTo(127);
        assertThat(run.err()).hasLineCount(1).contains("no-such-program", "java -cp PATH CLASS");
    }

    @Test
    void aClosedOutputEndsTheJob() {
        ProcessBuilder pipeline = Run.mpirunProcess("-np", "2", "yes");
        pipeline.command().addAll(0, List.of("sh", "-c", "\"$@\" | head -n 1", "sh"));
        Run run = Run.command(pipeline);

        assertThat(run.out()).isEqualTo("y\n");
        assertThat(run.err()).hasLineCount(1).contains("cannot write the job's output");
    }

    @Test
    void aStuckJobCanBeAskedWhereItIs() {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        RunningJob job = Mpirun.launch(List.of("-np", "2", "java", Probe.class.getName(), "wait"), out, out);
        try {
            Await.until("both ranks have started", () -> out.toString(StandardCharsets.UTF_8).lines().count() == 2);
            Await.until("the report shows both ranks", () -> job.hangReport().matches("(?s).*barrier.*sleepForever.*"));
        } finally {
            job.kill();
        }
        assertThat(job.status()).isCompletedWithValue(137);
    }

    private static Run.Started startWaiting() {
        return new Run.Started(
                Run.mpirunProcess("-np", "3", "--simulate-nodes", "2", "java", Probe.class.getName(), "wait"));
    }

    private static void signal(String name, long pid) {
        Run.command("sh", "-c", "kill -s " + name + " " + pid).succeeded();
    }

    /** An orphan can stay a zombie in a container, and a zombie has no command. */
    private static boolean isRunning(long pid) {
        return ProcessHandle.of(pid).flatMap(process -> process.info().command()).isPresent();
    }
}
