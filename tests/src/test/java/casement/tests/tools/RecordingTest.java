package casement.tests.tools;

import static org.assertj.core.api.Assertions.assertThat;

import casement.tests.Run;
import casement.tests.tools.Trace.Span;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code mpirun --profile} and {@code --trace}. */
class RecordingTest {
    @TempDir static Path directory;

    private static Run run;
    private static Trace trace;

    @BeforeAll
    static void recordTheWorkload() throws IOException {
        run = record("whole").succeeded();
        trace = Trace.read(directory.resolve("whole"));
    }

    private static Run record(String workload) {
        String file = directory.resolve(workload).toString();
        return Run.mpirun(
                "-np",
                "2",
                "--profile",
                "--trace",
                file,
                "java",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                Run.CLASS_PATH,
                Workloads.class.getName(),
                workload);
    }

    /** The lines of the summary's section with this heading, with a bar between cells. */
    private static List<String> section(Run run, String heading) {
        return run.err()
                .lines()
                .dropWhile(line -> !line.startsWith(heading))
                .skip(2)
                .takeWhile(line -> line.startsWith(" "))
                .map(line -> line.strip().replaceAll(" {2,}", "|"))
                .toList();
    }

    @Test
    void theProfileSumsCallsAndBytesByWindow() {
        List<String> withoutTimes =
                section(run, "Calls").stream().map(row -> row.replaceFirst("(\\|[^|]+){3}$", "")).toList();

        assertThat(run.err()).startsWith("mpirun: profile of 2 ranks");
        assertThat(withoutTimes)
                .contains(
                        "MPI.InitThread|2|-",
                        "MPI.Finalize|2|-",
                        "Win.allocate|halo|2|-",
                        "Win.put|halo|4|256 B",
                        "Win.get|halo|2|32 B",
                        "Win.accumulate|halo|2|48 B",
                        "Win.fetchAndAddInt|halo|2|8 B",
                        "Win.putLong|halo|40000|312.5 KiB",
                        "Win.close|halo|2|-",
                        "Comm.sendInit|2|-",
                        "Prequest.start|2|80 B",
                        "Comm.iSend|4|128 B",
                        "Comm.recv|4|96 B",
                        "Comm.allToAll|2|96 B",
                        "Comm.allGatherv|2|12 B",
                        "Comm.scatter|2|32 B",
                        "Comm.reduceScatter|2|24 B",
                        "Comm.neighborAllToAll|2|32 B")
                .noneMatch(row -> row.startsWith("Win.unlockAll"));
        assertThat(section(run, "Time spent waiting")).hasSize(2).allMatch(row -> row.matches("[01]\\|.*\\|\\d+%"));
    }

    @Test
    void trafficIsBetweenWorldRanks() {
        assertThat(section(run, "Who talks to whom"))
                .containsExactly("0|0|1|4 B", "0|1|20006|156.5 KiB", "1|0|20006|156.5 KiB", "1|1|1|4 B");
    }

    @Test
    void leaksAreListedWithTheirLines() throws IOException {
        List<String> source =
                Files.readAllLines(Run.ROOT.resolve("tests/src/test/java/casement/tests/tools/Workloads.java"));
        List<String> expected = new ArrayList<>();
        for (int line = 1; line <= source.size(); line++) {
            String[] parts = source.get(line - 1).split("// leaks ");
            if (parts.length == 2) {
                expected.add(parts[1] + "|Workloads.java:" + line + "|ranks 0-1|2");
            }
        }

        assertThat(section(run, "Never released")).hasSize(5).hasSameElementsAs(expected);
    }

    @Test
    void epochsHoldTheirOperations() {
        for (int rank = 0; rank < 2; rank++) {
            assertThat(callsInEach(rank, "fence epoch")).containsExactly(List.of("Win.put", "Win.put", "Win.fence"));
            assertThat(callsInEach(rank, "shared lock epoch"))
                    .containsExactly(
                            List.of("Win.lock", "Win.get", "Win.Epoch.close"),
                            List.of("Win.lock", "Win.fetchAndAddInt", "Win.unlock"));
            assertThat(callsInEach(rank, "access epoch"))
                    .containsExactly(List.of("Win.start", "Win.accumulate", "Win.complete"));
            assertThat(callsInEach(rank, "exposure epoch")).containsExactly(List.of("Win.post", "Win.waitFor"));
        }
        assertThat(trace.spans()).noneMatch(span -> span.args().has("unfinished"));
    }

    private static List<List<String>> callsInEach(int rank, String epoch) {
        return trace.named(rank, epoch).stream().map(Span::namesInside).toList();
    }

    /** Perfetto would give such a track the name of another, or none. */
    @Test
    void noTrackHasTheIdOfARankOrOfAnotherRanksTrack() {
        List<Integer> ids =
                trace.spans().stream()
                        .map(span -> List.of(span.rank(), span.track()))
                        .distinct()
                        .map(List::getLast)
                        .toList();

        assertThat(ids).isNotEmpty().doesNotHaveDuplicates().doesNotContain(0, 1);
    }

    @Test
    void anEpochThatThreadsShareIsDrawnForEach() {
        assertThat(callsInEach(0, "lockAll epoch"))
                .extracting(List::size)
                .containsExactlyInAnyOrder(Workloads.MANY_PUTS / 2, Workloads.MANY_PUTS / 2 + 2);
    }

    @Test
    void spansSayWhatTheirCallsDid() {
        assertThat(trace.named(0, "Win.get").getFirst().args())
                .hasToString("{\"window\":\"halo\",\"peer\":1,\"bytes\":16}");
        assertThat(trace.named(1, "Comm.recv").getFirst().args()).hasToString("{\"peer\":0,\"bytes\":40}");
        assertThat(trace.named(0, "Win.lock").getLast().args().get("error").asString()).contains("ERR_RANK");
        assertThat(trace.named(0, "exclusive lock epoch")).isEmpty();
    }

    @Test
    void aWindowsNameStaysText() {
        assertThat(trace.named(0, "Win.detach").getFirst().args().get("window").asString())
                .isEqualTo(Workloads.AWKWARD_NAME);
        assertThat(run.err()).contains("\\u000a\\u001b[2J é%s<b>").doesNotContain("\u001b");
    }

    @Test
    void pControlPausesBoth() {
        assertThat(trace.named(0, "Comm.isInter")).isEmpty();
        assertThat(run.err()).doesNotContain("Comm.isInter");
    }

    @Test
    void aRankThatDiesIsTracedUpToItsLastCall() throws IOException {
        Run failed = record("die");
        Trace cut = Trace.read(directory.resolve("die"));

        assertThat(failed.status()).isEqualTo(137);
        Span epoch = cut.named(1, "exclusive lock epoch").getFirst();
        assertThat(epoch.namesInside()).containsExactly("Win.lock", "Win.putLong");
        assertThat(epoch.args().has("unfinished")).isTrue();
        assertThat(cut.named(0, "Comm.sendRecv").getFirst().args()).hasToString("{\"peer\":1,\"unfinished\":true}");
        assertThat(failed.err()).containsPattern("left out: rank 1|no profile").doesNotContain("Never released");
    }

    @Test
    void aTraceThatCannotBeWrittenIsRefusedBeforeTheJobStarts() {
        String file = directory.resolve("no/such.json").toString();
        Run refused = Run.mpirun("-np", "1", "--trace", file, "echo", "started");

        assertThat(refused.status()).isNotZero();
        assertThat(refused.out()).isEmpty();
        assertThat(refused.err()).startsWith("mpirun: cannot write the trace to " + file);
    }

    @Test
    void aForgottenFileNameCostsNoProgram() throws IOException {
        Path program = Files.writeString(directory.resolve("Heat.java"), "precious");

        assertThat(Run.mpirun("--trace", program.toString(), "100").err()).contains("must be followed by the FILE");
        assertThat(program).hasContent("precious");
    }

    @Test
    void aFullDiskFailsTheJobOnlyAtItsEnd() {
        Run full = Run.mpirun("-np", "1", "--trace", "/dev/full", "echo", "ran");

        assertThat(full.status()).isEqualTo(1);
        assertThat(full.lines()).containsExactly("ran");
        assertThat(full.err()).contains("the trace /dev/full is incomplete: No space left on device");
    }
}
