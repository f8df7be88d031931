package casement.launcher.job;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;

/** The latest text that each rank has sent on each topic over its control channel. */
final class Reports {
    private final Map<String, SortedMap<Integer, String>> byTopic = new HashMap<>();

    synchronized void add(String topic, int rank, String text) {
        byTopic.computeIfAbsent(topic, _ -> new TreeMap<>()).put(rank, text);
        notifyAll();
    }

    synchronized void forget(String topic) {
        byTopic.remove(topic);
    }

    synchronized SortedMap<Integer, String> get(String topic) {
        return new TreeMap<>(byTopic.getOrDefault(topic, new TreeMap<>()));
    }

    /** Waits until {@code count} ranks have reported or the time is up. */
    synchronized void await(String topic, int count, Duration patience) throws InterruptedException {
        long deadline = System.nanoTime() + patience.toNanos();
        while (!byTopic.containsKey(topic) || byTopic.get(topic).size() < count) {
            long left = deadline - System.nanoTime();
            if (left <= 0) {
                return;
            }
            TimeUnit.NANOSECONDS.timedWait(this, left);
        }
    }
}
