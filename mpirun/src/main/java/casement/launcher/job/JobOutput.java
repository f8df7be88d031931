package casement.launcher.job;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * The standard output and error of a job. Writing waits for a slow reader, which in turn slows the rank down.
 *
 * <p>A program that cannot start, say for a missing class, fails alike on every rank. So the first errors of a rank
 * that has not reached {@code Init} are held back for a moment, and if the job fails meanwhile, repeats are dropped.
 */
final class JobOutput {
    private static final long HOLD_NS = TimeUnit.MILLISECONDS.toNanos(500);
    private static final int MAX_HELD_BYTES = 64 << 10;

    /** On a terminal, an unfinished line of rank 0 that has waited this long is shown: it may be a prompt. */
    private static final long PROMPT_NS = TimeUnit.MILLISECONDS.toNanos(200);

    private record Held(ByteArrayOutputStream errors, long since) {}

    private interface Write {
        void run() throws IOException;
    }

    private final Lock lock = new ReentrantLock();
    private final LineMerger out;
    private final LineMerger err;
    private final boolean standardStreams;
    private final Map<Integer, Held> held = new TreeMap<>();
    private final BitSet released = new BitSet();
    private boolean promptPossible;
    private long lastFromRankZero;
    private volatile @Nullable IOException failure;

    JobOutput(Terminal terminal, boolean tagged) {
        out = new LineMerger(terminal.out(), tagged);
        err = new LineMerger(terminal.err(), tagged);
        standardStreams = terminal.standard();
    }

    void add(int rank, int stream, byte[] data) {
        locked(() -> {
            if (rank == 0) {
                promptPossible = standardStreams && data.length > 0 && data[data.length - 1] != '\n';
                lastFromRankZero = System.nanoTime();
            }
            if (stream == 1 || released.get(rank)) {
                (stream == 1 ? out : err).add(rank, data);
                return;
            }
            Held early = held.computeIfAbsent(rank, _ -> new Held(new ByteArrayOutputStream(), System.nanoTime()));
            early.errors().writeBytes(data);
            if (early.errors().size() > MAX_HELD_BYTES) {
                release(rank);
            }
        });
    }

    void joined(int rank) {
        locked(() -> release(rank));
    }

    /** Writes what has waited long enough, unless the streams are busy. */
    void tick() {
        if (!lock.tryLock()) {
            return;
        }
        try {
            locked(this::writeOverdue);
        } finally {
            lock.unlock();
        }
    }

    void say(String message) {
        locked(() -> err.say(message));
    }

    /** Writes all that is left, and then the launcher's last word if it has one. */
    void finish(boolean failed, @Nullable String message) {
        locked(out::flushAll);
        locked(() -> {
            if (failed) {
                dropRepeats();
            }
            for (int rank : List.copyOf(held.keySet())) {
                release(rank);
            }
            err.flushAll();
            if (message != null) {
                err.say(message);
            }
        });
    }

    /** Returns why output has been lost, if any has. */
    @Nullable IOException failure() {
        return failure;
    }

    private void writeOverdue() throws IOException {
        long now = System.nanoTime();
        for (Map.Entry<Integer, Held> entry : Map.copyOf(held).entrySet()) {
            if (now - entry.getValue().since() > HOLD_NS) {
                release(entry.getKey());
            }
        }
        if (promptPossible && now - lastFromRankZero > PROMPT_NS) {
            promptPossible = false;
            if (System.console() != null) {
                out.flush(0);
                err.flush(0);
            }
        }
    }

    /** A rank that was stopped while it wrote has only the start of the message. */
    private void dropRepeats() {
        TreeMap<String, Integer> rankByText = new TreeMap<>();
        held.forEach((rank, early) -> rankByText.putIfAbsent(early.errors().toString(ISO_8859_1), rank));
        Set<Integer> kept = new HashSet<>();
        rankByText.forEach((text, rank) -> {
            String next = rankByText.higherKey(text);
            if (next == null || !next.startsWith(text)) {
                kept.add(rank);
            }
        });
        held.keySet().retainAll(kept);
    }

    private void release(int rank) throws IOException {
        released.set(rank);
        Held early = held.remove(rank);
        if (early != null) {
            err.add(rank, early.errors().toByteArray());
        }
    }

    private void locked(Write write) {
        lock.lock();
        try {
            write.run();
        } catch (IOException e) {
            failure = e;
        } finally {
            lock.unlock();
        }
    }
}
