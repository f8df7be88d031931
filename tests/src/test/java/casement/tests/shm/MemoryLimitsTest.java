package casement.tests.shm;

import static org.assertj.core.api.Assertions.assertThat;

import casement.tests.Needs;
import casement.tests.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whole processes under the conditions that containers and batch systems impose. */
@EnabledOnOs(OS.LINUX)
class MemoryLimitsTest {
    private static final List<String> JAVA =
            List.of(Run.JAVA, Run.BRIEF_JIT, "--enable-native-access=ALL-UNNAMED", "-cp", Run.CLASS_PATH);
    private static final String AGRONA_OPTION = "--add-opens=java.base/jdk.internal.misc=ALL-UNNAMED";
    private static final String SMALL_DEV_SHM = "mount -t tmpfs -o size=64m none /dev/shm";

    @TempDir Path directory;

    @Test
    void plainJavaIsSilentAndLoadsNoForeignCallRingOrNetty() throws IOException {
        Path log = directory.resolve("classes");
        Run run =
                Run.command(
                                Run.JAVA,
                                "-Xlog:class+load:file=" + log,
                                "-cp",
                                Run.CLASS_PATH,
                                Programs.Allocate.class.getName(),
                                "1",
                                "100000000")
                        .succeeded();
        assertThat(run.err()).isEmpty();
        assertThat(run.out()).contains("allocated 1", "refused: ");
        assertThat(Files.readString(log))
                .contains("casement.memory.PrivateMemory")
                .doesNotContain("casement.os.Libc", "UnsafeBuffer", "io.netty");
    }

    @Test
    void freedAndDroppedMemoryGoesBack() {
        List<Long> mib =
                Run.command(java(Programs.Reclaim.class.getName())).succeeded().lines().stream()
                        .map(Long::valueOf)
                        .toList();
        assertThat(mib.get(0)).as("the peak, of 16,000 MiB allocated").isLessThan(2048);
        assertThat(mib.get(1) - mib.get(2)).as("given back by a free of 400").isGreaterThan(350);
    }

    @Test
    void theDefaultBackEndIgnoresASmallDevShmAndNeedsFewDescriptors() {
        Run run = allocateAfter(SMALL_DEV_SHM + " && ulimit -n 256", "auto", "100");
        assertThat(run.lines()).containsExactly("allocated 100", "allocated 100");
    }

    @Test
    void aFullFileSystemIsAnErrorWithAmountsAndTheJobGoesOn() {
        Run run = allocateAfter(SMALL_DEV_SHM, "file", "100", "10");
        assertThat(run.lines()).filteredOn("allocated 10"::equals).hasSize(2);
        assertThat(run.lines())
                .filteredOn(line -> line.startsWith("refused: "))
                .hasSize(2)
                .allSatisfy(line -> assertThat(line).contains("104857600 bytes", "/dev/shm/", "bytes left"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"memfd", "file"})
    void aKilledJobLeavesNoFile(String backend) throws InterruptedException {
        List<String> arguments = new ArrayList<>(List.of("-np", "2", "--mca", "shmem", backend));
        arguments.addAll(List.of("--mca", "shmem_directory", directory.toString()));
        arguments.addAll(List.of(java(AGRONA_OPTION, Programs.Linger.class.getName(), "init")));
        try (Run.Started job = new Run.Started(Run.mpirunProcess(arguments.toArray(String[]::new)))) {
            killRanks(job, 2);
        }
        assertThat(directory).isEmptyDirectory();
    }

    @Test
    void theFileOfARankKilledBeforeInitIsRemovedByTheNextOne() throws InterruptedException {
        String file = "-Dcasement.shmem=file";
        String here = "-Dcasement.shmem_directory=" + directory;
        try (Run.Started rank = new Run.Started(Run.process(java(file, here, Programs.Linger.class.getName())))) {
            killRanks(rank, 1);
        }
        assertThat(directory).isNotEmptyDirectory();
        Run.command(java(file, here, Programs.Allocate.class.getName())).succeeded();
        assertThat(directory).isEmptyDirectory();
    }

    /** The third rank has its own {@code /proc}, like a container with the same host name and {@code /dev/shm}. */
    @ParameterizedTest
    @ValueSource(strings = {"memfd", "file"})
    void ranksShareMemoryOnlyWhereTheyReallyCan(String backend) {
        Needs.namespaces();
        List<String> rank = List.of(java(AGRONA_OPTION, Programs.Neighbours.class.getName()));
        List<String> arguments = new ArrayList<>(List.of("--mca", "shmem", backend, "-np", "2"));
        arguments.addAll(rank);
        arguments.addAll(List.of(":", "-np", "1", "unshare", "--pid", "--kill-child", "--mount-proc"));
        arguments.addAll(rank);
        assertThat(Run.mpirun(arguments.toArray(String[]::new)).succeeded().lines())
                .containsExactlyInAnyOrderElementsOf(
                        backend.equals("file")
                                ? List.of(
                                        "0 shares [0, 1, 2] sum 3",
                                        "1 shares [0, 1, 2] sum 3",
                                        "2 shares [0, 1, 2] sum 3")
                                : List.of("0 shares [0, 1] sum 3", "1 shares [0, 1] sum 3", "2 shares [2] sum 3"));
    }

    @Test
    void aRankWithoutAgronasOptionIsToldWhatToAdd() {
        List<String> arguments = new ArrayList<>(List.of("-np", "2", "env"));
        arguments.addAll(List.of(java(Programs.Neighbours.class.getName())));
        Run run = Run.mpirun(arguments.toArray(String[]::new));
        assertThat(run.status()).isNotZero();
        assertThat(run.err()).contains(AGRONA_OPTION).doesNotContain("IllegalAccessError");
    }

    private static String[] java(String... arguments) {
        List<String> command = new ArrayList<>(JAVA);
        command.addAll(List.of(arguments));
        return command.toArray(String[]::new);
    }

    /** Runs {@link Programs.Allocate} on two ranks, in a mount namespace that a shell command has prepared. */
    private static Run allocateAfter(String setUp, String backend, String... mib) {
        Needs.namespaces();
        List<String> all = new ArrayList<>(List.of("-np", "2", "--mca", "shmem", backend));
        all.addAll(List.of(java(AGRONA_OPTION, Programs.Allocate.class.getName())));
        all.addAll(List.of(mib));
        ProcessBuilder mpirun = Run.mpirunProcess(all.toArray(String[]::new));
        List<String> command =
                new ArrayList<>(List.of("unshare", "--mount", "sh", "-c", setUp + " && exec \"$@\"", "sh"));
        command.addAll(mpirun.command());
        return Run.command(mpirun.command(command)).succeeded();
    }

    private static void killRanks(Run.Started job, int ranks) throws InterruptedException {
        long deadline = System.nanoTime() + Run.DEADLINE.toNanos();
        while (job.out().chars().filter(c -> c == '\n').count() < ranks) {
            assertThat(job.process().isAlive() && System.nanoTime() - deadline < 0).as(job::err).isTrue();
            Thread.sleep(20);
        }
        job.out()
                .lines()
                .forEach(pid -> ProcessHandle.of(Long.parseLong(pid)).ifPresent(ProcessHandle::destroyForcibly));
        assertThat(job.await(Run.DEADLINE).status()).isNotZero();
    }
}
