package casement.window;

import casement.error.MpiError;
import org.jspecify.annotations.Nullable;

/** What a synchronisation call does to each open target. */
enum Sweep {
    FLUSH,
    FLUSH_LOCAL,
    /** A flush whose memory fence is left to the signal that follows it. */
    FLUSH_BEFORE_SIGNAL,
    /** What is left of a flush once a signal has ordered the operations. */
    FLUSH_AFTER_SIGNAL,
    UNLOCK;

    void start(Target target) {
        if (this == UNLOCK) {
            target.startUnlock();
        } else if (this == FLUSH || this == FLUSH_BEFORE_SIGNAL) {
            target.startFlush();
        }
    }

    @Nullable MpiError finish(Target target) {
        if (this == FLUSH) {
            return target.flush();
        } else if (this == FLUSH_BEFORE_SIGNAL) {
            return target.flushEndpoint();
        } else if (this == FLUSH_AFTER_SIGNAL) {
            return target.flushAfterSignal();
        }
        return this == UNLOCK ? target.unlock() : target.flushLocal();
    }
}
