package casement.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The benchmarks run as bench/README.md says. What they measure is not checked. */
class BenchTest {
    @Test
    void theSuiteReportsTheChosenCasesOnTheTerminalAndInAFile(@TempDir Path directory) throws IOException {
        List<String> cases =
                List.of(
                        "dynamic/put/8",
                        "buffer/get/mixed/3",
                        "form/put_signal/24",
                        "op/double_int/maxloc/4000",
                        "type/vector/sum/library/24",
                        "regions/1/changing/8",
                        "collective/alltoallw/8",
                        "threads/2/fetch_add/8");
        Path csv = directory.resolve("results.csv");
        String filter = "cases=^(" + String.join("|", cases) + ")$";

        Run run = Run.mpirun("-np", "2", "bench/Bench.java", "quick", "threads=2", filter, "csv=" + csv).succeeded();

        assertThat(run.lines().stream().skip(1).map(row -> row.split(" ", 2)[0])).containsExactlyElementsOf(cases);
        assertThat(Files.readAllLines(csv).stream().skip(1).map(row -> row.split(",", 2)[0]))
                .containsExactlyElementsOf(cases);
    }
}
