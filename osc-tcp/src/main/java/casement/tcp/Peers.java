package casement.tcp;

import java.net.InetSocketAddress;
import java.util.List;

/** What the transport needs to know and say about the other ranks. Called under the engine's lock. */
interface Peers {
    /** Returns where a rank listens. */
    List<InetSocketAddress> endpointsOf(int rank);

    /**
     * Ends the job because a rank is out of reach.
     *
     * @param what a phrase that the rank's name completes, such as "cannot connect to"
     */
    void lost(int rank, String what, String why);

    /** Tells the user that a connection to a rank is long in coming. */
    void silent(int rank, String why);
}
