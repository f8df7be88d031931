package casement.message;

import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** A few finished operations, kept for reuse. */
final class Spares<T> {
    private static final int MAX_SPARES = 64;

    private final ArrayDeque<T> spares = new ArrayDeque<>();

    @Nullable T take() {
        return spares.pollLast();
    }

    void put(T spare) {
        if (spares.size() < MAX_SPARES) {
            spares.addLast(spare);
        }
    }
}
