package casement.tests.coll;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.LongBinaryOperator;
import mpi.Datatype;
import mpi.MPI;
import mpi.Op;
import mpi.UserFunction;
import mpi.junit.MpiTest;
import org.junit.jupiter.api.Test;

/** Every form of the reductions, with random sizes, containers, datatypes and operators, against a model. */
@OnEveryPlacement
@MpiTest(ranks = 8)
class ReductionModelTest {
    private static final LongBinaryOperator SUM_OF_HALVES =
            (x, y) -> ((x >> 32) + (y >> 32)) << 32 | Integer.toUnsignedLong((int) x + (int) y);

    /** Composes maps of the form ax + b, which is associative and does not commute. */
    private static final LongBinaryOperator COMPOSE =
            (f, g) -> {
                int a = (int) (f >> 32) | 1;
                int c = (int) (g >> 32) | 1;
                return Integer.toUnsignedLong(a * c) << 32 | Integer.toUnsignedLong(c * (int) f + (int) g);
            };

    @Test
    void reduce() {
        Trial.repeat(t -> {
            Reducing r = new Reducing(t, t.count * t.size, t.count * t.size);
            Object to = t.isRoot() ? r.to.buffer : null;
            if (t.inPlace) {
                t.call(
                        () -> t.comm.reduce(r.from.buffer, r.count, r.type, r.op, t.root),
                        () -> t.comm.iReduce(r.from.buffer, r.count, r.type, r.op, t.root));
            } else {
                t.call(
                        () -> t.comm.reduce(r.from.buffer, to, r.count, r.type, r.op, t.root),
                        () -> t.comm.iReduce(r.from.buffer, to, r.count, r.type, r.op, t.root));
            }
            r.check(t.isRoot() ? r.fold(t.size) : new long[0]);
        });
    }

    @Test
    void allReduce() {
        Trial.repeat(t -> {
            Reducing r = new Reducing(t, t.count * t.size + 1, t.count * t.size + 1);
            if (t.inPlace) {
                t.call(
                        () -> t.comm.allReduce(r.from.buffer, r.count, r.type, r.op),
                        () -> t.comm.iAllReduce(r.from.buffer, r.count, r.type, r.op));
            } else {
                t.call(
                        () -> t.comm.allReduce(r.from.buffer, r.to.buffer, r.count, r.type, r.op),
                        () -> t.comm.iAllReduce(r.from.buffer, r.to.buffer, r.count, r.type, r.op));
            }
            r.check(r.fold(t.size));
        });
    }

    @Test
    void scan() {
        Trial.repeat(t -> {
            Reducing r = new Reducing(t, t.count, t.count);
            if (t.inPlace) {
                t.call(
                        () -> t.comm.scan(r.from.buffer, r.count, r.type, r.op),
                        () -> t.comm.iScan(r.from.buffer, r.count, r.type, r.op));
            } else {
                t.call(
                        () -> t.comm.scan(r.from.buffer, r.to.buffer, r.count, r.type, r.op),
                        () -> t.comm.iScan(r.from.buffer, r.to.buffer, r.count, r.type, r.op));
            }
            r.check(r.fold(t.rank + 1));
        });
    }

    @Test
    void exScan() {
        Trial.repeat(t -> {
            Reducing r = new Reducing(t, t.count, t.count);
            if (t.inPlace) {
                t.call(
                        () -> t.comm.exScan(r.from.buffer, r.count, r.type, r.op),
                        () -> t.comm.iExScan(r.from.buffer, r.count, r.type, r.op));
            } else {
                t.call(
                        () -> t.comm.exScan(r.from.buffer, r.to.buffer, r.count, r.type, r.op),
                        () -> t.comm.iExScan(r.from.buffer, r.to.buffer, r.count, r.type, r.op));
            }
            r.check(t.rank == 0 ? new long[0] : r.fold(t.rank));
        });
    }

    @Test
    void reduceScatter() {
        Trial.repeat(t -> {
            Arrangement shares = Arrangement.of(t.size, to -> t.share(0, to), false);
            int[] counts = shares.counts();
            Reducing r = new Reducing(t, shares.length(), counts[t.rank]);
            if (t.inPlace) {
                t.call(
                        () -> t.comm.reduceScatter(r.from.buffer, counts, r.type, r.op),
                        () -> t.comm.iReduceScatter(r.from.buffer, counts, r.type, r.op));
            } else {
                t.call(
                        () -> t.comm.reduceScatter(r.from.buffer, r.to.buffer, counts, r.type, r.op),
                        () -> t.comm.iReduceScatter(r.from.buffer, r.to.buffer, counts, r.type, r.op));
            }
            int start = shares.displacements()[t.rank];
            r.check(Arrays.copyOfRange(r.fold(t.size), start, start + counts[t.rank]));
        });
    }

    @Test
    void reduceScatterBlock() {
        Trial.repeat(t -> {
            Reducing r = new Reducing(t, t.count * t.size, t.count);
            if (t.inPlace) {
                t.call(
                        () -> t.comm.reduceScatterBlock(r.from.buffer, t.count, r.type, r.op),
                        () -> t.comm.iReduceScatterBlock(r.from.buffer, t.count, r.type, r.op));
            } else {
                t.call(
                        () -> t.comm.reduceScatterBlock(r.from.buffer, r.to.buffer, t.count, r.type, r.op),
                        () -> t.comm.iReduceScatterBlock(r.from.buffer, r.to.buffer, t.count, r.type, r.op));
            }
            r.check(Arrays.copyOfRange(r.fold(t.size), t.rank * t.count, (t.rank + 1) * t.count));
        });
    }

    private static final class Reducing {
        final int count;
        final Items from;
        final Items to;
        final Datatype type;
        final Op op;
        private final Trial trial;
        private final int resultCount;
        private final LongBinaryOperator model;

        Reducing(Trial trial, int count, int resultCount) {
            this.trial = trial;
            this.count = count;
            this.resultCount = resultCount;
            boolean spread = trial.shared.nextInt(3) == 0;
            from = trial.items(operand(trial.rank), spread);
            to = trial.items(Trial.blank(resultCount), spread);
            type = from.type;
            int choice = trial.shared.nextInt(5);
            model = choice < 2 ? COMPOSE : SUM_OF_HALVES;
            op = choice > 2 ? MPI.SUM : new Op(new OnItems(model, from.extent()), choice == 2);
        }

        long[] operand(int rank) {
            return trial.data(rank, 0, count);
        }

        long[] fold(int ranks) {
            long[] result = operand(0);
            for (int rank = 1; rank < ranks; rank++) {
                long[] next = operand(rank);
                Arrays.setAll(result, i -> model.applyAsLong(result[i], next[i]));
            }
            return result;
        }

        /** The result is at the start of its buffer, and nothing else has changed. */
        void check(long[] result) {
            long[] expectedFrom = operand(trial.rank);
            long[] expectedTo = Trial.blank(resultCount);
            System.arraycopy(result, 0, trial.inPlace ? expectedFrom : expectedTo, 0, result.length);
            from.assertHolds(expectedFrom);
            to.assertHolds(expectedTo);
        }
    }

    private static final class OnItems extends UserFunction {
        private final LongBinaryOperator operator;
        private final int extent;

        OnItems(LongBinaryOperator operator, int extent) {
            this.operator = operator;
            this.extent = extent;
        }

        @Override
        public void call(ByteBuffer in, ByteBuffer inOut, int count, Datatype datatype) {
            for (int at = 0; at < count * extent; at += extent) {
                long result = operator.applyAsLong(item(in, at), item(inOut, at));
                inOut.putInt(at, (int) (result >> 32)).putInt(at + extent / 2, (int) result);
            }
        }

        private long item(ByteBuffer items, int at) {
            return (long) items.getInt(at) << 32 | Integer.toUnsignedLong(items.getInt(at + extent / 2));
        }
    }
}
