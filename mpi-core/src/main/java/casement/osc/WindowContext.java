package casement.osc;

/**
 * A window as its modules see it, with the two endpoints that the library has built in. Every rank serves both for all
 * its windows, whichever modules it has chosen. Ranks are those of the window's group. Any thread may call it.
 * Endpoints can be had from {@link OscModule#connect} on, and not yet in {@link OscComponent#create}.
 */
public interface WindowContext {
    /** This process's rank. */
    int rank();

    /** The number of ranks. */
    int size();

    /** The world rank of one of them. */
    int worldRank(int rank);

    /**
     * An endpoint that sends everything as frames, over a transport that {@linkplain Network#reaches reaches} the rank.
     */
    Endpoint protocolEndpoint(int rank, String transport);

    /**
     * An endpoint that loads and stores the rank's memory, and uses the transport only for memory that cannot be
     * mapped. The rank is this one, or one that {@code shm} reaches.
     */
    Endpoint mappedEndpoint(int rank, String transport);
}
