package casement.diagnosis;

import casement.link.Activity.Blocked;
import casement.link.Wait.Nature;
import casement.link.Waiting.Lock;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/**
 * What might still get ranks going that all wait with nothing in flight, and so what should be done about them.
 *
 * @param bits one for each {@link Nature} of wait, and one for each constant below. Those of several ranks are or-ed
 */
record Outlook(int bits) {
    private static final int THREAD_MULTIPLE = 1 << 30;
    private static final int OTHER_THREADS = 1 << 29;
    private static final int FINALIZING = 1 << 28;
    private static final int LOCK_WANTED = 1 << 27;

    static Outlook of(Collection<Blocked> blocked, boolean multithreaded, boolean finalizing) {
        int bits = (multithreaded ? THREAD_MULTIPLE : 0) | (finalizing ? FINALIZING : 0);
        for (Blocked thread : blocked) {
            bits |= bit(thread.cause().nature());
            bits |= thread.cause().describe().goal() instanceof Lock ? LOCK_WANTED : 0;
        }
        return new Outlook(ApplicationThreads.besides(blocked).isEmpty() ? bits : bits | OTHER_THREADS);
    }

    /**
     * Whether the job must be ended, unless a wait can give up. {@code THREAD_MULTIPLE} has the benefit of the doubt,
     * as native code may attach a thread at any time, but only until some rank has finalized.
     */
    boolean isDeadlock() {
        return isHopeless() && (!has(THREAD_MULTIPLE) || has(FINALIZING));
    }

    /** Whether a wanted lock may be held by a rank that has finalized. No thread could help with that. */
    boolean mayHaveAbandonedLock() {
        return has(FINALIZING) && has(LOCK_WANTED);
    }

    /**
     * Whether the waits of this nature should fail. A {@code close} that hides an exception goes alone, so that the job
     * ends with that exception and not with one of its effects.
     */
    boolean condemns(Nature nature) {
        return nature == firstToGiveUp();
    }

    boolean condemnsAny() {
        return firstToGiveUp() != null;
    }

    private @Nullable Nature firstToGiveUp() {
        if (has(bit(Nature.UNWINDING_CLOSE))) {
            return Nature.UNWINDING_CLOSE;
        }
        if (has(bit(Nature.REPRIEVE))) {
            return Nature.REPRIEVE;
        }
        return has(bit(Nature.CLOSE)) && isHopeless() ? Nature.CLOSE : null;
    }

    private boolean isHopeless() {
        boolean threadsCouldHelp = has(THREAD_MULTIPLE) || has(bit(Nature.STORE));
        return !has(bit(Nature.FOREIGN_STORE)) && !(threadsCouldHelp && has(OTHER_THREADS));
    }

    private boolean has(int bit) {
        return (bits & bit) != 0;
    }

    private static int bit(Nature nature) {
        return switch (nature) {
            case ORDINARY -> 0;
            case STORE -> 1;
            case FOREIGN_STORE -> 2;
            case CLOSE -> 4;
            case UNWINDING_CLOSE -> 8;
            case REPRIEVE -> 16;
        };
    }
}
