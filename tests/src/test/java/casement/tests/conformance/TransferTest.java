package casement.tests.conformance;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import mpi.MPI;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.provider.MethodSource;

/** The bytes that operations move, for every kind of window memory. */
@MethodSource(Setup.EVERY)
class TransferTest extends WindowSuite {
    private static final int MARGIN = 3;

    /** Either side of a word, a page, a batch and a frame. */
    private static final int[] LENGTHS = {1, 2, 3, 4, 7, 8, 9, 4097, 16 * 1024, 70_001, 400_000};

    @Test
    void putAndGetWorkUnderEverySynchronisation() {
        open(16);
        for (Sync sync : Sync.values()) {
            long round = 100L * sync.ordinal();
            store(8, round - rank);
            long[][] got = new long[1][];
            epoch(
                    sync,
                    () -> {
                        put(next, 0, round + rank);
                        got[0] = get(previous, 8, 1);
                    });
            assertEquals(round + previous, load(0), sync.name());
            assertEquals(round - previous, got[0][0], sync.name());
        }
    }

    @Test
    void everyLengthArrivesWholeAndTouchesNothingElse() {
        open(Arrays.stream(LENGTHS).sum() + MARGIN * (LENGTHS.length + 1L));
        byte[] expected = new byte[(int) local.byteSize()];
        List<byte[]> fetched = new ArrayList<>();
        epoch(() -> {
            int offset = MARGIN;
            for (int length : LENGTHS) {
                win.put(pattern(rank + length, length), length, MPI.BYTE, next, at(next, offset), length, MPI.BYTE);
                win.flush(next);
                fetched.add(new byte[length + MARGIN]);
                win.get(fetched.getLast(), length, MPI.BYTE, next, at(next, offset), length, MPI.BYTE);
                System.arraycopy(pattern(previous + length, length), 0, expected, offset, length);
                offset += length + MARGIN;
            }
        });
        assertArrayEquals(expected, localBytes());
        for (int i = 0; i < LENGTHS.length; i++) {
            int length = LENGTHS[i];
            assertArrayEquals(Arrays.copyOf(pattern(rank + length, length), length + MARGIN), fetched.get(i));
        }
    }

    @Test
    void everyRankAccumulatesIntoEveryRankAtOddOffsets() {
        int count = 3001;
        open(1 + 8L * count);
        long[] values = LongStream.range(0, count).map(i -> i * (rank + 1)).toArray();
        epoch(() -> {
            for (int target = 0; target < size; target++) {
                win.accumulate(values, count, MPI.LONG, target, at(target, 1), count, MPI.LONG, MPI.SUM);
                win.fetchAndAdd(target, at(target, 1), 1);
            }
        });
        long[] expected = LongStream.range(0, count).map(i -> i * size * (size + 1) / 2).toArray();
        expected[0] = size;
        assertArrayEquals(expected, local.asSlice(1).toArray(JAVA_LONG_UNALIGNED));
    }

    @Test
    void theOriginMayBeTheTargetAndItsBufferMayLieInTheWindow() {
        open(24);
        store(0, 40 + rank);
        epoch(() -> {
            win.put(local, 1, MPI.LONG, rank, at(rank, 8), 1, MPI.LONG);
            win.get(local.asSlice(16), 1, MPI.LONG, next, at(next, 0), 1, MPI.LONG);
        });
        assertArrayEquals(new long[] {40 + rank, 40 + rank, 40 + next}, localLongs());
    }

    @Test
    void anAccessThatCrossesTheEndTouchesNothing() {
        open(64);
        for (Call call : Call.values()) {
            for (long offset : new long[] {57, 64, 1L << 33}) {
                assertRaises(
                        MPI.ERR_RMA_RANGE,
                        Handler.WINDOW,
                        () -> epoch(() -> call.issue(win, next, at(next, offset))),
                        call + " at " + offset);
            }
        }
        assertArrayEquals(new byte[64], localBytes());
        assertUsable();
    }

    @Test
    void aLongPutThatCrossesTheEndWritesNotEvenItsStart() {
        int bytes = 300_000;
        open(bytes);
        assertRaises(
                MPI.ERR_RMA_RANGE,
                () -> epoch(() -> win.put(pattern(1, bytes), bytes, MPI.BYTE, next, at(next, 1), bytes, MPI.BYTE)));
        assertArrayEquals(new byte[bytes], localBytes());
    }

    @Test
    void partsMayDifferInSizeAndBeEmpty() {
        open(8L * rank);
        int last = size - 1;
        epoch(
                Sync.FENCE,
                () -> {
                    if (rank < last) {
                        put(last, 8L * rank, rank + 1);
                    }
                });
        assertEquals(8L * rank, local.byteSize());
        assertArrayEquals(rank == last ? LongStream.rangeClosed(1, last).toArray() : new long[rank], localLongs());
        assertRaises(MPI.ERR_RMA_RANGE, () -> epoch(() -> put(0, 0, 1)));
    }
}
