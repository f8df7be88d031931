package casement.link;

/** Something for which a thread can block in {@link Engine#await}. */
public interface Wait {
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
}
