package casement.window;

import casement.error.MpiError;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A window's {@link Target} for each of its ranks, made on first use. */
public final class Targets {
    private final Windows windows;
    private final Peers peers;
    private final Modules modules;
    private final boolean dynamic;

    /** Read without a lock: whatever a target needs before an epoch opens it is in final fields. */
    private final @Nullable Target[] byRank;

    Targets(Windows windows, Peers peers, Modules modules, boolean dynamic) {
        this.windows = windows;
        this.peers = peers;
        this.modules = modules;
        this.dynamic = dynamic;
        this.byRank = new Target[peers.ranks().size()];
    }

    /** The table itself, for the hot path. An entry is null until it is first used, and once the window is freed. */
    public @Nullable Target[] table() {
        return byRank;
    }

    /** The target for a rank that the caller has checked. */
    public Target get(int rank) {
        Target target = byRank[rank];
        return target != null ? target : connect(rank);
    }

    int size() {
        return byRank.length;
    }

    /** Waits until no operation is on its way, or throws the failure of one. */
    void flushEndpoints() {
        for (Target target : byRank) {
            if (target != null) {
                MpiError.throwIfAny(target.flushEndpoint());
            }
        }
    }

    void forget() {
        Arrays.fill(byRank, null);
    }

    private synchronized Target connect(int rank) {
        Target target = byRank[rank];
        if (target == null) {
            target = new Target(rank, peers, dynamic, modules.connect(rank), windows);
            byRank[rank] = target;
        }
        return target;
    }
}
