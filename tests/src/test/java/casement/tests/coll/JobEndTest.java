package casement.tests.coll;

import static org.assertj.core.api.Assertions.assertThat;

import casement.tests.Run;
import java.util.List;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What happens to communicators and collectives when a whole job ends. */
class JobEndTest {
    @ParameterizedTest
    @CsvSource({"1, 40", "2, 0"})
    void aRankThatFinalizesWhileAnotherWaitsEndsTheJobWithTheReason(String nodes, String earlierCalls) {
        Run run = Run.mpirun(List.of("-np", "2", "--simulate-nodes", nodes), LeavesEarly.class, earlierCalls);
        assertThat(run.status()).isNotZero();
        assertThat(run.err())
                .contains(
                        "world rank 1 has called MPI.Finalize while world rank 0 waits for it in Comm.barrier on halo");
    }

    static final class LeavesEarly {
        public static void main(String[] args) {
            MPI.Init(args);
            Intracomm halo = MPI.COMM_WORLD.dup();
            halo.setName("halo");
            for (int i = halo.getRank(); i <= Integer.parseInt(args[0]); i++) {
                halo.barrier();
            }
            MPI.Finalize();
        }
    }

    @Test
    void finalizeNoticesCallsThatDifferedWithoutAnybodyWaiting() {
        Run run = Run.mpirun(List.of("-np", "2"), EverybodyIsRoot.class);
        assertThat(run.status()).isNotZero();
        assertThat(run.err()).contains("MPI.Finalize", "Comm.bcast with root 0", "Comm.bcast with root 1");
    }

    static final class EverybodyIsRoot {
        public static void main(String[] args) {
            MPI.Init(args);
            MPI.COMM_WORLD.bcast(new int[1], 1, MPI.INT, MPI.COMM_WORLD.getRank());
            MPI.Finalize();
        }
    }

    @Test
    void aProgramThatHandlesTheErrorCanStillFinalize() {
        Run run = Run.mpirun(List.of("-np", "3"), Recovers.class);
        assertThat(run.succeeded().out()).contains("called Comm.barrier", "called MPI.Finalize");
    }

    static final class Recovers {
        public static void main(String[] args) {
            MPI.Init(args);
            MPI.COMM_WORLD.setErrhandler(MPI.ERRORS_RETURN);
            try {
                if (MPI.COMM_WORLD.getRank() == 1) {
                    MPI.COMM_WORLD.barrier();
                }
            } catch (MPIException e) {
                System.out.println(e.getMessage());
            }
            MPI.Finalize();
        }
    }

    @Test
    void abortEndsRanksThatWaitInACollective() {
        Run run = Run.mpirun(List.of("-np", "2"), Aborts.class);
        assertThat(run.status()).isEqualTo(42);
        assertThat(run.err()).contains("Comm.abort", "MPI_COMM_WORLD");
    }

    static final class Aborts {
        public static void main(String[] args) {
            MPI.Init(args);
            if (MPI.COMM_WORLD.getRank() == 1) {
                MPI.COMM_WORLD.abort(42);
            }
            MPI.COMM_WORLD.barrier();
        }
    }

    @Test
    void aLimitOfNoTeamsIsRefusedByName() {
        Run run = Run.mpirun(List.of("-np", "1", "--mca", "max_teams", "0"), Aborts.class);
        assertThat(run.status()).isNotZero();
        assertThat(run.err()).contains("max_teams");
    }

    @Test
    void aHundredThousandCommunicatorsRunOutOfNothingAndFinalizeReleasesTheRest() {
        Run run = Run.mpirun("-np", "2", "java", "-Xmx24m", "-cp", Run.CLASS_PATH, Churns.class.getName());
        assertThat(run.succeeded().lines()).containsExactly("done", "done");
    }

    static final class Churns {
        public static void main(String[] args) {
            MPI.Init(args);
            int[] data = new int[5000];
            long firstPlace = placeOfABlock();
            for (int i = 0; i < 100_000; i++) {
                try (Intracomm comm = MPI.COMM_WORLD.dup()) {
                    for (int call = 0; call < (i % 100 == 0 ? 20 : 1); call++) {
                        comm.bcast(data, call < 18 ? 1 : data.length, MPI.INT, call % 2);
                    }
                }
            }
            Intracomm kept = MPI.COMM_WORLD.dup();
            MPI.Finalize();
            kept.close();
            long grown = placeOfABlock() - firstPlace;
            System.out.println(grown < 32 << 20 ? "done" : "the shared heap has grown by " + grown);
        }

        /** Leaked mailboxes would push new blocks ever further up the heap. */
        private static long placeOfABlock() {
            return MPI.allocMem(256 << 10).address();
        }
    }
}
