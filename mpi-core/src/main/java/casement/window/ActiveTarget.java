package casement.window;

import casement.error.ErrorClass;
import casement.error.MpiError;
import casement.exposure.ControlBlock;
import casement.exposure.Signals;
import casement.group.RankSet;
import casement.link.Engine;
import java.lang.invoke.VarHandle;

/**
 * Fence, and post, start, complete and wait. The last four count epochs for each pair of ranks, so a post that comes
 * early simply waits for its start.
 */
public final class ActiveTarget {
    private final Engine engine;
    private final ControlBlock control;
    private final int ownRank;
    private final RankSet ranks;
    private final Targets targets;
    private final Epochs epochs;
    private final WindowBarrier barrier;
    private final BarrierWait barrierWait;
    private final SignalWait postWait;
    private final SignalWait completeWait;
    private final Side access;
    private final Side exposure;

    /** The access or the exposure side: its current group, and its counts for each rank. */
    private static final class Side {
        RankSet group = RankSet.EMPTY;

        /** The group's members as ranks of the window. */
        int[] members = {};

        /** The epochs so far, and those of them that began with a notice of the post. */
        long[] epochs = {};

        long[] notices = {};
    }

    ActiveTarget(Endpoints window, ControlBlock control, RankSet ranks, Targets targets, Epochs epochs) {
        this.engine = window.windows().engine();
        this.control = control;
        this.ownRank = window.rank();
        this.ranks = ranks;
        this.targets = targets;
        this.epochs = epochs;
        barrierWait = new BarrierWait(window, control);
        barrier = new WindowBarrier(ownRank, ranks, targets, barrierWait);
        postWait = new SignalWait(engine, control, window.name(), "post");
        completeWait = new SignalWait(engine, control, window.name(), "complete");
        access = new Side();
        exposure = new Side();
    }

    /** Completes the epoch on every rank, and allows another unless the user has promised that this is the last. */
    public void fence(boolean last) {
        epochs.enter();
        try {
            if (epochs.state != Epochs.FENCE) {
                epochs.requireIdle();
            }
            epochs.requireUnexposed();
        } finally {
            epochs.exit();
        }
        MpiError failure = epochs.sweep(Sweep.FLUSH_BEFORE_SIGNAL);
        epochs.closeAll(Epochs.NONE);
        barrier.await(WindowBarrier.FENCE);
        epochs.closeAll(last ? Epochs.NONE : Epochs.FENCED);
        MpiError.throwIfAny(failure);
    }

    /** Exposes this rank. If {@code unchecked}, the matching starts come later and expect no notice. */
    public void post(RankSet group, boolean unchecked) {
        epochs.enter();
        try {
            epochs.requireUnexposed();
            if (epochs.state == Epochs.FENCE || epochs.state == Epochs.FREEING) {
                throw epochs.refusal();
            }
            select(exposure, group);
            epochs.exposed = true;
        } finally {
            epochs.exit();
        }
        VarHandle.releaseFence();
        for (int origin : exposure.members) {
            exposure.epochs[origin]++;
            if (!unchecked) {
                targets.get(origin).endpoint().signal(Signals.posted(ownRank), ++exposure.notices[origin]);
            }
        }
    }

    /** Waits for the group's posts. If {@code unchecked}, they have been made and have sent no notice. */
    public void start(RankSet group, boolean unchecked) {
        epochs.enter();
        try {
            epochs.requireIdle();
            select(access, group);
            epochs.state = Epochs.STARTED;
            for (int target : access.members) {
                epochs.open(targets.get(target));
            }
        } finally {
            epochs.exit();
        }
        for (int target : access.members) {
            if (!unchecked) {
                postWait.await(Signals.posted(target), ++access.notices[target], ranks.worldRank(target));
            }
        }
    }

    public void complete() {
        epochs.require(Epochs.STARTED, "start");
        VarHandle.releaseFence();
        for (int target : access.members) {
            targets.get(target).endpoint().signal(Signals.completed(ownRank), ++access.epochs[target]);
        }
        MpiError failure = epochs.sweep(Sweep.FLUSH_AFTER_SIGNAL);
        epochs.closeAll(Epochs.NONE);
        MpiError.throwIfAny(failure);
    }

    public void waitFor() {
        requireExposed();
        for (int origin : exposure.members) {
            completeWait.await(Signals.completed(origin), exposure.epochs[origin], ranks.worldRank(origin));
        }
        endExposure();
    }

    public boolean test() {
        requireExposed();
        if (!allCompleted()) {
            Waits.poll(engine);
            if (!allCompleted()) {
                engine.giveWay();
                return false;
            }
        }
        endExposure();
        return true;
    }

    void awaitAllFreeing(boolean closing) {
        barrier.await(closing ? WindowBarrier.FREE | WindowBarrier.CLOSING : WindowBarrier.FREE);
    }

    BarrierWait barrierWait() {
        return barrierWait;
    }

    private boolean allCompleted() {
        for (int origin : exposure.members) {
            if (control.readSignal(Signals.completed(origin)) < exposure.epochs[origin]) {
                return false;
            }
        }
        return true;
    }

    private void requireExposed() {
        if (!epochs.exposed) {
            throw ErrorClass.RMA_SYNC.error("it needs an epoch opened by post, but there is none");
        }
    }

    private void endExposure() {
        epochs.enter();
        epochs.exposed = false;
        epochs.exit();
    }

    /** Translates a group, unless it is the one that this side used last. */
    @SuppressWarnings("ReferenceEquality")
    private void select(Side side, RankSet group) {
        if (group == side.group) {
            return;
        }
        int[] members = new int[group.size()];
        for (int i = 0; i < members.length; i++) {
            members[i] = ranks.indexOf(group.worldRank(i));
            if (members[i] == RankSet.ABSENT) {
                throw ErrorClass.GROUP.error(
                        "the group's rank %d (world rank %d) is not in the window's group", i, group.worldRank(i));
            }
        }
        side.group = group;
        side.members = members;
        if (side.epochs.length == 0) {
            side.epochs = new long[ranks.size()];
            side.notices = new long[ranks.size()];
        }
    }
}
