package suite;

import static suite.Harness.IS_ORIGIN;
import static suite.Harness.IS_TARGET;
import static suite.Harness.ORIGIN;
import static suite.Harness.TARGET;
import static suite.Harness.WORLD;

import java.nio.ByteBuffer;
import java.util.function.IntConsumer;
import mpi.MPI;
import mpi.Request;
import mpi.Win;

/**
 * Latency (one operation and a flush), and bandwidth and rate (a burst of them and a flush), on each flavour of window
 * and for messages. c/headline.c has the same cases.
 */
final class Headline {
    private static final int LARGEST = 1 << 20;
    private static final int[] SIZES = {8, 512, 4096, 65536, LARGEST};
    private static final int[] BURST_SIZES = {8, 4096};
    private static final int BURST = 64;

    private static final long BUSY_NANOS = 10_000_000;

    /** Long enough for the target to have left the barrier. */
    private static final long HEAD_START_NANOS = 1_000_000;

    private final Harness harness;
    private final ByteBuffer data = MPI.newByteBuffer(LARGEST);
    private final ByteBuffer result = MPI.newByteBuffer(LARGEST);
    private final ByteBuffer expected = MPI.newByteBuffer(Long.BYTES);

    private Headline(Harness harness) {
        this.harness = harness;
        // Pages that were never written may all be one page of zeros, which is quicker to read than real data.
        data.put(0, new byte[LARGEST]);
    }

    static void run(Harness harness) {
        Headline cases = new Headline(harness);
        for (String flavour : Exposed.FLAVOURS) {
            Exposed.with(
                    flavour,
                    LARGEST,
                    exposed -> {
                        try (Win.Epoch epoch = exposed.win().lockAll(0)) {
                            cases.latencies(flavour, exposed.win(), exposed.base());
                            cases.atomics(flavour, exposed.win(), exposed.base());
                            cases.bursts(flavour, exposed.win(), exposed.base());
                        }
                        cases.epochs(flavour, exposed.win(), exposed.base());
                    });
        }
        cases.messages();
        cases.collectives();
    }

    private void atOrigin(String name, int bytes, int operations, IntConsumer loop) {
        harness.loop(name, bytes, operations, IS_ORIGIN ? loop : times -> {});
    }

    private void latencies(String flavour, Win win, long base) {
        for (int bytes : SIZES) {
            atOrigin(
                    flavour + "/put",
                    bytes,
                    1,
                    times -> {
                        for (int i = 0; i < times; i++) {
                            win.put(data, bytes, MPI.BYTE, TARGET, base, bytes, MPI.BYTE);
                            win.flush(TARGET);
                        }
                    });
        }
        for (int bytes : SIZES) {
            atOrigin(
                    flavour + "/get",
                    bytes,
                    1,
                    times -> {
                        for (int i = 0; i < times; i++) {
                            win.get(result, bytes, MPI.BYTE, TARGET, base, bytes, MPI.BYTE);
                            win.flush(TARGET);
                        }
                    });
        }
        for (int bytes : SIZES) {
            int count = bytes / Double.BYTES;
            atOrigin(
                    flavour + "/sum",
                    bytes,
                    1,
                    times -> {
                        for (int i = 0; i < times; i++) {
                            win.accumulate(data, count, MPI.DOUBLE, TARGET, base, count, MPI.DOUBLE, MPI.SUM);
                            win.flush(TARGET);
                        }
                    });
        }
    }

    private void atomics(String flavour, Win win, long base) {
        atOrigin(
                flavour + "/fetch_add",
                Long.BYTES,
                1,
                times -> {
                    for (int i = 0; i < times; i++) {
                        win.fetchAndOp(data, result, MPI.LONG, TARGET, base, MPI.SUM);
                        win.flush(TARGET);
                    }
                });
        atOrigin(
                flavour + "/compare_swap",
                Long.BYTES,
                1,
                times -> {
                    for (int i = 0; i < times; i++) {
                        win.compareAndSwap(data, expected, result, MPI.LONG, TARGET, base);
                        win.flush(TARGET);
                    }
                });
    }

    private void bursts(String flavour, Win win, long base) {
        for (int bytes : BURST_SIZES) {
            atOrigin(
                    flavour + "/put_burst",
                    bytes,
                    BURST,
                    times -> {
                        for (int i = 0; i < times; i++) {
                            for (long k = 0; k < BURST; k++) {
                                win.put(data, bytes, MPI.BYTE, TARGET, base + k * bytes, bytes, MPI.BYTE);
                            }
                            win.flush(TARGET);
                        }
                    });
            ByteBuffer[] slots = slots(bytes);
            atOrigin(
                    flavour + "/get_burst",
                    bytes,
                    BURST,
                    times -> {
                        for (int i = 0; i < times; i++) {
                            for (int k = 0; k < BURST; k++) {
                                win.get(slots[k], bytes, MPI.BYTE, TARGET, base + (long) k * bytes, bytes, MPI.BYTE);
                            }
                            win.flush(TARGET);
                        }
                    });
        }
        atOrigin(
                flavour + "/sum_burst",
                Long.BYTES,
                BURST,
                times -> {
                    for (int i = 0; i < times; i++) {
                        for (long k = 0; k < BURST; k++) {
                            win.accumulate(data, 1, MPI.LONG, TARGET, base + k * Long.BYTES, 1, MPI.LONG, MPI.SUM);
                        }
                        win.flush(TARGET);
                    }
                });
    }

    private void epochs(String flavour, Win win, long base) {
        atOrigin(
                flavour + "/lock_put",
                Long.BYTES,
                1,
                times -> {
                    for (int i = 0; i < times; i++) {
                        lockAndPut(win, base);
                    }
                });
        harness.selfTimed(
                flavour + "/busy_target",
                Long.BYTES,
                1,
                times -> {
                    long nanos = 0;
                    for (int i = 0; i < times; i++) {
                        WORLD.barrier();
                        compute(IS_TARGET ? BUSY_NANOS : HEAD_START_NANOS);
                        if (IS_ORIGIN) {
                            long start = System.nanoTime();
                            lockAndPut(win, base);
                            nanos += System.nanoTime() - start;
                        }
                    }
                    return nanos;
                });
    }

    private void lockAndPut(Win win, long base) {
        win.lock(MPI.LOCK_EXCLUSIVE, TARGET, 0);
        win.put(data, Long.BYTES, MPI.BYTE, TARGET, base, Long.BYTES, MPI.BYTE);
        win.unlock(TARGET);
    }

    private static void compute(long nanos) {
        long start = System.nanoTime();
        while (System.nanoTime() - start < nanos) {
            Thread.onSpinWait();
        }
    }

    private void messages() {
        for (int bytes : SIZES) {
            harness.loop(
                    "message/ping_pong",
                    bytes,
                    2,
                    times -> {
                        for (int i = 0; i < times; i++) {
                            pingPong(data, result, bytes);
                        }
                    });
        }
        for (int bytes : BURST_SIZES) {
            ByteBuffer[] slots = slots(bytes);
            Request[] requests = new Request[BURST];
            harness.loop(
                    "message/burst",
                    bytes,
                    BURST,
                    times -> {
                        for (int i = 0; i < times && (IS_ORIGIN || IS_TARGET); i++) {
                            for (int k = 0; k < BURST; k++) {
                                requests[k] =
                                        IS_ORIGIN
                                                ? WORLD.iSend(data, bytes, MPI.BYTE, TARGET, 0)
                                                : WORLD.iRecv(slots[k], bytes, MPI.BYTE, ORIGIN, 0);
                            }
                            Request.waitAll(requests);
                            pingPong(data, result, 0);
                        }
                    });
        }
    }

    /** A message from the origin to the target, and one back. */
    static void pingPong(Object sent, Object received, int bytes) {
        if (IS_ORIGIN) {
            WORLD.send(sent, bytes, MPI.BYTE, TARGET, 0);
            WORLD.recv(received, bytes, MPI.BYTE, TARGET, 0);
        } else if (IS_TARGET) {
            WORLD.recv(received, bytes, MPI.BYTE, ORIGIN, 0);
            WORLD.send(sent, bytes, MPI.BYTE, ORIGIN, 0);
        }
    }

    private void collectives() {
        harness.everywhere("world/barrier", 0, WORLD::barrier);
        for (int bytes : SIZES) {
            harness.everywhere(
                    "world/allreduce",
                    bytes,
                    () -> WORLD.allReduce(data, result, bytes / Double.BYTES, MPI.DOUBLE, MPI.SUM));
        }
    }

    /** A separate place for each result of a burst. */
    private ByteBuffer[] slots(int bytes) {
        ByteBuffer[] slots = new ByteBuffer[BURST];
        for (int k = 0; k < BURST; k++) {
            slots[k] = MPI.slice(result, k * bytes);
        }
        return slots;
    }
}
