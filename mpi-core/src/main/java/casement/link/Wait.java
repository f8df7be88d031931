package casement.link;

/** Something for which a thread can block in {@link Engine#await}. */
public interface Wait {
    /** What can become of a wait while every rank is blocked in MPI and nothing is in flight. */
    enum Nature {
        /** Nothing, unless another thread calls MPI. */
        ORDINARY,
        /** A plain store by any thread of the job may end it. */
        STORE,
        /** So may a store from outside the job, as the memory is not the library's. */
        FOREIGN_STORE,
        /** It is in a window's {@code close}, and can {@link Wait#giveUp}. */
        CLOSE,
        /** It is in a {@code close} that holds up an exception. */
        UNWINDING_CLOSE,
        /** It only leaves time for another rank's exception to come out, and can {@link Wait#giveUp}. */
        REPRIEVE
    }

    /**
     * Called under the engine's lock, by any thread. It is not called again for the same wait once it has returned
     * true, so it may take what it was waiting for. It never blocks or throws.
     */
    boolean isOver();

    /** What a hang report says about the wait. Called under the engine's lock, by any thread. */
    Waiting describe();

    /** Called under the engine's lock, by the waiting thread, a few times a second while it sleeps. May send frames. */
    default void stalled() {}

    /** False if the wait can end with neither a frame nor an alert, so that a sleeper must keep looking. */
    default boolean isAnnounced() {
        return true;
    }

    /** Called under the engine's lock, by any thread. */
    default Nature nature() {
        return Nature.ORDINARY;
    }

    /** Ends a wait whose nature allows that, because of this hang report. Called under the engine's lock. */
    default void giveUp(String report) {}
}
