package casement.tests.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import casement.tests.Await;
import casement.tests.Run;
import casement.tests.launch.Probe;
import casement.tests.launch.Probe.Waiting;
import casement.tests.tools.PingPong;
import casement.tests.tools.Trace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Jobs that {@code bin/mpirun} starts over ssh. */
class SshTest {
    private static final int HOSTS = 3;

    @TempDir static Path shared;

    private static Cluster cluster;

    @BeforeAll
    static void startCluster() throws IOException {
        cluster = Cluster.start(HOSTS, shared, "nft");
    }

    @AfterAll
    static void stopCluster() throws IOException {
        if (cluster != null) {
            cluster.close();
        }
    }

    @Test
    void aHostfilePlacesRanks() throws IOException {
        Path hosts =
                Files.writeString(shared.resolve("hostfile"), "# mine\r\nNODE1\tslots=2\r\n\r\nnode0:1\r\nfd77::3\r\n");
        Run run = Run.command(cluster.mpirun(List.of("--hostfile", hosts.toString()), Probe.class, "none"));

        assertThat(run.succeeded().lines())
                .containsExactlyInAnyOrder(
                        "0/4 node 0 node1", "1/4 node 0 node1", "2/4 node 1 node0", "3/4 node 2 node2");
        assertThat(run.err()).isEmpty();
    }

    @Test
    void awkwardTextArrivesAsTyped() throws IOException {
        String text = "it's \"$HOME\" `id` \\ * é\n;";
        Path directory = Files.createDirectory(shared.resolve("a '$b\" c"));
        Path script =
                Files.writeString(
                        shared.resolve("awkward.sh"),
                        """
                        text=$(cat)
                        exec bin/mpirun -H node1 --wdir "$1" -x "TEXT=$text" sh -c 'printf "%s|" "$TEXT" "$@" "$(pwd)"' sh "$text" ''
                        """);
        Path input = Files.writeString(shared.resolve("text"), text);
        ProcessBuilder mpirun =
                cluster.on(0, "sh", script.toString(), directory.toString()).redirectInput(input.toFile());
        mpirun.environment().keySet().removeIf(name -> name.startsWith("LC_") || name.equals("LANG"));

        assertThat(Run.command(mpirun).succeeded().out()).isEqualTo(text + "|" + text + "||" + directory + "|");
    }

    @Test
    void aTraceAlignsTheClocksOfItsHosts() throws IOException {
        Path home = shared.resolve("an hour ahead");
        Files.writeString(
                Files.createDirectories(home.resolve("bin")).resolve("mpirun"),
                "exec unshare --time --monotonic 3600 --fork sh '" + Run.ROOT + "/bin/mpirun' \"$@\"");
        Path file = shared.resolve("trace.json");
        List<String> options =
                List.of("-H", "node0,node1", "--mca", "remote_home", home.toString(), "--trace", file.toString());
        Run.command(cluster.mpirun(options, PingPong.class)).succeeded();

        Trace trace = Trace.read(file);
        assertThat(trace.clockErrorNanos()).isPositive();
        for (int sender = 0; sender < 2; sender++) {
            long sent = trace.named(sender, "Comm.send").getFirst().start();
            long received = trace.named(1 - sender, "Comm.recv").getFirst().end();
            assertThat(received + trace.clockErrorNanos()).isGreaterThan(sent);
        }
    }

    @Test
    void aRemoteRankZeroReadsTheInput() {
        Run run = cluster.shell(0, "seq 100000 | bin/mpirun -H node1,node2 -l wc -l");

        assertThat(run.lines()).containsExactlyInAnyOrder("[0] 100000", "[1] 0");
    }

    @Test
    void aSourceProgramNeedsNoSharedFileSystem() {
        Run run =
                cluster.shell(
                        0,
                        """
                        mpirun=$PWD/bin/mpirun
                        mkdir '%1$s/only here' && cd '%1$s/only here'
                        echo 'void main() { mpi.MPI.Init(null); IO.println(mpi.MPI.getProcessorName()); mpi.MPI.Finalize(); }' >A.java
                        "$mpirun" -H node0,node1 A.java
                        """
                                .formatted(cluster.privateDirectory()));

        assertThat(run.lines()).containsExactlyInAnyOrder("node0", "node1");
    }

    @Test
    void aRemoteExceptionIsReportedOnceWithItsHost() {
        Run run = Run.command(cluster.mpirun(List.of("-H", "node0,node1,node2"), Probe.class, "throw"));

        assertThat(run.status()).isEqualTo(1);
        assertThat(run.err()).startsWith("mpirun: rank 2 on node2 failed").containsOnlyOnce("Exception:");
        assertThat(run.lines()).hasSize(4).contains("last words");
    }

    @ParameterizedTest
    @CsvSource({
        "2, Probe wait, rank 1 on node2 failed: killed by signal 9",
        "0, BatchMode=yes -o ConnectTimeout=10 node2, host node2: the connection was lost",
        "2, Mpirun --agent, host node2: the connection was lost",
        "0, Mpirun -H, ''"
    })
    void killingAnyPartEndsTheWhole(int host, String victim, String message) {
        try (Run.Started job = new Run.Started(cluster.mpirun(List.of("-H", "node1,node2"), Probe.class, "wait"))) {
            List<Waiting> ranks = Probe.awaitRanks(job, 2);
            List<ProcessHandle> victims = cluster.processes(host, victim);
            assertThat(victims).hasSize(1);
            victims.getFirst().destroyForcibly();
            Run run = job.await(Run.DEADLINE);

            assertThat(run.status()).isNotZero();
            assertThat(run.err()).contains(message).hasLineCount(message.isEmpty() ? 0 : 1);
            awaitNothingLeft(ranks);
        }
    }

    @Test
    void aPartitionEndsTheJobOnBothSides() {
        List<String> options = List.of("-H", "node0,node1", "--mca", "host_timeout", "4");
        try (Run.Started job = new Run.Started(cluster.mpirun(options, Probe.class, "wait"))) {
            List<Waiting> ranks = Probe.awaitRanks(job, 2);
            cluster.shell(
                    1,
                    """
                    nft add table inet cut
                    nft add chain inet cut in '{ type filter hook input priority 0; policy drop; }'
                    nft add chain inet cut out '{ type filter hook output priority 0; policy drop; }'
                    """);
            try {
                Run run = job.await(Run.DEADLINE);

                assertThat(run.status()).isEqualTo(1);
                assertThat(run.err()).containsOnlyOnce("mpirun:").contains("node1", "host_timeout");
                awaitNothingLeft(ranks);
            } finally {
                cluster.shell(1, "nft delete table inet cut");
            }
        }
    }

    @Test
    void aRankThatIsStoppedForLongerThanTheHostTimeoutIsNotTakenForDead() {
        String script = "(sleep 5; kill -s CONT $$) & kill -s STOP $$; echo back";
        Run run =
                Run.command(
                        cluster.on(0, "bin/mpirun", "-H", "node1", "--mca", "host_timeout", "4", "sh", "-c", script));

        assertThat(run.succeeded().lines()).containsExactly("back");
    }

    @ParameterizedTest
    @CsvSource({
        "-H node1:1;nowhere.invalid, host nowhere.invalid, Could not resolve hostname",
        "-H node1:1;10.78.0.1, host 10.78.0.1, unreachable",
        "-H node1 --mca remote_home /no/casement, host node1, /no/casement/bin/mpirun",
        "-H node1 --wdir /no/directory, host node1, /no/directory does not exist"
    })
    void aHostThatCannotStartGetsOneMessage(String options, String host, String cause) {
        Run run = Run.command(cluster.on(0, "sh", "-c", "bin/mpirun " + options.replace(';', ',') + " sleep 1000"));

        assertThat(run.status()).isNotZero();
        assertThat(run.err()).startsWith("mpirun: " + host).containsOnlyOnce("mpirun: host").contains(cause);
    }

    @Test
    void aHostWithoutAJdkSaysSo() {
        String jdk = System.getProperty("java.home");
        cluster.shell(2, "mount -t tmpfs tmpfs '" + Path.of(jdk).getParent() + "'");
        try {
            Run run = Run.command(cluster.on(0, "bin/mpirun", "-H", "node2", "true"));

            assertThat(run.status()).isEqualTo(1);
            assertThat(run.err()).contains("cannot find JDK 25 or later on node2");
        } finally {
            cluster.shell(2, "umount '" + Path.of(jdk).getParent() + "'");
        }
    }

    private static void awaitNothingLeft(List<Waiting> ranks) {
        for (int i = 0; i < HOSTS; i++) {
            int host = i;
            Await.until(
                    "node" + host + " runs nothing of the job", () -> cluster.processes(host, "casement.").isEmpty());
            assertThat(cluster.shell(host, "ls -A /dev/shm").out()).isEmpty();
        }
        Await.until("the job's files are gone", () -> ranks.stream().noneMatch(rank -> Files.exists(rank.scratch())));
    }
}
