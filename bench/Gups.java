import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemorySegment;
import java.nio.LongBuffer;
import java.util.Locale;
import mpi.Intracomm;
import mpi.MPI;
import mpi.Win;

/**
 * Random updates to a distributed table: every rank XORs random numbers into the entries that they select. Prints the
 * nanoseconds for each update of one rank, warm-up included. c/gups.c is the same program.
 *
 * <pre>bin/mpirun -np 2 bench/Gups.java [UPDATES_PER_RANK]</pre>
 */
public final class Gups {
    private static final int ENTRIES_PER_RANK = 1 << 20;

    /** The updates between flushes. */
    private static final int BATCH = 1024;

    private Gups() {}

    public static void main(String[] args) {
        MPI.Init(args);
        Intracomm world = MPI.COMM_WORLD;
        long batches = Math.ceilDiv(args.length > 0 ? Long.parseLong(args[0]) : 30_000_000, BATCH);
        try (Win win = Win.allocate((long) ENTRIES_PER_RANK * Long.BYTES, Long.BYTES, MPI.INFO_NULL, world);
                Win.Epoch epoch = win.lockAll(0)) {
            win.memory().fill((byte) 0);
            win.sync();
            world.barrier();
            double start = MPI.wtime();
            LongBuffer values = MPI.newLongBuffer(BATCH);
            LongBuffer[] slots = new LongBuffer[BATCH];
            for (int k = 0; k < BATCH; k++) {
                slots[k] = MPI.slice(values, k);
            }
            long random = seed(world.getRank());
            for (long batch = 0; batch < batches; batch++) {
                random = update(win, world.getSize(), slots, random);
            }
            world.barrier();
            double seconds = MPI.wtime() - start;
            win.sync();
            check(win.memory(), world.getRank(), world.getSize(), batches * BATCH);
            world.barrier();
            if (world.getRank() == 0) {
                System.out.printf(Locale.ROOT, "program/gups,8,%.2f%n", seconds * 1e9 / (double) (batches * BATCH));
            }
        }
        MPI.Finalize();
    }

    /** One batch. Each update has its own slot, since an origin buffer must stay as it is until the flush. */
    private static long update(Win win, int ranks, LongBuffer[] slots, long state) {
        long random = state;
        for (LongBuffer slot : slots) {
            random = next(random);
            slot.put(0, random);
            win.accumulate(slot, 1, MPI.LONG, owner(random, ranks), entry(random), 1, MPI.LONG, MPI.BXOR);
        }
        win.flushAll();
        return random;
    }

    /** Replays all ranks' updates to this rank's part. */
    private static void check(MemorySegment table, int rank, int ranks, long updates) {
        long[] entries = table.toArray(JAVA_LONG);
        for (int origin = 0; origin < ranks; origin++) {
            long random = seed(origin);
            for (long i = 0; i < updates; i++) {
                random = next(random);
                entries[entry(random)] ^= owner(random, ranks) == rank ? random : 0;
            }
        }
        for (int i = 0; i < entries.length; i++) {
            if (entries[i] != 0) {
                throw new IllegalStateException("entry " + i + " of rank " + rank + " is wrong");
            }
        }
    }

    private static long seed(int rank) {
        return (rank + 1) * 0x9E3779B97F4A7C15L;
    }

    /** A xorshift generator. */
    private static long next(long previous) {
        long x = previous ^ previous << 13;
        x ^= x >>> 7;
        return x ^ x << 17;
    }

    private static int owner(long random, int ranks) {
        return (int) (((random >>> 32) * ranks) >>> 32);
    }

    private static int entry(long random) {
        return (int) random & (ENTRIES_PER_RANK - 1);
    }
}
