package suite;

import com.sun.management.ThreadMXBean;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.function.IntConsumer;
import java.util.function.IntToLongFunction;
import mpi.Intracomm;
import mpi.MPI;

/**
 * Times cases. Each runs in rounds of about equal length, which start with a barrier and last as long as their slowest
 * rank. The first rounds warm up, and the result is the median of the rest. All ranks make the same calls here.
 *
 * <p>A case is named {@code NAME/BYTES}. c/headline.c measures in the same way.
 */
final class Harness {
    static final Intracomm WORLD = MPI.COMM_WORLD;
    static final int ORIGIN = 0;

    /** The last rank, which is on another node if the job has one. */
    static final int TARGET = WORLD.getSize() - 1;

    static final boolean IS_ORIGIN = WORLD.getRank() == ORIGIN;
    static final boolean IS_TARGET = WORLD.getRank() == TARGET;

    private static final int WARM_UP_ROUNDS = 24;

    /** The warm-up goes on until no rank has compiled anything for this many rounds, but not beyond the maximum. */
    private static final int CALM_ROUNDS = 8;

    private static final int MAX_WARM_UP_ROUNDS = 200;
    private static final int ROUNDS = 9;
    private static final int MAX_GROWTH = 8;
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    private static final CompilationMXBean COMPILER = ManagementFactory.getCompilationMXBean();

    /** The most that any rank took in one round: time on the wall, time that counts, heap bytes and compiler's time. */
    private record Cost(long wall, long nanos, long garbage, long compilerMillis) {}

    private final Options options;
    private final Report report;

    Harness(Options options, Report report) {
        this.options = options;
        this.report = report;
    }

    boolean wants(String name, long bytes) {
        return bytes <= options.maxBytes() && options.cases().matcher(name + "/" + bytes).find();
    }

    /** Times a step that only the origin takes. */
    void atOrigin(String name, long bytes, Runnable step) {
        loop(name, bytes, 1, IS_ORIGIN ? repeating(step) : times -> {});
    }

    /** Times a step that all ranks take. */
    void everywhere(String name, long bytes, Runnable step) {
        loop(name, bytes, 1, repeating(step));
    }

    /** Times a loop that all ranks run, each turn of which is so many operations. It saves a call for each turn. */
    void loop(String name, long bytes, int operations, IntConsumer loop) {
        selfTimed(
                name,
                bytes,
                operations,
                times -> {
                    long start = System.nanoTime();
                    loop.accept(times);
                    return System.nanoTime() - start;
                });
    }

    /** As {@link #loop}, for one that returns the nanoseconds that count. */
    void selfTimed(String name, long bytes, int operations, IntToLongFunction loop) {
        if (!wants(name, bytes)) {
            return;
        }
        int times = warmUp(loop);
        long[] nanos = new long[ROUNDS];
        long[] garbage = new long[ROUNDS];
        for (int round = 0; round < ROUNDS; round++) {
            Cost cost = round(loop, times);
            nanos[round] = cost.nanos();
            garbage[round] = cost.garbage();
        }
        double count = (double) times * operations;
        report.add(name + "/" + bytes, bytes, median(nanos) / count, median(garbage) / count);
    }

    /** Returns how many turns fill a round. */
    private int warmUp(IntToLongFunction loop) {
        long goal = options.round().toNanos();
        long times = 1;
        for (int round = 0, calm = 0; round < (calm < CALM_ROUNDS ? MAX_WARM_UP_ROUNDS : WARM_UP_ROUNDS); ) {
            Cost cost = round(loop, (int) times);
            long wall = cost.wall();
            calm = cost.compilerMillis() == 0 ? calm + 1 : 0;
            round += wall >= goal / 2 || times == Integer.MAX_VALUE ? 1 : 0;
            long fitting = (long) ((double) times * goal / wall);
            times = Math.clamp(Math.clamp(fitting, times / 2, times * MAX_GROWTH), 1, Integer.MAX_VALUE);
        }
        return (int) times;
    }

    private static Cost round(IntToLongFunction loop, int times) {
        long compiled = COMPILER.getTotalCompilationTime();
        WORLD.barrier();
        long allocated = THREADS.getCurrentThreadAllocatedBytes();
        long start = System.nanoTime();
        long nanos = loop.applyAsLong(times);
        long wall = System.nanoTime() - start;
        long garbage = THREADS.getCurrentThreadAllocatedBytes() - allocated;
        long[] most = {wall, nanos, garbage, COMPILER.getTotalCompilationTime() - compiled};
        WORLD.allReduce(most, most.length, MPI.LONG, MPI.MAX);
        return new Cost(most[0], most[1], most[2], most[3]);
    }

    static IntConsumer repeating(Runnable step) {
        return times -> {
            for (int i = 0; i < times; i++) {
                step.run();
            }
        };
    }

    private static long median(long[] values) {
        return Arrays.stream(values).sorted().toArray()[values.length / 2];
    }
}
