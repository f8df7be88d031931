package casement.link;

/** Work that no frame triggers, which the engine therefore looks at in every pass while it is registered. */
public interface Poller {
    /**
     * Runs under the engine's lock, on any thread, and never blocks. It may remove itself.
     *
     * @return 0 if nothing happened
     */
    int poll();
}
