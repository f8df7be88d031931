package casement.tests.types;

import static casement.tests.Errors.assertError;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import mpi.Comm;
import mpi.Datatype;
import mpi.DoubleInt;
import mpi.MPI;
import mpi.MPIException;
import mpi.Op;
import mpi.UserFunction;
import mpi.junit.MpiTest;
import org.junit.jupiter.api.Test;

@MpiTest
class OpTest {
    /** Not commutative: appends the right operand's digit to the left operand. */
    private static final class Append extends UserFunction {
        @Override
        public void call(Object in, Object inOut, int count, Datatype type) {
            if (in instanceof int[] left && inOut instanceof int[] right) {
                for (int i = 0; i < count * type.getExtent(); i++) {
                    right[i] += 10 * left[i];
                    left[i] = -1;
                }
            } else {
                ((long[]) inOut)[0] += 10 * ((long[]) in)[0];
            }
        }
    }

    @Test
    void everyConstantIsItsOperator() {
        List<Op> ops =
                List.of(MPI.MAX, MPI.MIN, MPI.SUM, MPI.PROD, MPI.LAND, MPI.LOR, MPI.LXOR, MPI.BAND, MPI.BOR, MPI.BXOR);

        assertThat(ops.stream().map(op -> reduce(op, 6, 3))).containsExactly(6, 3, 9, 18, 1, 1, 0, 2, 7, 5);
        assertThat(ops.stream().map(op -> reduce(op, 0, 3))).containsExactly(3, 0, 3, 0, 0, 1, 1, 0, 3, 3);
        assertThat(ops).allMatch(op -> op.isCommutative() && !op.isNull());
    }

    @Test
    void bytesCompareUnsignedAndBooleansCombine() {
        byte[] bytes = {1};
        boolean[] flags = {true, true, false};

        Comm.reduceLocal(new byte[] {-1}, bytes, 1, MPI.BYTE, MPI.MAX);
        Comm.reduceLocal(new boolean[] {true, false, true}, flags, 3, MPI.BOOLEAN, MPI.LXOR);

        assertThat(bytes).containsExactly(-1);
        assertThat(flags).containsExactly(false, true, true);
    }

    @Test
    void pairsKeepTheSmallerIndexOnATie() {
        ByteBuffer mine = MPI.newByteBuffer(2 * MPI.doubleInt.getExtent());
        int rank = MPI.COMM_WORLD.getRank();
        DoubleInt.Data tied = MPI.doubleInt.getData(mine);
        DoubleInt.Data unequal = MPI.doubleInt.getData(mine, 1);
        tied.putValue(2.5);
        tied.putIndex(7 - rank);
        unequal.putValue(rank);
        unequal.putIndex(7 + rank);

        MPI.COMM_WORLD.allReduce(mine, 2, MPI.DOUBLE_INT, MPI.MAXLOC);

        assertThat(List.of(tied.getIndex(), unequal.getIndex())).containsExactly(6, 8);
    }

    @Test
    void reductionsThroughADerivedTypeLeaveItsGapsAlone() {
        Datatype ends = Datatype.createVector(2, 1, 2, MPI.INT);
        ends.commit();
        int[] in = {1, 2, 3};
        int[] sum = {4, 5, 6};
        int[] appended = {4, 5, 6};

        Comm.reduceLocal(in, sum, 1, ends, MPI.SUM);
        Comm.reduceLocal(in, appended, 1, ends, new Op(new Append(), false));

        assertThat(sum).containsExactly(5, 5, 9);
        assertThat(appended).containsExactly(14, 5, 36);
        assertThat(in).containsExactly(1, 2, 3);
    }

    @Test
    void aUserFunctionGetsArraysOfTheBaseElement() {
        List<String> seen = new ArrayList<>();
        Op op =
                new Op(
                        new UserFunction() {
                            @Override
                            public void call(Object in, Object inOut, int count, Datatype type) {
                                seen.add(in.getClass().getSimpleName() + Array.getLength(inOut));
                            }
                        },
                        true);

        for (Datatype type :
                List.of(MPI.BYTE, MPI.BOOLEAN, MPI.CHAR, MPI.SHORT, MPI.FLOAT, MPI.DOUBLE_COMPLEX, MPI.LONG_INT)) {
            Comm.reduceLocal(new long[4], new long[4], 2, type, op);
        }

        assertThat(seen)
                .containsExactly("byte[]2", "boolean[]2", "char[]2", "short[]2", "float[]2", "double[]4", "byte[]32");
    }

    @Test
    void aUserFunctionMayTakeBuffersInNativeOrder() {
        Op subtract =
                new Op(
                        new UserFunction() {
                            @Override
                            public void call(ByteBuffer in, ByteBuffer inOut, int count, Datatype type) {
                                inOut.putInt(0, in.getInt(0) - inOut.getInt(0));
                            }
                        },
                        false);

        assertThat(reduce(subtract, 1000, 1)).isEqualTo(999);
        assertThat(subtract.isCommutative()).isFalse();
    }

    @Test
    void threadsShareAUserOperatorAcrossDatatypes() throws InterruptedException {
        Op append = new Op(new Append(), false);
        long[] total = {0};
        Thread other =
                Thread.ofVirtual()
                        .start(() -> {
                            for (int i = 0; i < 1000; i++) {
                                Comm.reduceLocal(new long[] {1}, total, 1, MPI.LONG, append);
                            }
                        });

        assertThat(IntStream.range(0, 1000).map(i -> reduce(append, i, 3) - 10 * i)).containsOnly(3);
        other.join();
        assertThat(total).containsExactly(10_000);
    }

    @Test
    void aFailingUserFunctionIsTheCauseOfErrOp() {
        Op empty = new Op(new UserFunction() {}, true);

        assertThatThrownBy(() -> reduce(empty, 1, 2))
                .isInstanceOfSatisfying(MPIException.class, e -> assertThat(e.getErrorClass()).isEqualTo(MPI.ERR_OP))
                .hasCauseInstanceOf(UnsupportedOperationException.class);
    }

    @Test
    void anOperatorIsNullOnlyAfterASuccessfulFree() {
        Op op = new Op(new Append(), false);
        assertThat(op.isNull()).isFalse();
        op.free();
        op.close();

        assertThat(op.isNull()).isTrue();
        assertError(MPI.ERR_OP, op::free, "freed");
        assertError(MPI.ERR_OP, () -> reduce(op, 1, 2), "freed");
        assertError(MPI.ERR_OP, MPI.SUM::free, "predefined");
        assertThat(reduce(MPI.SUM, 1, 2)).isEqualTo(3);
    }

    @Test
    void badReductionsAreRefused() {
        double[] one = {1};
        ByteBuffer swapped = ByteBuffer.allocate(8);

        assertError(MPI.ERR_ARG, () -> new Op(null, true), "function is null");
        assertError(MPI.ERR_OP, () -> reduce(null, 1, 2), "null");
        assertError(MPI.ERR_OP, () -> reduce(MPI.REPLACE, 1, 2), "only for one-sided");
        assertError(
                MPI.ERR_OP, () -> Comm.reduceLocal(one, one, 1, MPI.DOUBLE, MPI.BAND), "BAND is not defined on DOUBLE");
        assertError(
                MPI.ERR_BUFFER, () -> Comm.reduceLocal(one, new double[2], 2, MPI.DOUBLE, MPI.SUM), "holds 8 bytes");
        assertError(MPI.ERR_BUFFER, () -> Comm.reduceLocal(one, swapped, 1, MPI.DOUBLE, MPI.SUM), "nativeOrder()");
        Comm.reduceLocal(new long[] {-1}, swapped, 1, MPI.LONG, MPI.BXOR);
        assertThat(swapped.getLong(0)).isEqualTo(-1);
    }

    private static int reduce(Op op, int left, int right) {
        int[] result = {right};
        Comm.reduceLocal(new int[] {left}, result, 1, MPI.INT, op);
        return result[0];
    }
}
