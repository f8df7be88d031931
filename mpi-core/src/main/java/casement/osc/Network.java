package casement.osc;

/** What a component may know about the job when it is asked for an {@link Offer}. Any thread may call it. */
public interface Network {
    /** This process's world rank. */
    int ownRank();

    /** Whether the transport with this name ({@code self}, {@code shm} or {@code tcp}) is open and reaches the rank. */
    boolean reaches(String transport, int worldRank);
}
