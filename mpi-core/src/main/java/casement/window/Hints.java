package casement.window;

import java.util.LinkedHashMap;
import java.util.Map;

/** The info hints of one window. All but {@code no_locks} are promises that Casement has no need of. */
public final class Hints {
    private static final String NO_LOCKS = "no_locks";
    private static final String NON_CONTIGUOUS = "alloc_shared_noncontig";

    private final Map<String, String> values = new LinkedHashMap<>();
    private volatile boolean noLocks;

    public Hints(Flavor flavor, Map<String, String> given) {
        values.put(NO_LOCKS, "false");
        values.put("accumulate_ordering", "rar,raw,war,waw");
        values.put("accumulate_ops", "same_op_no_op");
        values.put("same_size", "false");
        values.put("same_disp_unit", "false");
        if (flavor == Flavor.SHARED) {
            values.put(NON_CONTIGUOUS, given.getOrDefault(NON_CONTIGUOUS, "false"));
        }
        update(given);
    }

    /** Takes the hints that are known and can still change, and ignores the rest. */
    public synchronized void update(Map<String, String> given) {
        for (Map.Entry<String, String> hint : given.entrySet()) {
            if (!hint.getKey().equals(NON_CONTIGUOUS)) {
                values.replace(hint.getKey(), hint.getValue());
            }
        }
        noLocks = isTrue(NO_LOCKS);
    }

    public synchronized Map<String, String> snapshot() {
        return new LinkedHashMap<>(values);
    }

    boolean noLocks() {
        return noLocks;
    }

    synchronized boolean allowsPadding() {
        return isTrue(NON_CONTIGUOUS);
    }

    private boolean isTrue(String key) {
        String value = values.getOrDefault(key, "").strip();
        return value.equalsIgnoreCase("true") || value.equals("1");
    }
}
