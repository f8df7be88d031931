package casement.tests;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Waits for what another process brings about. */
public final class Await {
    private static final Duration POLL = Duration.ofMillis(20);

    private Await() {}

    /** Fails the test if the condition is still false at {@link Run#DEADLINE}. */
    public static void until(String description, BooleanSupplier condition) {
        long deadline = System.nanoTime() + Run.DEADLINE.toNanos();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - deadline > 0) {
                throw new AssertionError("gave up waiting until " + description);
            }
            LockSupport.parkNanos(POLL.toNanos());
        }
    }
}
