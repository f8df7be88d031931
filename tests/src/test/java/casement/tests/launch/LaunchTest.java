package casement.tests.launch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import casement.pmi.Host;
import casement.tests.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What ranks on one machine are given, and what becomes of their output. */
class LaunchTest {
    @TempDir Path directory;

    @Test
    void simulatedNodesHoldConsecutiveRanks() {
        Run run = Run.mpirun(List.of("-np", "4", "--simulate-nodes", "2"), Probe.class, "none").succeeded();

        assertThat(run.lines())
                .map(line -> line.substring(0, line.lastIndexOf(' ')))
                .containsExactlyInAnyOrder("0/4 node 0", "1/4 node 0", "2/4 node 1", "3/4 node 1");
        assertThat(run.err()).isEmpty();
    }

    @Test
    void linesWrittenInPiecesStayWhole() {
        String script = "for i in 1 2 3; do printf \"$PMI_RANK\"; sleep 0.1; echo \"-$PMI_RANK\"; done; printf end";
        Run run = Run.mpirun("-np", "2", "--tag-output", "sh", "-c", script).succeeded();

        assertThat(run.lines())
                .containsExactlyInAnyOrder(
                        "[0] 0-0", "[0] 0-0", "[0] 0-0", "[0] end", "[1] 1-1", "[1] 1-1", "[1] 1-1", "[1] end");
    }

    @Test
    void noOutputIsLostToASlowReader() {
        ProcessBuilder pipeline = Run.mpirunProcess("-np", "2", "sh", "-c", "yes 0123456789 | head -n 10000");
        pipeline.command().addAll(0, List.of("sh", "-c", "\"$@\" | (sleep 2; cat)", "sh"));

        assertThat(Run.command(pipeline).lines()).hasSize(20_000).containsOnly("0123456789");
    }

    @Test
    void onlyRankZeroReadsTheInput() throws IOException {
        Path input = Files.writeString(directory.resolve("input"), "one\ntwo\n");
        Run run = Run.command(Run.mpirunProcess("-np", "3", "-l", "cat").redirectInput(input.toFile()));

        assertThat(run.succeeded().lines()).containsExactly("[0] one", "[0] two");
    }

    @Test
    void eachProgramGetsItsOwnVariablesAndTheJobs() {
        String show = "echo $PMI_RANK $ALL $OWN $CASEMENT_MAX_TEAMS";
        Run run =
                Run.mpirun(
                        "--oversubscribe",
                        "--allow-run-as-root",
                        "--mca",
                        "max_teams",
                        "7",
                        "--mca",
                        "btl",
                        "self",
                        "-x",
                        "ALL=a",
                        "-n",
                        "1",
                        "sh",
                        "-c",
                        show,
                        ":",
                        "-n",
                        "2",
                        "-x",
                        "OWN=b",
                        "sh",
                        "-c",
                        show);

        assertThat(run.succeeded().lines()).containsExactlyInAnyOrder("0 a 7", "1 a b 7", "2 a b 7");
        assertThat(run.err()).hasLineCount(1).contains("ignoring --mca btl");
    }

    @Test
    void aSourceProgramMayHaveAPackageAndNeighbours() throws IOException {
        Path sources = Files.createDirectories(directory.resolve("my code/demo"));
        Files.writeString(sources.resolve("Helper.java"), "package demo; class Helper { static String x = \"hi \"; }");
        Path main =
                Files.writeString(
                        sources.resolve("Main.java"),
                        """
                        package demo;
                        class First {}
                        public class Main {
                            public static void main(String[] args) { System.out.println(Helper.x + args[0] + args[1]); }
                        }
                        """);

        assertThat(Run.mpirun("-np", "2", main.toString(), "-np", "@x").succeeded().lines())
                .containsExactly("hi -np@x", "hi -np@x");
    }

    @Test
    void boundRanksGetSeparateCores() throws IOException {
        Path siblings = Path.of("/sys/devices/system/cpu/cpu0/topology/thread_siblings_list");
        assumeTrue(Files.exists(siblings), "binding needs Linux");
        int threadsPerCore = Host.processorList(Files.readString(siblings)).cardinality();
        assumeTrue(Runtime.getRuntime().availableProcessors() > threadsPerCore, "this test needs two cores");

        Run run = Run.mpirun("-np", "2", "--bind-to", "core", "grep", "Cpus_allowed_list", "/proc/self/status");

        assertThat(run.succeeded().lines()).hasSize(2).doesNotHaveDuplicates();
    }
}
