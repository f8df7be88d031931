package casement.tests.cluster;

import casement.tests.Await;
import casement.tests.Needs;
import casement.tests.Run;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Hosts for tests: {@code node0}, {@code node1}, ..., each with its own network, host name, processes and {@code
 * /dev/shm}, joined by a bridge, and each running sshd with throw-away keys. They share the rest of the file system.
 *
 * <p>Host {@code i} has the interface {@code eth0}, with the addresses {@code 10.77.0.(i+1)} and {@code fd77::(i+1)}.
 * Nothing is added to the machine's own network. A host and all its processes end when the pipe to its first process
 * closes, so even a killed test leaves nothing running.
 */
public final class Cluster implements AutoCloseable {
    private final Path directory;
    private final List<Process> keepers = new ArrayList<>();

    /** The bridge's, and then each host's. */
    private final List<Long> firstProcesses = new ArrayList<>();

    private Cluster(Path directory) {
        this.directory = directory;
    }

    /**
     * Starts the hosts, or skips the test with the reason.
     *
     * @param directory an empty directory for keys and configuration, which outlives the cluster
     * @param programs what the test needs besides ssh and iproute2
     */
    public static Cluster start(int hosts, Path directory, String... programs) throws IOException {
        Needs.programs("nsenter", "ip", "ssh", "ssh-keygen", "sshd");
        Needs.programs(programs);
        Needs.namespaces();
        Cluster cluster = new Cluster(directory);
        try {
            cluster.build(hosts);
            return cluster;
        } catch (IOException | RuntimeException | AssertionError e) {
            cluster.close();
            throw e;
        }
    }

    public static String name(int host) {
        return "node" + host;
    }

    public static String address(int host) {
        return "10.77.0." + (host + 1);
    }

    /** A directory that every host has, but whose contents no other host sees. */
    public Path privateDirectory() {
        return directory.resolve("private");
    }

    /** Prepares a command on a host, to run at the top of the checkout. */
    public ProcessBuilder on(int host, String... command) {
        return enter(firstProcesses.get(host + 1), command);
    }

    /** Runs a shell script on a host, such as calls of {@code tc} or {@code nft}, and fails the test if it fails. */
    public Run shell(int host, String script) {
        return Run.command(on(host, "sh", "-ec", script)).succeeded();
    }

    /** Prepares {@code bin/mpirun} on host 0, with these options, for a test class's {@code main}. */
    public ProcessBuilder mpirun(List<String> options, Class<?> main, String... arguments) {
        ProcessBuilder mpirun = on(0, "bin/mpirun");
        mpirun.command().addAll(options);
        mpirun.command().addAll(List.of("java", "-cp", Run.CLASS_PATH, main.getName()));
        mpirun.command().addAll(List.of(arguments));
        return mpirun;
    }

    /** Returns the live processes of a host whose command lines contain {@code text}. */
    public List<ProcessHandle> processes(int host, String text) {
        String namespace = pidNamespace(firstProcesses.get(host + 1));
        return ProcessHandle.allProcesses()
                .filter(process -> pidNamespace(process.pid()).equals(namespace))
                .filter(process -> commandLine(process.pid()).contains(text))
                .toList();
    }

    @Override
    public void close() throws IOException {
        for (Process keeper : keepers) {
            keeper.getOutputStream().close();
        }
        keepers.forEach(keeper -> Await.until("a host has ended", () -> !keeper.isAlive()));
    }

    private void build(int hosts) throws IOException {
        writeConfiguration(hosts);
        long bridge = newNamespaces();
        Run.command(enter(bridge, "sh", "-ec", "ip link add name lan type bridge; ip link set lan up")).succeeded();
        for (int host = 0; host < hosts; host++) {
            long first = newNamespaces();
            String plugIn =
                    "ip link add name port%1$d type veth peer name eth0 netns %2$d; ip link set port%1$d master lan up"
                            .formatted(host, first);
            Run.command("nsenter", "--target=" + bridge, "--net", "env", "PATH=" + Needs.PATH, "sh", "-ec", plugIn)
                    .succeeded();
            Run.command(
                            on(
                                    host,
                                    "sh",
                                    "-ec",
                                    """
                                    cd "$0"
                                    echo "$1" >/proc/sys/kernel/hostname
                                    ip link set lo up
                                    ip address add "$2/24" dev eth0
                                    ip address add "$3/64" dev eth0 nodad
                                    ip link set eth0 up
                                    for private in /dev/shm /run private; do mount -t tmpfs tmpfs $private; done
                                    if [ -d ~root/.ssh ]; then mount -t tmpfs tmpfs ~root/.ssh; fi
                                    cp hosts /run/hosts
                                    mount --bind /run/hosts /etc/hosts
                                    mount --bind ssh_config /etc/ssh/ssh_config
                                    mkdir /run/sshd
                                    "$(command -v sshd)" -f "$0/sshd_config"
                                    until [ -s /run/sshd.pid ]; do sleep 0.01; done
                                    """,
                                    directory.toString(),
                                    name(host),
                                    address(host),
                                    "fd77::" + (host + 1)))
                    .succeeded();
        }
    }

    private void writeConfiguration(int hosts) throws IOException {
        Files.createDirectory(privateDirectory());
        Path key = directory.resolve("key");
        Run.command("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key.toString()).succeeded();
        StringBuilder names = new StringBuilder("127.0.0.1 localhost\n");
        for (int host = 0; host < hosts; host++) {
            names.append(address(host)).append(' ').append(name(host)).append('\n');
        }
        Files.writeString(directory.resolve("hosts"), names);
        Files.writeString(directory.resolve("known_hosts"), "* " + Files.readString(directory.resolve("key.pub")));
        Files.writeString(
                directory.resolve("ssh_config"),
                """
                IdentityFile "%1$s/key"
                IdentitiesOnly yes
                IdentityAgent none
                UserKnownHostsFile "%1$s/known_hosts"
                KexAlgorithms curve25519-sha256
                """
                        .formatted(directory));
        // A home of its own keeps the machine's login scripts out of the tests.
        Files.writeString(
                directory.resolve("sshd_config"),
                """
                HostKey "%1$s/key"
                AuthorizedKeysFile "%1$s/key.pub"
                PasswordAuthentication no
                StrictModes no
                PidFile /run/sshd.pid
                SetEnv "HOME=%1$s"
                """
                        .formatted(directory));
    }

    /** Returns the id of the first process in a new set of namespaces. */
    private long newNamespaces() throws IOException {
        // The shell stays as the first process, because it reaps orphans while it waits.
        Process keeper =
                new ProcessBuilder(
                                "unshare",
                                "--net",
                                "--uts",
                                "--mount",
                                "--pid",
                                "--fork",
                                "--mount-proc",
                                "sh",
                                "-c",
                                "echo; cat; exit")
                        .redirectError(Redirect.INHERIT)
                        .start();
        keepers.add(keeper);
        if (keeper.getInputStream().read() < 0) {
            throw new IOException("unshare failed");
        }
        firstProcesses.add(keeper.children().findFirst().orElseThrow().pid());
        return firstProcesses.getLast();
    }

    private static ProcessBuilder enter(long process, String... command) {
        ProcessBuilder builder =
                Run.process(
                        "nsenter",
                        "--target=" + process,
                        "--net",
                        "--uts",
                        "--mount",
                        "--pid",
                        "env",
                        "--chdir=" + Run.ROOT);
        builder.command().addAll(List.of(command));
        builder.environment().put("PATH", Needs.PATH);
        return builder;
    }

    private static String pidNamespace(long process) {
        try {
            return Files.readSymbolicLink(Path.of("/proc/" + process + "/ns/pid")).toString();
        } catch (IOException exited) {
            return "";
        }
    }

    private static String commandLine(long process) {
        try {
            return Files.readString(Path.of("/proc/" + process + "/cmdline")).replace('\0', ' ');
        } catch (IOException exited) {
            return "";
        }
    }
}
