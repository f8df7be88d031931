package casement.tests.coll;

import static casement.tests.Errors.assertError;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.function.Consumer;
import mpi.Comm;
import mpi.Datatype;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Op;
import mpi.UserFunction;
import mpi.Win;
import mpi.junit.MpiTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Ranks that disagree, both before and after their communicator has begun to use shared memory. */
@MpiTest(ranks = 3)
@MpiTest(ranks = 2, nodes = 2)
class MismatchTest {
    private static final int CALLS_UNTIL_BUSY = 40;

    enum Disagreement {
        CALL(MPI.ERR_OTHER, "Comm.allGather"),
        BLOCKING_AND_NOT(MPI.ERR_OTHER, "Comm.iBarrier"),
        NOBODY_IS_ROOT(MPI.ERR_ROOT, "with root 1"),
        EVERYBODY_IS_ROOT(MPI.ERR_ROOT, "with root 1"),
        SIZE(MPI.ERR_TRUNCATE, "for 400000 bytes"),
        SHARES(MPI.ERR_TRUNCATE, "in shares"),
        OPERATOR(MPI.ERR_OP, "MAX on INT"),
        TEAM(MPI.ERR_OTHER, "splitStrided(1, 1, 1)");

        final int errorClass;
        final String words;

        Disagreement(int errorClass, String words) {
            this.errorClass = errorClass;
            this.words = words;
        }

        /** Rank 0 is the odd one out. */
        void provoke(Intracomm comm) {
            boolean odd = comm.getRank() == 0;
            int[] data = new int[100_000];
            switch (this) {
                case CALL -> either(odd, comm, c -> c.allGather(data, 1, MPI.INT), Intracomm::barrier);
                case BLOCKING_AND_NOT -> either(odd, comm, c -> c.iBarrier().waitFor(), Intracomm::barrier);
                case NOBODY_IS_ROOT -> comm.bcast(data, 1, MPI.INT, odd ? 1 : 0);
                case EVERYBODY_IS_ROOT -> comm.bcast(data, 1, MPI.INT, odd ? 0 : 1);
                case SIZE -> comm.allReduce(data, odd ? data.length : 1, MPI.INT, MPI.SUM);
                case SHARES ->
                        comm.allGatherv(
                                data, odd ? new int[] {1, 2, 1} : new int[] {2, 1, 1}, new int[] {0, 2, 4}, MPI.INT);
                case OPERATOR -> comm.allReduce(data, 1, MPI.INT, odd ? MPI.MAX : MPI.SUM);
                case TEAM -> comm.splitStrided(odd ? 1 : 0, 1, 1);
            }
            // A rank that only had to send learns of it here.
            comm.barrier();
        }

        private static void either(boolean first, Intracomm comm, Consumer<Intracomm> one, Consumer<Intracomm> other) {
            (first ? one : other).accept(comm);
        }
    }

    @ParameterizedTest
    @EnumSource
    void everyRankIsToldWhatDiffered(Disagreement disagreement) {
        for (int earlierCalls : new int[] {0, CALLS_UNTIL_BUSY}) {
            try (Intracomm comm = after(earlierCalls)) {
                String[] words = {
                    "different collective calls on solver", "call " + (earlierCalls + 1), disagreement.words
                };
                assertError(disagreement.errorClass, () -> disagreement.provoke(comm), words);
                assertError(disagreement.errorClass, comm::barrier, words);
                MPI.COMM_WORLD.barrier();
            }
        }
    }

    @Test
    void theSizeOfTheLibrarysOwnExchangeIsNotShown() {
        try (Intracomm comm = after(0)) {
            Runnable call = comm.getRank() == 0 ? () -> Win.allocate(8, 8, MPI.INFO_NULL, comm) : comm::barrier;

            assertThatThrownBy(call::run).hasMessageContaining("called Win.allocate").hasMessageNotContaining("bytes");
            MPI.COMM_WORLD.barrier();
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, CALLS_UNTIL_BUSY})
    void aBlockOfTheWrongSizeFailsOnlyItsReceiver(int earlierCalls) {
        try (Intracomm comm = after(earlierCalls)) {
            int[] all = {7, 7, 7, 7};
            for (int sent : new int[] {100_000, 2, 0}) {
                if (comm.getRank() == 0) {
                    assertError(
                            MPI.ERR_TRUNCATE,
                            () -> comm.gatherv(all, new int[] {1, 1, 1}, new int[] {0, 2, 1}, MPI.INT, 0),
                            "rank 1 of solver sent " + 4 * sent + " bytes, but this rank expects 4");
                } else {
                    comm.gatherv(new int[100_000], comm.getRank() == 1 ? sent : 1, MPI.INT, 0);
                }
            }
            assertThat(all[3]).isEqualTo(7);
            assertUsable(comm);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, CALLS_UNTIL_BUSY})
    void aUserFunctionThatThrowsHangsNobodyAndGivesNobodyAWrongResult(int earlierCalls) {
        RuntimeException thrown = new ArithmeticException("overflow");
        boolean faulty = MPI.COMM_WORLD.getRank() == 0;
        Op sum =
                new Op(
                        new UserFunction() {
                            @Override
                            public void call(Object in, Object inOut, int count, Datatype datatype) {
                                if (faulty) {
                                    throw thrown;
                                }
                                Comm.reduceLocal(in, inOut, count, datatype, MPI.SUM);
                            }
                        },
                        true);
        try (Intracomm comm = after(earlierCalls)) {
            for (int count : new int[] {1, 50_000}) {
                for (boolean blocking : new boolean[] {true, false}) {
                    int[] data = new int[count];
                    Arrays.fill(data, 1);
                    try {
                        if (blocking) {
                            comm.allReduce(data, count, MPI.INT, sum);
                        } else {
                            comm.iAllReduce(data, count, MPI.INT, sum).waitFor();
                        }
                        assertThat(faulty).isFalse();
                        assertThat(data).containsOnly(comm.getSize());
                    } catch (MPIException e) {
                        assertThat(e.getErrorClass()).isEqualTo(MPI.ERR_OP);
                        assertThat(e.getCause()).isSameAs(faulty ? thrown : null);
                    }
                }
            }
            assertUsable(comm);
        }
    }

    private static Intracomm after(int calls) {
        Intracomm comm = MPI.COMM_WORLD.dup();
        comm.setName("solver");
        for (int i = 0; i < calls; i++) {
            comm.barrier();
        }
        return comm;
    }

    private static void assertUsable(Intracomm comm) {
        int[] count = {1};
        comm.allReduce(count, 1, MPI.INT, MPI.SUM);
        assertThat(count).containsExactly(comm.getSize());
    }
}
