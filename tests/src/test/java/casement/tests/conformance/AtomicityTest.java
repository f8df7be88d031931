package casement.tests.conformance;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import mpi.Datatype;
import mpi.MPI;
import mpi.Op;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.provider.MethodSource;

/** Accumulates that race, from the target itself and from origins on and off its node, and their order. */
@MethodSource(Setup.ONE_PER_PATH)
@Tag("optimised")
class AtomicityTest extends WindowSuite {
    private static final int ROUNDS = 120;

    @Test
    void noFetchedCounterValueRepeats() {
        // The counter straddles a cache line, where hardware atomics would not do.
        long offset = 61;
        open(128);
        long[] tickets = new long[ROUNDS];
        epoch(() -> Arrays.setAll(tickets, round -> takeTicket(round + rank, at(0, offset))));
        long[] all = gather(tickets);
        Arrays.sort(all);
        assertArrayEquals(LongStream.range(0, all.length).toArray(), all);
        assertEquals(rank == 0 ? all.length : 0, load(offset));
    }

    private long takeTicket(int turn, long counter) {
        long[] one = {1};
        long[] old = new long[1];
        switch (turn % 4) {
            case 0 -> win.fetchAndOp(one, old, MPI.LONG, 0, counter, MPI.SUM);
            case 1 -> win.getAccumulate(one, 1, MPI.LONG, old, 1, MPI.LONG, 0, counter, 1, MPI.LONG, MPI.SUM);
            case 2 -> old[0] = win.fetchAndAdd(0, counter, 1);
            default -> {
                long guess;
                do {
                    guess = old[0];
                    win.compareAndSwap(new long[] {guess + 1}, new long[] {guess}, old, MPI.LONG, 0, counter);
                    win.flushLocal(0);
                } while (old[0] != guess);
            }
        }
        win.flushLocal(0);
        return old[0];
    }

    @Test
    void bulkAndSingleAccumulatesLoseNoUpdate() {
        int count = 5000;
        int rounds = 40;
        open(4 + 8L * count);
        long[] ones = LongStream.generate(() -> 1).limit(count).toArray();
        long[] expected = LongStream.generate(() -> (long) rounds * size).limit(count).toArray();
        epoch(
                Sync.FENCE,
                () -> {
                    for (int round = 0; round < rounds; round++) {
                        // Ranks cut the array at different places, so their calls overlap without starting together.
                        int cut = 1 + (round * 131 + rank * 977) % (count - 2);
                        add(ones, cut + 1, count - cut - 1);
                        add(ones, cut, 1);
                        add(ones, 0, cut);
                    }
                });
        assertArrayEquals(rank == 0 ? expected : new long[count], local.asSlice(4).toArray(JAVA_LONG_UNALIGNED));
    }

    @Test
    void stridedAndDenseAccumulatesLoseNoUpdate() {
        int count = 12_000;
        int rounds = 20;
        open(4 + 8L * count);
        long[] ones = LongStream.generate(() -> 1).limit(count).toArray();
        Datatype everyOther = committed(Datatype.createVector(count / 2, 1, 2, MPI.LONG));
        epoch(
                Sync.FENCE,
                () -> {
                    for (int round = rank; round < rank + rounds; round++) {
                        if (round % 2 == 0) {
                            add(ones, 0, count);
                        } else {
                            win.accumulate(ones, count / 2, MPI.LONG, 0, at(0, 4), 1, everyOther, MPI.SUM);
                            win.accumulate(ones, count / 2, MPI.LONG, 0, at(0, 12), 1, everyOther, MPI.SUM);
                        }
                    }
                });
        long each = rank == 0 ? (long) rounds * size : 0;
        assertArrayEquals(
                LongStream.generate(() -> each).limit(count).toArray(), local.asSlice(4).toArray(JAVA_LONG_UNALIGNED));
    }

    private void add(long[] values, int first, int count) {
        win.accumulate(values, count, MPI.LONG, 0, at(0, 4 + 8L * first), count, MPI.LONG, MPI.SUM);
    }

    @Test
    void aSixteenByteElementIsNeverTorn() {
        int count = 300;
        open(8 + 16L * count);
        double[] written = new double[2 * count];
        double[] read = new double[2 * count];
        Datatype type = MPI.DOUBLE_COMPLEX;
        epoch(() -> {
            for (int round = 0; round < ROUNDS / 2; round++) {
                Arrays.fill(written, round * size + rank);
                win.accumulate(written, count, type, 0, at(0, 8), count, type, MPI.REPLACE);
                win.getAccumulate(null, 0, type, read, count, type, 0, at(0, 8), count, type, MPI.NO_OP);
                win.flushLocal(0);
                for (int i = 0; i < count; i++) {
                    assertEquals(read[2 * i], read[2 * i + 1]);
                }
            }
        });
    }

    @Test
    void aSmallAccumulateDoesNotOvertakeALargeOne() {
        int count = 200_000;
        open(8L * count);
        long[] large = LongStream.generate(() -> 7).limit(count).toArray();
        long[] last = new long[1];
        long end = at(next, 8L * (count - 1));
        epoch(() -> {
            win.accumulate(large, count, MPI.LONG, next, at(next, 0), count, MPI.LONG, MPI.REPLACE);
            win.accumulate(new long[] {1, 2}, 2, MPI.LONG, next, at(next, 0), 2, MPI.LONG, MPI.REPLACE);
            win.fetchAndOp(new long[] {3}, last, MPI.LONG, next, end, MPI.PROD);
        });
        assertEquals(7, last[0]);
        assertArrayEquals(new long[] {1, 2, 7, 21}, new long[] {load(0), load(8), load(16), load(8L * (count - 1))});
    }

    @Test
    void aLargeFetchDoesNotSeeALaterWrite() {
        int count = 200_000;
        open(8L * count);
        long[] read = new long[count];
        epoch(() -> {
            win.getAccumulate(null, 0, MPI.LONG, read, count, MPI.LONG, next, at(next, 0), count, MPI.LONG, MPI.NO_OP);
            win.accumulate(new long[] {5}, 1, MPI.LONG, next, at(next, 8L * (count - 1)), 1, MPI.LONG, MPI.REPLACE);
        });
        assertArrayEquals(new long[count], read);
        assertEquals(5, load(8L * (count - 1)));
    }

    @Test
    void replaceAndMaxlocApplyInProgramOrderAndTiesGoToTheSmallerIndex() {
        open(16);
        store(MemorySegment.ofArray(new int[] {0, 0, -1, 99}));
        epoch(() -> {
            pair(next, 0, 50, 1, MPI.MAXLOC);
            pair(next, 0, 3, 8, MPI.REPLACE);
            pair(next, 0, 3, 6, MPI.MINLOC);
            pair(next, 0, 2, 0, MPI.MAXLOC);
            pair(0, 8, 4, size - rank, MPI.MAXLOC);
        });
        assertArrayEquals(rank == 0 ? new int[] {3, 6, 4, 1} : new int[] {3, 6, -1, 99}, localInts());
    }

    private void pair(int target, long offset, int value, int index, Op op) {
        win.accumulate(new int[] {value, index}, 1, MPI.INT2, target, at(target, offset), 1, MPI.INT2, op);
    }

    @Test
    void threadsShareAnEpoch() {
        int threads = 3;
        open(8);
        epoch(() -> {
            try (ExecutorService pool = Executors.newFixedThreadPool(threads)) {
                Runnable count =
                        () ->
                                IntStream.range(0, ROUNDS / 2)
                                        .forEach(round -> {
                                            win.accumulate(
                                                    new long[] {1}, 1, MPI.LONG, 0, at(0, 0), 1, MPI.LONG, MPI.SUM);
                                            win.flush(0);
                                            assertTrue(win.fetchAndAdd(0, at(0, 0), 1) > round);
                                        });
                Stream.generate(() -> CompletableFuture.runAsync(count, pool))
                        .limit(threads)
                        .toList()
                        .forEach(CompletableFuture::join);
            }
        });
        assertEquals(rank == 0 ? (long) size * threads * ROUNDS : 0, load(0));
    }

    /** Mellor-Crummey and Scott's queue lock guards a counter that is read and written by plain get and put. */
    @Test
    void aQueueLockExcludes() {
        long tail = 0;
        long successor = 8;
        long granted = 16;
        long counter = 24;
        long me = rank + 1L;
        int rounds = 15;
        open(32);
        epoch(() -> {
            for (int round = 1; round <= rounds; round++) {
                swap(rank, successor, 0);
                swap(rank, granted, 0);
                int ahead = (int) swap(0, tail, me) - 1;
                if (ahead >= 0) {
                    swap(ahead, successor, me);
                    awaitNonZero(granted);
                }
                long[] count = get(0, counter, 1);
                win.flush(0);
                put(0, counter, count[0] + 1);
                win.flush(0);
                if (win.compareAndSwap(0, at(0, tail), me, 0) != me) {
                    swap((int) awaitNonZero(successor) - 1, granted, 1);
                }
            }
        });
        assertEquals(rank == 0 ? (long) rounds * size : 0, load(counter));
    }

    private long swap(int target, long offset, long value) {
        long[] old = new long[1];
        win.fetchAndOp(new long[] {value}, old, MPI.LONG, target, at(target, offset), MPI.REPLACE);
        win.flush(target);
        return old[0];
    }

    private long awaitNonZero(long offset) {
        while (load(offset) == 0) {
            Thread.yield();
            win.sync();
        }
        return load(offset);
    }
}
