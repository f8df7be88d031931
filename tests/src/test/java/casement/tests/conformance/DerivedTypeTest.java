package casement.tests.conformance;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import mpi.Datatype;
import mpi.MPI;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.provider.MethodSource;

/** Operations whose origin, result and target have different layouts. */
@MethodSource(Setup.ONE_PER_PATH)
class DerivedTypeTest extends WindowSuite {
    private static int[] counting(int first, int count) {
        return IntStream.range(first, first + count).toArray();
    }

    private Datatype indexed(int[] lengths, int... displacements) {
        return committed(Datatype.createIndexed(lengths, displacements, MPI.INT));
    }

    @Test
    void aBlockThatStartsLateIsPlacedAndCheckedByItsTrueBounds() {
        open(12);
        Datatype late = indexed(new int[] {2}, 1);
        epoch(() -> win.put(new int[] {7, 8}, 2, MPI.INT, next, at(next, 0), 1, late));
        assertRaises(MPI.ERR_RMA_RANGE, () -> epoch(() -> win.put(new int[2], 2, MPI.INT, next, at(next, 4), 1, late)));
        assertArrayEquals(new int[] {0, 7, 8}, localInts());
    }

    @Test
    void boundsFollowTheDataAndNotTheSizeOrTheExtent() {
        open(20);
        Datatype spaced = committed(Datatype.createResized(MPI.INT, 0, 16));
        Datatype backwards = committed(Datatype.createVector(2, 1, -1, MPI.INT));
        epoch(() -> {
            win.put(new int[] {1, 2}, 2, MPI.INT, next, at(next, 0), 2, spaced);
            win.put(new int[] {3, 4}, 2, MPI.INT, next, at(next, 8), 1, backwards);
        });
        assertRaises(
                MPI.ERR_RMA_RANGE, () -> epoch(() -> win.put(new int[3], 3, MPI.INT, next, at(next, 0), 3, spaced)));
        assertRaises(
                MPI.ERR_RMA_RANGE, () -> epoch(() -> win.put(new int[2], 2, MPI.INT, next, at(next, 0), 1, backwards)));
        assertArrayEquals(new int[] {1, 4, 3, 0, 2}, localInts());
    }

    @Test
    void aMatrixIsTransposedByEitherSide() {
        int n = 120;
        int cells = n * n;
        open(4L * cells);
        Datatype column = freedLater(Datatype.createVector(n, 1, n, MPI.INT));
        Datatype transposed = committed(Datatype.createHVector(n, 1, 4, column));
        int[] matrix = counting(0, cells);
        int[] expected = IntStream.range(0, cells).map(i -> i % n * n + i / n).toArray();
        for (int target : new int[] {next, rank}) {
            local.fill((byte) 0);
            epoch(() -> win.put(matrix, cells, MPI.INT, target, at(target, 0), 1, transposed));
            assertArrayEquals(expected, localInts());

            local.fill((byte) 0);
            epoch(() -> win.accumulate(matrix, 1, transposed, target, at(target, 0), cells, MPI.INT, MPI.SUM));
            assertArrayEquals(expected, localInts());

            int[] byTarget = new int[cells];
            int[] byOrigin = new int[cells];
            epoch(() -> {
                win.get(byTarget, cells, MPI.INT, target, at(target, 0), 1, transposed);
                win.get(byOrigin, 1, transposed, target, at(target, 0), cells, MPI.INT);
            });
            assertArrayEquals(matrix, byTarget);
            assertArrayEquals(matrix, byOrigin);
        }
    }

    @Test
    void originResultAndTargetMayAllDiffer() {
        open(24);
        store(MemorySegment.ofArray(counting(10, 6)));
        int[] result = {-1, -1, -1, -1, -1};
        Datatype origin = indexed(new int[] {1, 2}, 3, 0);
        Datatype everyOther = committed(Datatype.createVector(3, 1, 2, MPI.INT));
        Datatype target = indexed(new int[] {2, 1}, 4, 1);
        epoch(() ->
                win.getAccumulate(
                        new int[] {100, 200, 0, 300},
                        1,
                        origin,
                        result,
                        1,
                        everyOther,
                        next,
                        at(next, 0),
                        1,
                        target,
                        MPI.SUM));
        assertArrayEquals(new int[] {14, -1, 15, -1, 11}, result);
        assertArrayEquals(new int[] {10, 211, 12, 13, 314, 115}, localInts());
    }

    @Test
    void longFetchesWithShortOrLongRunsTouchEachElementOnce() {
        int count = 7000;
        open(4L * 3 * count);
        for (int run : new int[] {1, 7, 100}) {
            for (boolean spread : new boolean[] {false, true}) {
                store(MemorySegment.ofArray(counting(0, 3 * count)));
                Datatype theirs = committed(Datatype.createVector(count / run, run, 3L * run, MPI.INT));
                int step = spread ? 2 : 1;
                Datatype own = committed(Datatype.createVector(count, 1, step, MPI.INT));
                int[] operands = counting(1, step * count);
                int[] old = new int[step * count];
                epoch(() -> win.getAccumulate(operands, 1, own, old, 1, own, next, at(next, 0), 1, theirs, MPI.SUM));

                int[] expected = counting(0, 3 * count);
                int[] expectedOld = new int[step * count];
                for (int i = 0; i < count; i++) {
                    int place = i / run * 3 * run + i % run;
                    expectedOld[step * i] = place;
                    expected[place] += operands[step * i];
                }
                assertArrayEquals(expected, localInts());
                assertArrayEquals(expectedOld, old);
            }
        }
    }

    @Test
    void nestedStructsLeaveTheirGapsAlone() {
        Datatype inner =
                freedLater(
                        Datatype.createStruct(
                                new int[] {1, 1}, new int[] {0, 8}, new Datatype[] {MPI.SHORT, MPI.DOUBLE}));
        Datatype outer =
                committed(Datatype.createStruct(new int[] {1, 2}, new int[] {1, 8}, new Datatype[] {MPI.BYTE, inner}));
        open(80);
        byte[] data = pattern(1, 80);
        byte[] back = new byte[80];
        epoch(() -> {
            win.put(data, 2, outer, next, at(next, 0), 2, outer);
            win.flush(next);
            win.get(back, 2, outer, next, at(next, 0), 2, outer);
        });
        byte[] expected = new byte[80];
        // The bounds are 1 and 40, so alignment to 8 makes the extent 40.
        for (int item : new int[] {0, 40}) {
            for (int[] field : new int[][] {{1, 1}, {8, 2}, {16, 8}, {24, 2}, {32, 8}}) {
                System.arraycopy(data, item + field[0], expected, item + field[0], field[1]);
            }
        }
        assertArrayEquals(expected, localBytes());
        assertArrayEquals(expected, back);
    }

    @Test
    void theReceivingSideMayBeLarger() {
        open(16);
        store(MemorySegment.ofArray(counting(1, 4)));
        int[] got = {-1, -1, -1};
        epoch(() -> {
            win.put(new int[] {9}, 1, MPI.INT, next, at(next, 0), 2, MPI.INT);
            win.get(got, 3, MPI.INT, next, at(next, 8), 2, MPI.INT);
        });
        assertArrayEquals(new int[] {9, 2, 3, 4}, localInts());
        assertArrayEquals(new int[] {3, 4, -1}, got);
    }

    @Test
    void aTypeMayBeFreedWhileItsIrregularTransferIsPending() {
        int blocks = 20_000;
        int[] lengths = IntStream.range(0, blocks).map(i -> 1 + i * i % 3).toArray();
        int[] starts = IntStream.range(0, blocks).map(i -> 6 * i + i * i % 7 % 3).toArray();
        int count = IntStream.of(lengths).sum();
        open(24L * blocks);
        int[] back = new int[count];
        epoch(() -> {
            try (Datatype type = Datatype.createIndexed(lengths, starts, MPI.INT)) {
                type.commit();
                win.accumulate(counting(1, count), count, MPI.INT, next, at(next, 0), 1, type, MPI.SUM);
                win.getAccumulate(null, 0, MPI.INT, back, count, MPI.INT, next, at(next, 0), 1, type, MPI.NO_OP);
            }
        });
        int[] expected = new int[6 * blocks];
        for (int block = 0, value = 1; block < blocks; value += lengths[block], block++) {
            System.arraycopy(counting(value, lengths[block]), 0, expected, starts[block], lengths[block]);
        }
        assertArrayEquals(expected, localInts());
        assertArrayEquals(counting(1, count), back);
    }

    @Test
    void aStridedAccumulateIsLocallyCompleteAfterFlushLocal() {
        int count = 300_000;
        open(8L * count);
        Datatype everyOther = committed(Datatype.createVector(count, 1, 2, MPI.INT));
        int[] values = counting(0, 2 * count);
        epoch(() -> {
            win.accumulate(values, 1, everyOther, next, at(next, 0), 1, everyOther, MPI.SUM);
            win.flushLocal(next);
            Arrays.fill(values, -1);
        });
        assertArrayEquals(IntStream.range(0, 2 * count).map(i -> i % 2 == 0 ? i : 0).toArray(), localInts());
    }

    @Test
    void maxlocThroughAVectorOfPairsLeavesTheGapsAlone() {
        open(24);
        store(MemorySegment.ofArray(new int[] {5, 9, -7, -7, 5, 9}));
        Datatype outerPairs = committed(Datatype.createVector(2, 1, 2, MPI.INT2));
        epoch(() -> win.accumulate(new int[] {6, 1, 5, 2}, 2, MPI.INT2, next, at(next, 0), 1, outerPairs, MPI.MAXLOC));
        assertArrayEquals(new int[] {6, 1, -7, -7, 5, 2}, localInts());
    }

    @Test
    void pairsMayBePackedWithoutTheirPadding() {
        int count = 6;
        open(12L * count);
        Datatype packed = committed(Datatype.createResized(MPI.DOUBLE_INT, 0, 12));
        byte[] old = packedPairs(count, i -> i % 2 == 0 ? 100 + i : -1, 7);
        store(MemorySegment.ofArray(old));
        byte[] operands = packedPairs(count, i -> i, 7);
        byte[] fetched = new byte[old.length];
        epoch(() ->
                win.getAccumulate(
                        operands, count, packed, fetched, count, packed, next, at(next, 0), count, packed, MPI.MAXLOC));
        assertArrayEquals(old, fetched);
        assertArrayEquals(packedPairs(count, i -> i % 2 == 0 ? 100 + i : i, 7), localBytes());
    }

    private static byte[] packedPairs(int count, IntToDoubleFunction value, int index) {
        ByteBuffer pairs = ByteBuffer.allocate(12 * count).order(ByteOrder.nativeOrder());
        IntStream.range(0, count).forEach(i -> pairs.putDouble(value.applyAsDouble(i)).putInt(index));
        return pairs.array();
    }
}
