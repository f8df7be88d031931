package casement.tests.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import casement.tests.Await;
import casement.tests.Run;
import casement.tests.launch.Probe;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Jobs under a real Slurm of two nodes: started by {@code srun}, and by {@code bin/mpirun} in an allocation. */
class SlurmTest {
    private static final List<String> THREE_RANKS = List.of("0/3 node 0 node0", "1/3 node 0 node0", "2/3 node 1 node1");

    @TempDir static Path shared;

    private static Cluster cluster;

    @BeforeAll
    static void startSlurm() throws IOException {
        cluster = Cluster.start(2, shared, "slurmctld", "slurmd", "srun", "salloc", "sinfo", "scontrol");
        Files.writeString(
                shared.resolve("slurm.conf"),
                """
                ClusterName=test
                SlurmctldHost=node0
                SlurmUser=root
                AuthType=auth/none
                CredType=cred/none
                ProctrackType=proctrack/linuxproc
                TaskPlugin=task/none
                SelectType=select/cons_tres
                SelectTypeParameters=CR_CPU
                SlurmdParameters=config_overrides
                MailProg=/bin/true
                StateSaveLocation=/run/slurm-state
                SlurmdSpoolDir=/run/slurm-spool
                SlurmctldPidFile=/run/slurmctld.pid
                SlurmdPidFile=/run/slurmd.pid
                SlurmctldLogFile=/run/slurmctld.log
                SlurmdLogFile=/run/slurmd.log
                NodeName=node[0-1] CPUs=8
                PartitionName=all Nodes=ALL Default=YES
                """);
        Run.command(slurm(0, "sh -ec", "mkdir /run/slurm-state; slurmctld; slurmd")).succeeded();
        Run.command(slurm(1, "slurmd")).succeeded();
        Await.until("both nodes are idle", () -> Run.command(slurm(0, "sinfo -h -o %D:%t")).out().equals("2:idle\n"));
    }

    @AfterAll
    static void stopSlurm() throws IOException {
        if (cluster != null) {
            cluster.close();
        }
    }

    @Test
    void srunStartsOneJobOnTwoNodes() {
        Run run = Run.command(probe("srun --mpi=pmi2 -N 2 -n 3 bin/mpijava", "none"));

        assertThat(run.succeeded().lines()).containsExactlyInAnyOrderElementsOf(THREE_RANKS);
        assertThat(run.err()).doesNotContain("casement");
    }

    @Test
    void withoutPmiTheRanksGiveTheCure() {
        Run run = Run.command(probe("srun --mpi=none -n 2 bin/mpijava", "none"));

        assertThat(run.status()).isNotZero();
        assertThat(run.out()).isEmpty();
        assertThat(run.err()).contains("srun --mpi=pmi2");
    }

    @ParameterizedTest
    @CsvSource({"throw, the probe gives up", "exit, without calling MPI.Finalize"})
    void aFailureEndsTheStep(String mode, String cause) {
        Run run = Run.command(probe("srun --mpi=pmi2 -N 2 -n 2 bin/mpijava", mode));

        assertThat(run.status()).isNotZero();
        assertThat(run.err()).containsOnlyOnce("casement:").contains("rank 1 on node1 failed", cause);
    }

    @Test
    void aKilledRankEndsTheStep() {
        try (Run.Started job = new Run.Started(probe("srun --mpi=pmi2 -w node1 -n 2 bin/mpijava", "wait"))) {
            Probe.awaitRanks(job, 2);
            cluster.processes(1, "jvm.options").getFirst().destroyForcibly();

            assertThat(job.await(Run.DEADLINE).status()).isNotZero();
            assertThat(job.err()).containsOnlyOnce("casement:").contains("on node1 failed: killed by signal 9");
        }
    }

    @Test
    void mpirunTakesItsHostsFromTheAllocation() {
        Run run = Run.command(probe("salloc -Q -N 2 --ntasks-per-node=2 bin/mpirun -np 3 java", "none"));

        assertThat(run.succeeded().lines()).containsExactlyInAnyOrderElementsOf(THREE_RANKS);
    }

    @Test
    void mpirunInAnAllocationReportsAnAbort() {
        Run run = Run.command(probe("salloc -Q -N 2 -n 2 bin/mpirun java", "abort"));

        assertThat(run.status()).isEqualTo(42);
        assertThat(run.err()).containsOnlyOnce("mpirun:").contains("rank 1 on node1 failed");
    }

    private static ProcessBuilder probe(String launcher, String mode) {
        return slurm(0, launcher, "-cp", Run.CLASS_PATH, Probe.class.getName(), mode);
    }

    private static ProcessBuilder slurm(int host, String words, String... moreArguments) {
        ProcessBuilder command = cluster.on(host, words.split(" "));
        command.command().addAll(List.of(moreArguments));
        command.environment().put("SLURM_CONF", shared.resolve("slurm.conf").toString());
        return command;
    }
}
