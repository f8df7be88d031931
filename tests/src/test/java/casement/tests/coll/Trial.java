package casement.tests.coll;

import java.lang.foreign.Arena;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import mpi.Intracomm;
import mpi.MPI;
import mpi.Request;

/** One random collective call. All ranks draw the same call from the seed, and can work out each other's data. */
final class Trial {
    private static final int TRIALS = 24;

    final Intracomm comm;
    final int rank;
    final int size;
    final int root;
    final boolean inPlace;

    /** Items per rank, on both sides of each size at which the algorithm or the way of sending changes. */
    final int count;

    /** The same on every rank. */
    final SplittableRandom shared;

    private final SplittableRandom own;
    private final long seed;
    private final boolean blocking;
    private final Arena arena;

    private Trial(Intracomm comm, int seed, Arena arena) {
        this.comm = comm;
        this.seed = seed;
        this.arena = arena;
        rank = comm.getRank();
        size = comm.getSize();
        shared = new SplittableRandom(seed);
        own = new SplittableRandom(seed * 1000L + rank + 1);
        root = shared.nextInt(size);
        blocking = seed % 4 != 0;
        inPlace = seed % 8 >= 4;
        count = shared.nextInt(new int[] {2, 16, 200, 1500, 2500 + 120_000 / size / size}[seed % 5]);
    }

    /** Runs trials on a communicator whose order keeps nodes together, and on one whose order does not. */
    static void repeat(Consumer<Trial> check) {
        int worldRank = MPI.COMM_WORLD.getRank();
        try (Intracomm shuffled = MPI.COMM_WORLD.split(0, worldRank % 3)) {
            // Enough for it to change from messages to shared memory among the trials.
            for (int call = 0; call < 12; call++) {
                shuffled.barrier();
            }
            for (int seed = 0; seed < TRIALS; seed++) {
                try (Arena arena = Arena.ofConfined()) {
                    check.accept(new Trial(seed % 3 == 0 ? shuffled : MPI.COMM_WORLD, seed, arena));
                } catch (AssertionError | RuntimeException e) {
                    throw new AssertionError("with seed " + seed + ": " + e.getMessage(), e);
                }
            }
        }
    }

    boolean isRoot() {
        return rank == root;
    }

    /** Makes the call in one of its two forms. */
    void call(Runnable blockingForm, Supplier<Request> nonblockingForm) {
        if (blocking) {
            blockingForm.run();
        } else {
            nonblockingForm.get().waitFor();
        }
    }

    /** What one rank has for another. */
    long[] data(int from, int to, int items) {
        return new SplittableRandom((seed * 100 + from) * 100 + to).longs(items).toArray();
    }

    /** A buffer whose container and datatype are this rank's own choice. */
    Items items(long[] values) {
        return items(values, own.nextInt(3) == 0);
    }

    Items items(long[] values, boolean spread) {
        return new Items(values, spread, own, arena);
    }

    static long[] blank(int items) {
        long[] values = new long[items];
        Arrays.fill(values, Items.BLANK);
        return values;
    }

    /** How many items one rank has for another, where that varies. Often none. */
    int share(int from, int to) {
        SplittableRandom random = new SplittableRandom((seed * 100 + to) * 100 + from);
        return random.nextInt(4) == 0 ? 0 : random.nextInt(2 * count + 1);
    }

    Arrangement even() {
        return Arrangement.of(size, part -> count, false);
    }

    /** Parts of the given sizes, which this rank may choose to lay out backwards and with gaps. */
    Arrangement varying(IntUnaryOperator counts) {
        return Arrangement.of(size, counts, own.nextBoolean());
    }
}
