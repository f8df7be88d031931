package casement.tests.hang;

import static org.assertj.core.api.Assertions.assertThat;

import casement.tests.Await;
import casement.tests.Run;
import casement.tests.cluster.Cluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import mpi.MPI;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A job that only seems stuck runs to its end. The jobs do little but sleep, so they run side by side. */
class NoFalseAlarmTest {
    @Test
    void jobsThatCanGoOnAreLeftAlone() {
        try (Run.Started slowRank = Scenario.SLOW_RANK.start("-np 2 --simulate-nodes 2", MPI.THREAD_SINGLE);
                Run.Started lateThread = Scenario.LATE_THREAD.start("-np 2", MPI.THREAD_MULTIPLE);
                Run.Started lateStore = Scenario.LATE_STORE.start("-np 2", MPI.THREAD_FUNNELED);
                Run.Started slowFunction = Scenario.SLOW_USER_FUNCTION.start("-np 2", MPI.THREAD_SINGLE)) {
            assertFinishes(slowRank);
            assertFinishes(lateThread);
            assertFinishes(lateStore);
            assertFinishes(slowFunction);
        }
    }

    @Test
    @Tag("long")
    void aStoppedRankIsWaitedFor(@TempDir Path directory) throws IOException {
        Path go = directory.resolve("go");
        try (Run.Started job = Scenario.ECHO.start("-np 2", MPI.THREAD_SINGLE, "-Dgo=" + go)) {
            Await.until("rank 1 has said who it is", () -> job.out().endsWith("\n"));
            String pid = job.out().strip();
            Scenario.pause(Duration.ofSeconds(1));
            Run.command("sh", "-c", "kill -STOP " + pid).succeeded();
            Files.createFile(go);
            Scenario.pause(Scenario.LONG);
            Run.command("sh", "-c", "kill -CONT " + pid).succeeded();
            assertThat(job.await(Run.DEADLINE).succeeded().lines()).containsExactly(pid, "done", "done");
        }
    }

    @Test
    @Tag("long")
    void aWordInAMappedFileMayBeSetFromOutside(@TempDir Path directory) throws IOException {
        Path word = Files.write(directory.resolve("word"), new byte[Long.BYTES]);
        try (Run.Started job = Scenario.STORE_FROM_OUTSIDE.start("-np 1", MPI.THREAD_SINGLE, "-Dword=" + word)) {
            Await.until("the rank waits", () -> job.out().contains("ready"));
            Scenario.pause(Scenario.LONG);
            Files.write(word, new byte[] {1}, StandardOpenOption.WRITE);
            assertThat(job.await(Run.DEADLINE).succeeded().lines()).containsExactly("ready", "done");
        }
    }

    @Test
    @Tag("long")
    void dataOnASlowNetworkIsWaitedFor(@TempDir Path directory) throws IOException {
        try (Cluster cluster = Cluster.start(2, directory, "tc")) {
            cluster.shell(0, "tc qdisc replace dev eth0 root tbf rate 200kbit burst 4k limit 400k");
            String[] arguments = {Scenario.LARGE_MESSAGE.name(), Integer.toString(MPI.THREAD_SINGLE)};
            try (Run.Started job =
                    new Run.Started(cluster.mpirun(List.of("-H", "node0,node1"), Scenario.class, arguments))) {
                assertFinishes(job);
            }
        }
    }

    @Test
    @Tag("long")
    void threadMultipleAndTheSettingLeaveADeadlockToTheTimeout() {
        String options = "-np 1 --timeout 4";
        try (Run.Started threads = Scenario.RECEIVE_FROM_SELF.start(options, MPI.THREAD_MULTIPLE);
                Run.Started off =
                        Scenario.RECEIVE_FROM_SELF.start(options + " --mca deadlock_detection 0", MPI.THREAD_SINGLE)) {
            assertThat(threads.await(Run.DEADLINE).err()).contains("--timeout of 4 s");
            assertThat(off.await(Run.DEADLINE).err()).contains("--timeout of 4 s");
        }
    }

    private static void assertFinishes(Run.Started job) {
        assertThat(job.await(Run.DEADLINE).succeeded().lines()).containsExactly("done", "done");
    }
}
