package suite;

import static suite.Harness.IS_ORIGIN;
import static suite.Harness.IS_TARGET;
import static suite.Harness.ORIGIN;
import static suite.Harness.TARGET;
import static suite.Harness.WORLD;

import java.nio.ByteBuffer;
import mpi.Comparison;
import mpi.MPI;
import mpi.Win;

/** The other ways to ask for a transfer: fetching, by request, with a signal, and without a buffer. */
final class Forms {
    private static final int LARGEST = 100_000;
    private static final int[] SIZES = {8, 24, 1000, LARGEST};
    private static final long SIGNAL = LARGEST;

    private final Harness harness;
    private final Win win;
    private final ByteBuffer data = Kind.library(LARGEST);
    private final ByteBuffer result = Kind.library(LARGEST);
    private long signals;

    private Forms(Harness harness, Win win) {
        this.harness = harness;
        this.win = win;
    }

    static void run(Harness harness) {
        try (Win win = Win.allocate(SIGNAL + Long.BYTES, 1, MPI.INFO_NULL, WORLD);
                Win.Epoch epoch = win.lockAll(0)) {
            Forms cases = new Forms(harness, win);
            for (int bytes : SIZES) {
                cases.signalRoundTrip(bytes);
            }
            for (int bytes : SIZES) {
                cases.withBuffers(bytes, bytes / Long.BYTES);
            }
            cases.withValues();
        }
    }

    private void withBuffers(int bytes, int n) {
        flushed("put", bytes, () -> win.put(data, n, MPI.LONG, TARGET, 0, n, MPI.LONG));
        flushed("rput", bytes, () -> win.rPut(data, n, MPI.LONG, TARGET, 0, n, MPI.LONG).waitFor());
        flushed(
                "put_signal",
                bytes,
                () -> win.putSignal(data, n, MPI.LONG, TARGET, 0, n, MPI.LONG, SIGNAL, 1, MPI.SUM));
        flushed("get", bytes, () -> win.get(result, n, MPI.LONG, TARGET, 0, n, MPI.LONG));
        flushed("rget", bytes, () -> win.rGet(result, n, MPI.LONG, TARGET, 0, n, MPI.LONG).waitFor());
        flushed("sum", bytes, () -> win.accumulate(data, n, MPI.LONG, TARGET, 0, n, MPI.LONG, MPI.SUM));
        flushed("rsum", bytes, () -> win.rAccumulate(data, n, MPI.LONG, TARGET, 0, n, MPI.LONG, MPI.SUM).waitFor());
        flushed(
                "get_sum",
                bytes,
                () -> win.getAccumulate(data, n, MPI.LONG, result, n, MPI.LONG, TARGET, 0, n, MPI.LONG, MPI.SUM));
        flushed(
                "rget_sum",
                bytes,
                () ->
                        win.rGetAccumulate(data, n, MPI.LONG, result, n, MPI.LONG, TARGET, 0, n, MPI.LONG, MPI.SUM)
                                .waitFor());
        flushed(
                "get_no_op",
                bytes,
                () -> win.getAccumulate(null, 0, null, result, n, MPI.LONG, TARGET, 0, n, MPI.LONG, MPI.NO_OP));
    }

    private void withValues() {
        flushed("put_long", Long.BYTES, () -> win.putLong(TARGET, 0, 1));
        flushed("get_long", Long.BYTES, () -> win.getLong(TARGET, 0));
        flushed("add_long", Long.BYTES, () -> win.addLong(TARGET, 0, 1));
        flushed("fetch_add_long", Long.BYTES, () -> win.fetchAndAdd(TARGET, 0, 1));
        flushed("compare_swap_long", Long.BYTES, () -> win.compareAndSwap(TARGET, 0, 0, 0));
        flushed("fetch_add_int", Integer.BYTES, () -> win.fetchAndAddInt(TARGET, 8, 1));
        flushed("compare_swap_int", Integer.BYTES, () -> win.compareAndSwapInt(TARGET, 8, 0, 0));
        flushed("fetch_add_double", Double.BYTES, () -> win.fetchAndAddDouble(TARGET, 16, 1));
    }

    private void flushed(String name, int bytes, Runnable call) {
        harness.atOrigin(
                "form/" + name,
                bytes,
                () -> {
                    call.run();
                    win.flush(TARGET);
                });
    }

    private void signalRoundTrip(int bytes) {
        harness.everywhere(
                "form/signal_round_trip",
                bytes,
                () -> {
                    signals++;
                    if (IS_ORIGIN) {
                        signal(TARGET, bytes);
                        win.waitUntil(SIGNAL, Comparison.EQ, signals);
                    } else if (IS_TARGET) {
                        win.waitUntil(SIGNAL, Comparison.EQ, signals);
                        signal(ORIGIN, bytes);
                    }
                });
    }

    private void signal(int rank, int bytes) {
        win.putSignal(data, bytes, MPI.BYTE, rank, 0, bytes, MPI.BYTE, SIGNAL, signals, MPI.REPLACE);
    }
}
