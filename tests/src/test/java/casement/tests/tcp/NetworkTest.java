package casement.tests.tcp;

import static org.assertj.core.api.Assertions.assertThat;

import casement.tests.Await;
import casement.tests.Run;
import casement.tests.cluster.Cluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Awkward and failing networks between two hosts. The result is right, or the job ends with one clear message. */
class NetworkTest {
    /** Known ports let a fault hit the ranks' connections and spare the launcher's. */
    private static final String PORTS = "7000-7009";

    private static final int TIMEOUT_SECONDS = 3;

    @TempDir static Path shared;

    private static Cluster cluster;

    @BeforeAll
    static void startCluster() throws IOException {
        cluster = Cluster.start(2, shared, "nft", "tc", "ss", "mpiexec.hydra");
    }

    @AfterAll
    static void stopCluster() throws IOException {
        if (cluster != null) {
            cluster.close();
        }
    }

    @AfterEach
    void mendNetwork() throws IOException {
        Files.deleteIfExists(stopFile());
        cluster.shell(1, "nft flush ruleset; tc qdisc replace dev eth0 root pfifo");
    }

    @Test
    void settingsChooseIpv6AndThePorts() throws IOException {
        try (Run.Started job = startTraffic(mpirun("node0,node1", "tcp_if_include", "fd77::/64"))) {
            assertThat(rankSockets(1, "listening")).singleElement().asString().contains("[fd77::2]:7000");
            Await.until("a link and its sentinel are open", () -> rankSockets(1, "established").size() >= 2);
            assertThat(rankSockets(1, "established")).allMatch(line -> line.contains("[fd77::1]:"));
            assertCorrect(job);
        }
    }

    @Test
    void misleadingAddressesAndNamesDoNoHarm() throws IOException {
        for (int host = 0; host < 2; host++) {
            // Every host has the same bridge, with a rank at the same port, and a second network that leads nowhere.
            cluster.shell(
                    host,
                    """
                    ip link add name docker0 type bridge
                    ip address add 172.17.0.1/16 dev docker0
                    ip link add name dead0 type veth peer name dead1
                    ip address add 10.88.0.%d/24 dev dead0
                    ip link set dead1 master docker0
                    for device in docker0 dead0 dead1; do ip link set $device up; done
                    sed "s/.* $(hostname)\\$/127.0.1.1 $(hostname)/" /etc/hosts >/run/hosts.new
                    cat /run/hosts.new >/etc/hosts
                    """
                            .formatted(host + 1));
        }
        try (Run.Started job = startTraffic(mpirun("node0:2,node1:2", "tcp_if_include", "docker0,dead0,eth0"))) {
            assertThat(rankSockets(1, "listening")).anyMatch(line -> line.contains("172.17.0.1:7000"));
            assertCorrect(job);
        } finally {
            for (int host = 0; host < 2; host++) {
                cluster.shell(host, "ip link delete docker0; ip link delete dead0");
            }
        }
    }

    @Test
    void delayAndLossChangeNoByte() throws IOException {
        try (Run.Started job = startTraffic(mpirun("node0,node1", "host_timeout", "30"))) {
            cluster.shell(1, "tc qdisc replace dev eth0 root tbf rate 100mbit burst 64k latency 50ms");
            applyToRankPackets("numgen inc mod 40 0 counter drop");
            assertCorrect(job);
        }
        assertThat(cluster.shell(1, "nft list ruleset").out()).containsPattern("counter packets [1-9]");
        assertThat(cluster.shell(1, "tc -s qdisc show dev eth0").out()).containsPattern("overlimits [1-9]");
    }

    @Test
    void aReceiverThatIsStoppedBeyondTheTimeoutIsNotTakenForDead() throws IOException, InterruptedException {
        try (Run.Started job = startTraffic(mpirun("node0,node1"))) {
            signalRank(1, "STOP");
            Thread.sleep(Duration.ofSeconds(TIMEOUT_SECONDS + 2));
            signalRank(1, "CONT");
            assertCorrect(job);
        }
    }

    @Test
    void aResetInMidFrameEndsTheJob() {
        try (Run.Started job = startTraffic(mpirun("node0,node1"))) {
            applyToRankPackets("meta length gt 1400 reject with tcp reset");
            assertFails(job, "mpirun:", "lost the connection to rank", "reset");
        }
    }

    @Test
    void aHostThatIsCutOffEndsTheJobUnderHydra() {
        ProcessBuilder hydra = cluster.on(0, "mpiexec.hydra", "-np", "2", "-hosts", "node0,node1", "bin/mpijava");
        hydra.command().addAll(List.of("-cp", Run.CLASS_PATH, Traffic.class.getName(), stopFile().toString()));
        hydra.environment().put("CASEMENT_TCP_PORT_RANGE", PORTS);
        hydra.environment().put("CASEMENT_HOST_TIMEOUT", Integer.toString(TIMEOUT_SECONDS));
        try (Run.Started job = startTraffic(hydra)) {
            cluster.shell(
                    1,
                    """
                    nft add table inet cut
                    nft add chain inet cut in '{ type filter hook input priority 0; policy drop; }'
                    nft add chain inet cut out '{ type filter hook output priority 0; policy drop; }'
                    """);
            assertFails(job, "casement:", "lost the connection to rank", "timed out");
        }
    }

    @Test
    @Tag("long")
    void aFirewallGetsOneMessageThatNamesEachAddress() {
        applyToRankPackets("drop");
        try (Run.Started job = new Run.Started(mpirun("node0,node1"))) {
            assertFails(job, "mpirun:", "cannot connect to rank", "10.77.0.", "fd77:", "no answer");
        }
    }

    @Test
    void aKilledRankIsReportedAndItsBrokenConnectionsAreNot() {
        try (Run.Started job = startTraffic(mpirun("node0:2,node1"))) {
            signalRank(1, "KILL");
            Run run = job.await(Run.DEADLINE);

            assertThat(run.status()).isNotZero();
            assertThat(run.err()).containsOnlyOnce("mpirun:").contains("rank 2 on node1").doesNotContain("connection");
        }
    }

    /** The settings are names and values in turn. */
    private static ProcessBuilder mpirun(String hosts, String... settings) {
        List<String> options = new ArrayList<>(List.of("-H", hosts, "--mca", "tcp_port_range", PORTS));
        options.addAll(List.of("--mca", "host_timeout", Integer.toString(TIMEOUT_SECONDS)));
        for (int i = 0; i < settings.length; i += 2) {
            options.addAll(List.of("--mca", settings[i], settings[i + 1]));
        }
        return cluster.mpirun(options, Traffic.class, stopFile().toString());
    }

    private static Run.Started startTraffic(ProcessBuilder command) {
        Run.Started job = new Run.Started(command);
        Await.until("traffic flows", () -> job.out().contains(Traffic.RUNNING) || !job.process().isAlive());
        assertThat(job.err()).isEmpty();
        return job;
    }

    /** Makes host 1 treat the packets that it gets from other ranks by an nftables statement. */
    private static void applyToRankPackets(String statement) {
        cluster.shell(
                1,
                """
                nft -f - <<END
                table inet faults {
                    chain in {
                        type filter hook input priority 0
                        tcp dport %1$s %2$s
                        tcp sport %1$s %2$s
                    }
                }
                END
                """
                        .formatted(PORTS, statement));
    }

    private static List<String> rankSockets(int host, String state) {
        return cluster.shell(host, "ss -Htn state " + state + " '( not sport = :22 )'").lines();
    }

    private static void signalRank(int host, String signal) {
        List<ProcessHandle> ranks = cluster.processes(host, Traffic.class.getName());
        assertThat(ranks).hasSize(1);
        Run.command("sh", "-c", "kill -s " + signal + " " + ranks.getFirst().pid()).succeeded();
    }

    private static void assertCorrect(Run.Started job) throws IOException {
        Files.createFile(stopFile());
        Run run = job.await(Run.DEADLINE).succeeded();
        assertThat(run.lines()).containsExactly(Traffic.RUNNING, Traffic.CORRECT);
        assertThat(run.err()).isEmpty();
    }

    private static void assertFails(Run.Started job, String reporter, String... phrases) {
        Run run = job.await(Run.DEADLINE);
        assertThat(run.status()).isOne();
        assertThat(run.err()).containsOnlyOnce(reporter).contains(phrases).doesNotContain(Traffic.WRONG);
    }

    private static Path stopFile() {
        return shared.resolve("stop");
    }
}
