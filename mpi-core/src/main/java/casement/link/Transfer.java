package casement.link;

/** Output that waits its turn in a {@link Channel}, and is written as the link makes room. */
public interface Transfer {
    /**
     * Writes as many frames as the link takes. Runs under the engine's lock, on any thread. A transfer whose memory
     * fails reports that to its owner and does not throw.
     *
     * @return true once it has nothing more to write
     */
    boolean advance(Link link);
}
