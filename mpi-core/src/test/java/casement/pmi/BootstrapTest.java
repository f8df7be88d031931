package casement.pmi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import casement.error.MpiError;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BootstrapTest {
    @Test
    void withoutALauncherTheJobHasOneRank() {
        // The batch script of a Slurm job is one process, however many tasks the job may start.
        try (Bootstrap alone = Bootstrap.connect(Map.of("SLURM_NTASKS", "8"))) {
            alone.put("key", "any text");
            alone.barrier();

            assertThat(alone.size()).isEqualTo(1);
            assertThat(alone.localRanks()).containsExactly(0);
            assertThat(alone.get(0, "key")).isEqualTo("any text");
            assertThat(alone.secret()).hasSize(Bootstrap.SECRET_BYTES).isEqualTo(alone.secret());
        }
    }

    @ParameterizedTest
    @CsvSource({
        "OMPI_COMM_WORLD_SIZE, 4, use Casement's own bin/mpirun",
        "SLURM_STEP_NUM_TASKS, 4, srun --mpi=pmi2",
        "PMIX_RANK, 0, serves no PMI-1",
        "PMI_SIZE, 2, serves no PMI-1",
        "PMI_FD, x, PMI_FD holds \"x\"",
        "CASEMENT_PMI_SOCKET, /no/such/socket, cannot reach the launcher"
    })
    void aLauncherThatCannotBeUsedIsAnError(String variable, String value, String explanation) {
        assertThatThrownBy(() -> Bootstrap.connect(Map.of(variable, value)))
                .isInstanceOf(MpiError.class)
                .hasMessageContaining(explanation);
    }
}
