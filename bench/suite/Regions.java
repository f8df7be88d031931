package suite;

import static suite.Harness.IS_ORIGIN;
import static suite.Harness.IS_TARGET;
import static suite.Harness.ORIGIN;
import static suite.Harness.TARGET;
import static suite.Harness.WORLD;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.Arrays;
import mpi.MPI;
import mpi.Win;

/** Dynamic windows with many regions, and with regions that change between accesses. */
final class Regions {
    private static final int[] COUNTS = {1, 100_000};
    private static final int REGION_BYTES = 64;

    /** A prime, so that steps of it visit every region, in an order that no prefetcher follows far. */
    private static final int STEP = 7919;

    private final Harness harness;
    private final Win win;
    private final ByteBuffer data = Kind.library(Long.BYTES);
    private final MemorySegment[] regions;
    private final long[] bases;
    private final long[] news = new long[1];
    private int current;

    private Regions(Harness harness, Win win, MemorySegment memory, int count) {
        this.harness = harness;
        this.win = win;
        regions = new MemorySegment[count];
        bases = new long[count];
        if (IS_TARGET) {
            Arrays.setAll(regions, i -> memory.asSlice((long) i * REGION_BYTES, REGION_BYTES));
            Arrays.setAll(bases, i -> win.attach(regions[i]));
        }
        WORLD.bcast(bases, count, MPI.LONG, TARGET);
    }

    static void run(Harness harness) {
        for (int count : COUNTS) {
            String name = "regions/" + count + "/";
            if (Arrays.stream(new String[] {"put", "reattach", "changing"})
                    .noneMatch(call -> harness.wants(name + call, Long.BYTES))) {
                continue;
            }
            MemorySegment memory = MPI.allocMem(IS_TARGET ? (long) count * REGION_BYTES : 0);
            try (Win win = Win.createDynamic(MPI.INFO_NULL, WORLD);
                    Win.Epoch epoch = win.lockAll(0)) {
                new Regions(harness, win, memory, count).time(name);
            }
            MPI.freeMem(memory);
        }
    }

    private void time(String name) {
        harness.atOrigin(name + "put", Long.BYTES, () -> put(bases[next()]));
        harness.everywhere(
                name + "reattach",
                Long.BYTES,
                () -> {
                    if (IS_TARGET) {
                        reattach();
                    }
                });
        // Includes the round trip that tells the origin of the new region, and the target that the put is done.
        harness.everywhere(
                name + "changing",
                Long.BYTES,
                () -> {
                    if (IS_TARGET) {
                        news[0] = reattach();
                        WORLD.send(news, 1, MPI.LONG, ORIGIN, 0);
                        WORLD.recv(news, 0, MPI.LONG, ORIGIN, 0);
                    } else if (IS_ORIGIN) {
                        WORLD.recv(news, 1, MPI.LONG, TARGET, 0);
                        put(news[0]);
                        WORLD.send(news, 0, MPI.LONG, TARGET, 0);
                    }
                });
    }

    private void put(long base) {
        win.put(data, 1, MPI.LONG, TARGET, base, 1, MPI.LONG);
        win.flush(TARGET);
    }

    private long reattach() {
        MemorySegment region = regions[next()];
        win.detach(region);
        return win.attach(region);
    }

    private int next() {
        current = (current + STEP) % bases.length;
        return current;
    }
}
