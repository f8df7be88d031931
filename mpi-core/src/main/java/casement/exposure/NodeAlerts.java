package casement.exposure;

import casement.link.Engine;

/**
 * Wakes the ranks of this node that may be sleeping on a word of shared memory, after a store with a full fence. Any
 * thread may use it. A rank that is awake costs one load.
 */
public final class NodeAlerts {
    private final Engine engine;
    private final int[] worldRanks;

    /** Takes the ranks with which this one shares memory, itself included. */
    public NodeAlerts(Engine engine, int[] worldRanks) {
        this.engine = engine;
        this.worldRanks = worldRanks;
    }

    public void alert(int worldRank) {
        engine.alert(worldRank);
    }

    /** For a lock that has been released: its word does not say who is waiting. */
    public void alertAll() {
        for (int rank : worldRanks) {
            engine.alert(rank);
        }
    }
}
