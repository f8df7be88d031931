package casement.os;

import java.util.concurrent.locks.LockSupport;

/** Waiting for another thread to finish something brief: usually nanoseconds, unless it has lost its core. */
public final class Backoff {
    private static final int SPINS = 200;
    private static final int YIELDS = 2_000;
    private static final long NAP_NANOS = 100_000;

    private Backoff() {}

    /** Waits a little, and returns the attempt number to pass next time. Start at 0. */
    public static int pause(int attempt) {
        if (attempt < SPINS) {
            Thread.onSpinWait();
        } else if (attempt < YIELDS) {
            Thread.yield();
        } else {
            LockSupport.parkNanos(NAP_NANOS);
            return attempt;
        }
        return attempt + 1;
    }
}
