package casement.tests.install;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import casement.tests.Run;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A user's way in: clone the last commit, install it, and depend on it from a project of one's own. */
class SeparateProjectTest {
    private static final Duration BUILD_DEADLINE = Duration.ofMinutes(5);
    private static final String USUAL_REPOSITORY =
            System.getProperty("localRepository", System.getProperty("user.home") + "/.m2/repository");

    @TempDir Path directory;

    @Test
    void aProjectThatDependsOnCasementRunsPlainAndShadedAndTestsWithJUnit5() throws IOException {
        assumeTrue(Files.exists(Run.ROOT.resolve(".git")), "this test needs a git checkout");
        Path clone = directory.resolve("clone");
        Run.command("git", "clone", "--quiet", "--depth=1", "file://" + Run.ROOT, clone.toString()).succeeded();
        maven(clone, "-Dquick", "-Dmaven.test.skip", "-pl", "mpi-junit", "-am", "install");
        String mpirun = clone.resolve("bin/mpirun").toString();
        String version = Run.command(mpirun, "--version").succeeded().out().split(" ")[2];

        Path project = directory.resolve("project");
        Path sources = Files.createDirectories(project.resolve("src/main/java"));
        Files.copy(clone.resolve("examples/WordCount.java"), sources.resolve("WordCount.java"));
        copyPom("user-pom.xml", project);
        maven(project, "-Dcasement.version=" + version, "package");

        String words = Words.write(directory);
        String shaded = project.resolve("target/words-1.jar").toString();
        String classes = project.resolve("target/classes").toString();
        Words.assertCounted(uncached(mpirun, "-np", "2", "java", "-cp", classes, "WordCount", words));
        Words.assertCounted(uncached(mpirun, "-np", "3", "--simulate-nodes", "2", "java", "-jar", shaded, words));
        Words.assertCounted(Run.command(Run.JAVA, "-jar", shaded, words));
        assertJUnit5RunsOnRanks(version);
        assertThat(Run.command("git", "-C", clone.toString(), "status", "--porcelain").out()).isEmpty();
    }

    private void assertJUnit5RunsOnRanks(String version) throws IOException {
        Path project = directory.resolve("junit5");
        Files.writeString(
                Files.createDirectories(project.resolve("src/test/java")).resolve("RanksTest.java"),
                """
                import java.nio.file.*;

                class RanksTest {
                    @mpi.junit.MpiTest(ranks = 2)
                    void eachRankRecordsItsJUnit() throws Exception {
                        String junit = org.junit.jupiter.api.Test.class.getPackage().getImplementationVersion();
                        Files.writeString(Path.of("rank" + mpi.MPI.COMM_WORLD.getRank()), junit);
                    }
                }
                """);
        copyPom("junit5-pom.xml", project);
        maven(project, "-Dcasement.version=" + version, "test");
        assertThat(project.resolve("rank0")).content().startsWith("5.");
        assertThat(project.resolve("rank1")).content().startsWith("5.");
    }

    private void copyPom(String name, Path project) throws IOException {
        try (InputStream pom = getClass().getResourceAsStream(name)) {
            Files.copy(pom, project.resolve("pom.xml"));
        }
    }

    private static Run uncached(String... command) {
        ProcessBuilder process = Run.process(command);
        process.environment().put("CASEMENT_STARTUP_CACHE", "0");
        return Run.command(process);
    }

    /** Reads what Maven has downloaded already, and keeps what the test installs out of the user's repository. */
    private void maven(Path project, String... arguments) {
        ProcessBuilder maven =
                Run.process(
                        "mvn",
                        "--batch-mode",
                        "--quiet",
                        "-Dmaven.repo.local=" + directory.resolve("repository"),
                        "-Dmaven.repo.local.tail=" + USUAL_REPOSITORY);
        maven.command().addAll(List.of(arguments));
        maven.environment().put("JAVA_HOME", System.getProperty("java.home"));
        Run.command(maven.directory(project.toFile()), BUILD_DEADLINE).succeeded();
    }
}
