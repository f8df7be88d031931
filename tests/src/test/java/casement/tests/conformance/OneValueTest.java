package casement.tests.conformance;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.util.List;
import java.util.stream.LongStream;
import mpi.Comparison;
import mpi.MPI;
import mpi.MPIException;
import mpi.Op;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.provider.MethodSource;

/** The calls that need no buffers, and signals. */
@MethodSource(Setup.ONE_PER_PATH)
class OneValueTest extends WindowSuite {
    @Test
    void eachFormTouchesItsOwnWidthAndReturnsWithoutAFlush() {
        open(21);
        for (Sync sync : Sync.values()) {
            local.fill((byte) 0);
            epoch(
                    sync,
                    () -> {
                        long wide = at(next, 0);
                        assertEquals(0, win.fetchAndAdd(next, wide, 1L << 40));
                        assertEquals(1L << 40, win.compareAndSwap(next, wide, 0, 5));
                        assertEquals(1L << 40, win.compareAndSwap(next, wide, 1L << 40, -6));
                        assertEquals(-6, win.getLong(next, wide));

                        long narrow = at(next, 8);
                        assertEquals(0, win.fetchAndAddInt(next, narrow, -3));
                        assertEquals(-3, win.compareAndSwapInt(next, narrow, 3, 5));
                        assertEquals(-3, win.compareAndSwapInt(next, narrow, -3, -9));
                        assertEquals(-9, win.getInt(next, narrow));

                        long real = at(next, 13);
                        assertEquals(0, win.fetchAndAddDouble(next, real, 1.5));
                        assertEquals(1.5, win.fetchAndAddDouble(next, real, 0.25));
                        assertEquals(1.75, win.getDouble(next, real));
                    });
            assertHolds(-6, -9, 1.75);
            epoch(
                    sync,
                    () -> {
                        win.putLong(next, at(next, 0), Long.MIN_VALUE);
                        win.putInt(next, at(next, 8), -1);
                        win.putDouble(next, at(next, 13), -0.1);
                    });
            assertHolds(Long.MIN_VALUE, -1, -0.1);
            epoch(
                    sync,
                    () -> {
                        win.addLong(next, at(next, 0), 3);
                        win.addInt(next, at(next, 8), 5);
                        win.addDouble(next, at(next, 13), 2);
                    });
            assertHolds(Long.MIN_VALUE + 3, 4, -0.1 + 2);
        }
    }

    private void assertHolds(long wide, int narrow, double real) {
        ByteBuffer expected = ByteBuffer.allocate(21).order(ByteOrder.nativeOrder());
        assertArrayEquals(expected.putLong(wide).putInt(narrow).putDouble(13, real).array(), localBytes());
    }

    @Test
    void aValueOutsideTheWindowIsRefusedByTheCallThatWouldReturnIt() {
        open(8);
        epoch(() -> {
            assertRaises(MPI.ERR_RMA_RANGE, () -> win.getLong(next, at(next, 1)));
            assertRaises(MPI.ERR_RMA_RANGE, () -> win.fetchAndAdd(next, at(next, 4), 1));
            assertRaises(MPI.ERR_RMA_RANGE, () -> win.compareAndSwapInt(next, at(next, 5), 0, 1));
            assertEquals(0, win.fetchAndAddInt(next, at(next, 4), 0));
        });
        assertEquals(0, load(0));
    }

    @Test
    void aSignalIsSeenOnlyAfterItsData() {
        int most = 50_000;
        open(16 + 8L * most);
        epoch(() -> {
            for (int round = 1; round <= 12; round++) {
                int count = round % 3 == 0 ? most : round;
                long[] data = LongStream.range(round, round + count).toArray();
                win.putSignal(
                        data, count, MPI.LONG, next, at(next, 16), count, MPI.LONG, at(next, 0), round, MPI.REPLACE);
                assertEquals(round, win.waitUntil(at(rank, 0), Comparison.GE, round));
                assertArrayEquals(data, local.asSlice(16, 8L * count).toArray(JAVA_LONG_UNALIGNED));
                // A signal with no data says that the slot is free again.
                win.putSignal(null, 0, MPI.LONG, previous, at(previous, 16), 0, MPI.LONG, at(previous, 8), 1, MPI.SUM);
                win.waitUntil(at(rank, 8), Comparison.EQ, round);
            }
        });
    }

    @Test
    void signalsFromAllRanksAddUp() {
        open(8 + 8L * size);
        epoch(() -> {
            win.putSignal(new long[] {rank}, 1, MPI.LONG, 0, at(0, 8 + 8L * rank), 1, MPI.LONG, at(0, 0), 1, MPI.SUM);
            if (rank == 0) {
                assertEquals(size, win.waitUntil(at(0, 0), Comparison.GT, size - 1));
                assertArrayEquals(LongStream.range(0, size).toArray(), local.asSlice(8).toArray(JAVA_LONG_UNALIGNED));
            }
        });
    }

    @Test
    void waitUntilReturnsTheFirstValueThatSatisfiesItsComparison() {
        record Case(Comparison comparison, long fails, long holds) {}
        List<Case> cases =
                List.of(
                        new Case(Comparison.EQ, 6, 5),
                        new Case(Comparison.NE, 5, 4),
                        new Case(Comparison.GT, 5, 6),
                        new Case(Comparison.GE, -1, 5),
                        new Case(Comparison.LT, 5, -1),
                        new Case(Comparison.LE, 6, 5));
        open(8);
        for (Case test : cases) {
            store(0, test.fails);
            epoch(() -> {
                if (rank % 2 == 0) {
                    signal(next);
                    assertEquals(test.holds, win.waitUntil(at(rank, 0), test.comparison, 5), test::toString);
                } else {
                    awaitSignal(previous);
                    win.accumulate(
                            new long[] {test.holds}, 1, MPI.LONG, previous, at(previous, 0), 1, MPI.LONG, MPI.REPLACE);
                }
            });
        }
    }

    @Test
    void aSignalIsNotRaisedForDataThatWasRefused() {
        open(16);
        assertRaises(MPI.ERR_RMA_RANGE, () -> epoch(() -> signalAfter(9, 0, MPI.SUM)));
        assertEquals(0, load(0));
        assertRaises(MPI.ERR_RMA_RANGE, () -> epoch(() -> signalAfter(8, 9, MPI.SUM)));
        assertRaises(MPI.ERR_OP, () -> epoch(() -> signalAfter(8, 0, MPI.MAX)));
        assertRaises(MPI.ERR_RMA_RANGE, () -> win.waitUntil(at(rank, 9), Comparison.EQ, 0));
        assertRaises(MPI.ERR_ARG, () -> win.waitUntil(at(rank, 0), null, 0));
        assertArrayEquals(new long[2], localLongs());
    }

    @Test
    void refusedDataOfAnySizeIsReportedOnce() {
        open(16);
        for (int count : new int[] {2, 1000, 100_000}) {
            LongBuffer data = MPI.newLongBuffer(count);
            int errors = 0;
            win.lockAll(0);
            for (Runnable call :
                    List.<Runnable>of(
                            () ->
                                    win.putSignal(
                                            data,
                                            count,
                                            MPI.LONG,
                                            next,
                                            at(next, 8),
                                            count,
                                            MPI.LONG,
                                            at(next, 0),
                                            1,
                                            MPI.SUM),
                            win::unlockAll)) {
                try {
                    call.run();
                } catch (MPIException refused) {
                    assertEquals(MPI.ERR_RMA_RANGE, refused.getErrorClass());
                    errors++;
                }
            }
            handled.clear();
            assertEquals(1, errors, count + " longs");
        }
        world.barrier();
        assertArrayEquals(new long[2], localLongs());
    }

    private void signalAfter(long data, long signal, Op op) {
        win.putSignal(new long[1], 1, MPI.LONG, next, at(next, data), 1, MPI.LONG, at(next, signal), 1, op);
    }
}
