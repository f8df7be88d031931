package casement.launcher.job;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** The ranks' answers to one {@code ASK}. Thread-safe. */
final class Reports {
    private final Map<Integer, String> byRank = new ConcurrentHashMap<>();
    private final CountDownLatch missing;

    Reports(int ranks) {
        missing = new CountDownLatch(ranks);
    }

    void add(int rank, String text) {
        if (byRank.put(rank, text) == null) {
            missing.countDown();
        }
    }

    /** Returns what has come once all ranks have answered, the time is up or the thread is interrupted. */
    Map<Integer, String> await(Duration patience) {
        try {
            boolean _ = missing.await(patience.toNanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return Map.copyOf(byRank);
    }
}
