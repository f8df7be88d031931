package casement.link;

import casement.error.MpiError;
import org.jspecify.annotations.Nullable;

/**
 * Work in flight that a request can stand for: a message, a collective or an RMA operation. Methods are called under
 * the engine's lock unless they say otherwise.
 */
public abstract class Operation implements Wait {
    private boolean done;
    private @Nullable MpiError failure;
    private @Nullable Runnable listener;

    @Override
    public boolean isOver() {
        return done;
    }

    /** Why the finished operation failed, or null. */
    public @Nullable MpiError failure() {
        return failure;
    }

    /** Marks the operation as finished, with a failure or null, and runs the listener. */
    public final void complete(@Nullable MpiError failure) {
        this.done = true;
        this.failure = failure;
        Runnable waiting = listener;
        if (waiting != null) {
            listener = null;
            waiting.run();
        }
    }

    /** Sets or clears the one action that runs when this unfinished operation completes. It must not block. */
    public final void whenDone(@Nullable Runnable listener) {
        this.listener = listener;
    }

    /**
     * The last step, run <em>without</em> the lock by the thread that learns that the operation is over, such as
     * copying staged data into memory that only that thread may touch. It may be called more than once.
     */
    public void finishInCaller() {}

    /**
     * Raises {@code ERR_BUFFER} if {@link #finishInCaller} has data left that this thread may not store. Needs no lock.
     */
    public void requireOwner() {}

    /**
     * Asks the operation to stop. One that cannot simply goes on.
     *
     * @throws MpiError {@code ERR_REQUEST} if its kind may not be cancelled
     */
    public void cancel() {}

    /** Makes a finished operation ready for another use. */
    protected final void reset() {
        done = false;
        failure = null;
    }
}
