package casement.tests.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import casement.tests.Run;
import casement.tests.launch.Probe;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Jobs that MPICH's launcher starts. */
class HydraTest {
    @TempDir static Path shared;

    private static Cluster cluster;

    @BeforeAll
    static void startCluster() throws IOException {
        cluster = Cluster.start(2, shared, "mpiexec.hydra");
    }

    @AfterAll
    static void stopCluster() throws IOException {
        if (cluster != null) {
            cluster.close();
        }
    }

    @Test
    void ranksOnTwoHostsFormOneJob() {
        Run run = hydra("-np 3 -hosts node0,node1", "none").succeeded();

        assertThat(run.lines()).containsExactlyInAnyOrder("0/3 node 0 node0", "1/3 node 1 node1", "2/3 node 0 node0");
        assertThat(run.err()).isEmpty();
    }

    @Test
    void pmiAlsoWorksOverAPort() {
        assertThat(hydra("-pmi-port -np 2", "none").succeeded().lines())
                .containsExactlyInAnyOrder("0/2 node 0 node0", "1/2 node 0 node0");
    }

    @ParameterizedTest
    @CsvSource({"throw, 1, the probe gives up", "abort, 42, abort", "exit, 1, without calling MPI.Finalize"})
    void aFailureEndsTheJobWithOneMessage(String mode, int status, String cause) {
        Run run = hydra("-np 2 -hosts node0,node1", mode);

        assertThat(run.err()).containsOnlyOnce("casement:").contains("rank 1 on node1 failed", cause);
        assertThat(run.status()).isEqualTo(status);
    }

    private static Run hydra(String options, String mode) {
        ProcessBuilder mpiexec = cluster.on(0, ("mpiexec.hydra " + options).split(" "));
        mpiexec.command().addAll(List.of("bin/mpijava", "-cp", Run.CLASS_PATH, Probe.class.getName(), mode));
        return Run.command(mpiexec);
    }
}
