package casement.tests.install;

import static org.assertj.core.api.Assertions.assertThat;

import casement.tests.Run;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The archive, unpacked read-only in a path with a space, and called through links on the PATH. */
class ArchiveTest {
    @TempDir static Path directory;

    private static Path home;

    @BeforeAll
    static void install() throws IOException {
        Run.command("bin/mpirun", "--version").succeeded(); // builds the archive if Maven has not come that far
        home = Files.createDirectory(directory.resolve("my tools"));
        try (DirectoryStream<Path> archives =
                Files.newDirectoryStream(Run.ROOT.resolve("casement/target"), "*.tar.gz")) {
            String archive = archives.iterator().next().toString();
            Run.command("tar", "-xzf", archive, "--strip-components=1", "-C", home.toString()).succeeded();
        }
        Run.command("chmod", "-R", "a-w", home.toString()).succeeded();
        Path links = Files.createDirectory(directory.resolve("links"));
        for (String command : List.of("mpirun", "mpijava", "mpijavac")) {
            Files.createSymbolicLink(links.resolve(command), home.resolve("bin").resolve(command));
        }
        Files.writeString(
                directory.resolve("Show.java"),
                """
                void main(String[] arguments) {
                    mpi.MPI.Init(arguments);
                    IO.println(mpi.MPI.COMM_WORLD.getSize() + " " + String.join(" ", arguments));
                    IO.println("heap " + Runtime.getRuntime().maxMemory());
                    IO.println("cached " + (System.getProperty("java.vm.info").contains("sharing")
                            && java.lang.management.ManagementFactory.getRuntimeMXBean().getInputArguments().toString()
                                    .contains("-XX:AOTCache=")));
                    mpi.MPI.Finalize();
                }
                """);
        shell("mpijavac -d 'my classes' Show.java && echo \"-cp 'my classes'\" >options && mpirun -n 1 true");
    }

    /** The start-up caches notice a new build by these times, which Maven would fix at 1980. */
    @Test
    void theJarsCarryTheTimeOfTheirBuild() throws IOException {
        for (Path installed : List.of(home, Run.ROOT.resolve("casement/target/runtime"))) {
            assertThat(Files.getLastModifiedTime(installed.resolve("lib/mpi-core.jar")).toInstant())
                    .isAfter(Instant.parse("2025-01-01T00:00:00Z"));
        }
    }

    @Test
    void itRunsWordCount() throws IOException {
        Words.assertCounted(shell("mpirun -np 2 'my tools/examples/WordCount.java' " + Words.write(directory)));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            textBlock =
                    """
                    mpirun -np 2 java -cp 'my classes' Show -cp x                          | 2 -cp x
                    mpirun -np 2 java -Xmx64m --class-path='my classes' Show -jar          | 2 -jar
                    mpirun -np 2 java @options Show a                                      | 2 a
                    CLASSPATH='my classes' mpirun -np 2 java Show a                        | 2 a
                    cd 'my classes' && mpijava Show a                                      | 1 a
                    mpijava --add-modules java.sql -XX:+UseZGC -classpath 'my classes' Show a | 1 a
                    """)
    void javasOptionsKeepTheirMeaning(String command, String firstLine) {
        Run run = shell(command);

        assertThat(run.lines().getFirst()).isEqualTo(firstLine);
        assertThat(run.err()).isEmpty();
    }

    @Test
    void theStartUpCacheIsUsedOnlyWhileItMatchesTheJars() throws IOException {
        String show = "mpijava -cp 'my classes' Show";
        assertThat(shell(show).lines()).contains("cached true");

        Path jar = home.resolve("lib/mpi-core.jar");
        shell("touch -r '" + jar + "' time");
        Files.setLastModifiedTime(jar, FileTime.fromMillis(0));
        try {
            assertThat(shell(show).lines()).contains("cached false");
        } finally {
            shell("touch -r time '" + jar + "'");
        }
    }

    @Test
    void ranksThatFillTheCoresGetTheSerialCollectorUnlessTheyNameOne() {
        String crowded = "MPI_LOCALNRANKS=$(getconf _NPROCESSORS_ONLN) mpijava -Xlog:gc ";

        assertThat(shell(crowded + "-version").out()).contains("Using Serial");
        assertThat(shell(crowded + "-XX:+UseParallelGC -version").out()).contains("Using Parallel");
        assertThat(shell("echo -XX:+UseG1GC >collector && " + crowded + "@collector -version").out())
                .contains("Using G1");
    }

    @Test
    void ranksThatShareAHostGetSmallerHeaps() {
        assertThat(maxHeap(8)).isLessThan(maxHeap(1));
    }

    private static long maxHeap(int ranksOnHost) {
        Run run = shell("MPI_LOCALNRANKS=" + ranksOnHost + " mpijava -cp 'my classes' Show");
        return Long.parseLong(run.lines().get(1).substring("heap ".length()));
    }

    private static Run shell(String script) {
        ProcessBuilder shell = Run.process("sh", "-c", script).directory(directory.toFile());
        shell.environment().put("PATH", directory.resolve("links") + ":/usr/bin:/bin");
        shell.environment().put("JAVA_HOME", System.getProperty("java.home"));
        shell.environment().put("XDG_CACHE_HOME", directory.resolve("my cache").toString());
        shell.environment().remove("CASEMENT_STARTUP_CACHE");
        return Run.command(shell).succeeded();
    }
}
