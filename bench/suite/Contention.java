package suite;

import static suite.Harness.TARGET;
import static suite.Harness.WORLD;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import mpi.MPI;
import mpi.Win;

/** Several ranks, or several threads of the origin, at work on one target. A time is that of one worker's operation. */
final class Contention {
    /** Far enough apart to share no cache line. */
    private static final long NEAR = 128;

    private static final long FAR = 1 << 16;

    private Contention() {}

    static void run(Harness harness, int threads) {
        Exposed.locked(
                FAR * Math.max(threads, WORLD.getSize()),
                win -> {
                    long rank = WORLD.getRank();
                    harness.everywhere("contended/same_word", Long.BYTES, () -> win.fetchAndAdd(TARGET, 0, 1));
                    harness.everywhere(
                            "contended/near_words", Long.BYTES, () -> win.fetchAndAdd(TARGET, rank * NEAR, 1));
                    harness.everywhere("contended/far_words", Long.BYTES, () -> win.fetchAndAdd(TARGET, rank * FAR, 1));
                    for (int count = 1; count <= threads; count *= 2) {
                        withThreads(harness, win, count);
                    }
                });
    }

    private static void withThreads(Harness harness, Win win, int count) {
        for (int bytes : new int[] {8, 1000}) {
            time(
                    harness,
                    "put",
                    bytes,
                    count,
                    thread -> {
                        ByteBuffer data = Kind.library(bytes);
                        return () -> {
                            win.put(data, bytes, MPI.BYTE, TARGET, thread * FAR, bytes, MPI.BYTE);
                            win.flush(TARGET);
                        };
                    });
        }
        time(harness, "fetch_add", Long.BYTES, count, thread -> () -> win.fetchAndAdd(TARGET, thread * FAR, 1));
        time(
                harness,
                "round_trip",
                Long.BYTES,
                count,
                thread -> {
                    ByteBuffer data = Kind.library(Long.BYTES);
                    return () -> Headline.pingPong(data, data, Long.BYTES);
                });
    }

    private static void time(Harness harness, String call, int bytes, int count, IntFunction<Runnable> stepOfThread) {
        boolean works = Harness.IS_ORIGIN || call.equals("round_trip");
        List<IntConsumer> loops =
                IntStream.range(0, works ? count : 0)
                        .mapToObj(thread -> Harness.repeating(stepOfThread.apply(thread)))
                        .toList();
        try (ExecutorService pool = Executors.newFixedThreadPool(count)) {
            harness.loop(
                    "threads/" + count + "/" + call,
                    bytes,
                    1,
                    times ->
                            CompletableFuture.allOf(
                                            loops.stream()
                                                    .map(loop ->
                                                            CompletableFuture.runAsync(() -> loop.accept(times), pool))
                                                    .toArray(CompletableFuture<?>[]::new))
                                    .join());
        }
    }
}
