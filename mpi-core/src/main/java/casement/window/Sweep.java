package casement.window;

import casement.error.MpiError;
import org.jspecify.annotations.Nullable;

/** What a synchronisation call does to each open target. */
enum Sweep {
    FLUSH,
    FLUSH_LOCAL,
    /** A flush whose memory fence is left to the signal that follows it. */
    FLUSH_BEFORE_SIGNAL,
    UNLOCK;

    void start(Target target) {
        if (this == UNLOCK) {
            target.startUnlock();
        } else if (this != FLUSH_LOCAL) {
            target.startFlush();
        }
    }

    @Nullable MpiError finish(Target target) {
        if (this == FLUSH) {
            return target.flush();
        } else if (this == FLUSH_BEFORE_SIGNAL) {
            return target.flushEndpoint();
        }
        return this == UNLOCK ? target.unlock() : target.flushLocal();
    }
}
