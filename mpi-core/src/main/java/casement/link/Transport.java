package casement.link;

/**
 * One way to reach other ranks. Methods are called under the engine's lock, from any thread, unless they say
 * otherwise. A transport that loses a peer calls {@link Engine#fail}.
 *
 * <p>Each transport has a watcher thread that makes progress while the application does not. To sleep, the watcher
 * calls {@link #arm()}, looks for work once more, releases the lock and calls {@link #await}.
 */
public interface Transport {
    /** Whether the transport can link this rank to another one. Both ranks give the same answer. Any thread. */
    boolean reaches(int rank);

    /** The link to a rank that it reaches. Called once per rank, possibly during {@link #poll()}. Never blocks. */
    Link connect(int rank);

    /**
     * Moves what can move without blocking, and gives each incoming frame to {@link Engine#deliver}, with the channel
     * from {@link Engine#channel(Transport, int)}. It does a bounded amount of work, and is never re-entered.
     *
     * @return 0 if nothing happened
     */
    int poll();

    /** From now on, any arrival or {@link #alert} from a peer makes the next {@link #await} return. */
    void arm();

    /**
     * Blocks until there may be something to poll, {@link #wake()} is called, or the time is up; then disarms. Called
     * by the watcher alone, <em>without</em> the lock, so other threads may be polling meanwhile.
     *
     * @param nanos {@link Long#MAX_VALUE} for no limit
     */
    void await(long nanos);

    /** Makes the current or the next {@link #await} return. Any thread, with or without the lock. */
    void wake();

    /**
     * Wakes a rank on this node, or this rank itself, if it sleeps, so that it looks at shared memory again. The caller
     * has put a full fence after its store. Costs one load if the rank is awake. Any thread, with or without the lock.
     */
    default void alert(int rank) {}

    /** Whether everything committed has left this process. */
    default boolean isDrained() {
        return true;
    }

    /** Whether it is drained, and no payload is part of the way in either. */
    default boolean isIdle() {
        return isDrained();
    }

    /** The job is ending in good order: from now on, a peer that goes away is no failure. */
    default void expectDepartures() {}

    /** Releases everything. The watcher has stopped, and every rank has called {@link #expectDepartures()}. */
    void close();
}
