package casement.window;

import casement.diagnosis.Ledger;
import casement.error.ErrorClass;
import casement.error.MpiError;
import casement.exposure.Region;
import casement.exposure.RegionTable;
import casement.group.RankSet;
import casement.link.Engine;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** One window in one process: the parts that do its work, its memory as the user sees it, and its end. */
public final class Window {
    private final Flavor flavor;
    private final Hints hints;
    private final Home home;
    private final Peers peers;
    private final Endpoints endpoints;
    private final Modules modules;
    private final Targets targets;
    private final Epochs epochs;
    private final ActiveTarget activeTarget;
    private final PassiveTarget passiveTarget;
    private final @Nullable Attachments attachments;
    private final @Nullable Turnstile turnstile;
    private final WordWait wordWait;
    private @Nullable MemorySegment ownView;
    private volatile boolean freed;

    Window(Flavor flavor, Hints hints, Home home, Peers peers, Endpoints endpoints, Modules modules) {
        this.flavor = flavor;
        this.hints = hints;
        this.home = home;
        this.peers = peers;
        this.endpoints = endpoints;
        this.modules = modules;
        Windows windows = endpoints.windows();
        targets = new Targets(windows, peers, modules, flavor == Flavor.DYNAMIC);
        epochs = new Epochs(targets, windows.isMultithreaded());
        activeTarget = new ActiveTarget(endpoints, home.exposure().control(), peers.ranks(), targets, epochs);
        passiveTarget = new PassiveTarget(home.rank(), flavor, hints, peers, targets, epochs);
        RegionTable table = home.exposure().table();
        attachments = table == null ? null : new Attachments(endpoints, table, modules);
        turnstile = windows.newTurnstile(endpoints.name());
        wordWait = new WordWait(this, home.exposure());
    }

    public Flavor flavor() {
        return flavor;
    }

    public Hints hints() {
        return hints;
    }

    public WindowName name() {
        return endpoints.name();
    }

    public RankSet ranks() {
        return peers.ranks();
    }

    public int rank() {
        return home.rank();
    }

    public int unit(int rank) {
        return peers.unit(rank);
    }

    public Targets targets() {
        return targets;
    }

    public Epochs epochs() {
        return epochs;
    }

    public ActiveTarget activeTarget() {
        return activeTarget;
    }

    public PassiveTarget passiveTarget() {
        return passiveTarget;
    }

    /** The attached regions; {@code ERR_RMA_FLAVOR} unless the window is dynamic. */
    public Attachments attachments() {
        if (attachments == null) {
            throw ErrorClass.RMA_FLAVOR.error(
                    "only a dynamic window has regions, and this one is of flavour %s", flavor);
        }
        return attachments;
    }

    /** What every operation, attach and detach must pass, or null if the job's threads never call MPI at once. */
    public @Nullable Turnstile turnstile() {
        return turnstile;
    }

    public boolean isFreed() {
        return freed;
    }

    /** This rank's memory as the library sees it. It must never reach the user. */
    public MemorySegment ownMemory() {
        Region whole = home.exposure().whole();
        return whole == null ? MemorySegment.NULL : whole.given();
    }

    /** This rank's memory for the user. */
    public synchronized MemorySegment view() {
        if (ownView == null) {
            boolean usersOwn = flavor == Flavor.CREATE || flavor == Flavor.DYNAMIC;
            ownView = usersOwn ? ownMemory() : home.viewOf(ownMemory(), true);
        }
        return ownView;
    }

    /** A rank's memory for the user's loads and stores. It is empty if this process does not map it. */
    public MemorySegment viewOf(int rank) {
        if (flavor == Flavor.DYNAMIC) {
            throw ErrorClass.RMA_FLAVOR.error("a dynamic window has no memory to query");
        }
        if (rank == home.rank()) {
            return view();
        }
        MemorySegment memory = flavor == Flavor.SHARED || targets.get(rank).isMapped() ? peers.memory(rank) : null;
        return memory == null ? MemorySegment.NULL : home.viewOf(memory, flavor == Flavor.SHARED);
    }

    /** The lowest rank whose memory is not empty, or else 0. */
    public int firstWithMemory() {
        for (int rank = 0; rank < ranks().size(); rank++) {
            if (peers.size(rank) > 0) {
                return rank;
            }
        }
        return 0;
    }

    /** Blocks until a 64-bit word of this rank's memory passes a test against a value, and returns it. */
    public long waitUntil(long displacement, WordWait.Test test, long value) {
        long position = targets.get(home.rank()).position(displacement, Long.BYTES);
        return wordWait.await(endpoints.windows().engine(), position, test, value);
    }

    /**
     * Waits for every rank, and releases the window. If this throws, the window is as it was, unless a {@code close}
     * has given up: then it counts as freed, but its memory stays exposed until the job ends.
     *
     * @param closing whether try-with-resources may be unwinding an exception through the call
     */
    public void free(boolean closing) {
        int before = epochs.beginFreeing();
        try {
            seeOffOtherThreads();
            home.closePeerViews();
            ownView = null;
            awaitOtherRanks(closing);
        } catch (RuntimeException | Error refused) {
            if (!freed) {
                reopen(before);
            }
            throw refused;
        }
        release();
    }

    /** A thread may still be in an operation that it began before its epoch was closed. */
    private void seeOffOtherThreads() {
        if (turnstile != null) {
            turnstile.close();
            turnstile.awaitEmpty();
            targets.flushEndpoints();
        }
    }

    private void reopen(int state) {
        epochs.closeAll(state);
        if (turnstile != null) {
            turnstile.reopen();
        }
    }

    private void awaitOtherRanks(boolean closing) {
        try {
            activeTarget.awaitAllFreeing(closing);
        } catch (MpiError othersDidNotCome) {
            if (closing) {
                endpoints.windows().noteFailedClose();
            }
            if (activeTarget.barrierWait().hasGivenUp()) {
                // The others have seen this rank arrive, so they may free their parts at any time.
                freed = true;
                targets.forget();
            }
            throw othersDidNotCome;
        }
    }

    /** Needs the engine's lock, under which a window that is not marked as freed is still being served. */
    void writeTo(Ledger ledger) {
        if (!freed) {
            ledger.reached(activeTarget.barrierWait().meeting());
            passiveTarget.writeTo(ledger, endpoints);
            endpoints.windows().protocol().writeTo(ledger, home.windowId());
        }
    }

    void release() {
        freed = true;
        if (turnstile != null) {
            turnstile.close();
        }
        targets.forget();
        endpoints.windows().remove(this);
        release(home, endpoints, modules);
    }

    static void release(Home home, Endpoints endpoints, Modules modules) {
        Engine engine = endpoints.windows().engine();
        engine.lock();
        try {
            home.withdraw();
            endpoints.disconnectAll();
        } finally {
            engine.unlock();
        }
        try {
            modules.free();
        } finally {
            home.release();
        }
    }
}
