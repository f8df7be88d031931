package casement.window;

import casement.diagnosis.Ledger;
import casement.error.ErrorClass;
import casement.error.MpiError;
import casement.settings.Checks;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Locks and flushes. Ranks have been checked. */
public final class PassiveTarget {
    private final int ownRank;
    private final boolean allMapped;
    private final Hints hints;
    private final Peers peers;
    private final Targets targets;
    private final Epochs epochs;
    private int locks;
    private int @Nullable [] nearRanks;

    /** The latest lock that was asked for but may not be held yet, and the thread that asked. */
    private @Nullable Target ungranted;

    private long ungrantedThread;

    /** A target that is marked as locked, but whose lock is not asked for until the one before it is granted. */
    private @Nullable Target deferred;

    PassiveTarget(int ownRank, Flavor flavor, Hints hints, Peers peers, Targets targets, Epochs epochs) {
        this.ownRank = ownRank;
        this.allMapped = flavor == Flavor.SHARED;
        this.hints = hints;
        this.peers = peers;
        this.targets = targets;
        this.epochs = epochs;
    }

    /** Opens an epoch to a rank. If {@code unchecked}, the user promises that no lock conflicts, and none is taken. */
    public void lock(Target target, boolean exclusive, boolean unchecked) {
        requireLocksAllowed();
        Target earlier;
        epochs.enter();
        try {
            if (epochs.state != Epochs.LOCKED) {
                epochs.requireIdle();
            } else if (target.lock != Target.UNLOCKED) {
                throw ErrorClass.RMA_SYNC.error("rank %d is locked already", target.rank());
            }
            target.lock = unchecked ? Target.UNCHECKED : exclusive ? Target.EXCLUSIVE : Target.SHARED;
            epochs.state = Epochs.LOCKED;
            epochs.open(target);
            earlier = locks++ == 0 ? null : ownUngranted();
        } finally {
            epochs.exit();
        }
        if (earlier != null) {
            // Programs avoid deadlock by taking their locks in one order, which holds only if they are granted in it.
            deferred = target;
            earlier.endpoint().awaitLock();
            deferred = null;
        }
        if (!unchecked && !acquire(target, exclusive)) {
            noteUngranted(target);
        }
    }

    public void unlock(Target target) {
        requireLocked(target);
        MpiError failure = target.unlock();
        epochs.enter();
        try {
            epochs.close(target);
            if (--locks == 0) {
                epochs.state = Epochs.NONE;
            }
            if (ungranted == target) {
                ungranted = null;
            }
        } finally {
            epochs.exit();
        }
        MpiError.throwIfAny(failure);
    }

    /** Whether {@link #unlock} has a lock to release. */
    public boolean isLocked(int rank) {
        return epochs.state == Epochs.LOCKED && targets.get(rank).lock != Target.UNLOCKED;
    }

    public boolean isLockedAll() {
        return epochs.state == Epochs.LOCKED_ALL;
    }

    /** Locks the ranks of this node now, and each of the others when it is first used. */
    public void lockAll(boolean unchecked) {
        requireLocksAllowed();
        epochs.enter();
        try {
            epochs.requireIdle();
            epochs.lockOfAll = unchecked ? Target.UNCHECKED : Target.SHARED;
            epochs.state = Epochs.LOCKED_ALL;
        } finally {
            epochs.exit();
        }
        if (unchecked) {
            return;
        }
        for (int rank : nearRanks()) {
            Target target = targets.get(rank);
            target.lock = Target.SHARED;
            acquire(target, false);
            epochs.used(target);
        }
    }

    public void unlockAll() {
        epochs.enter();
        try {
            epochs.require(Epochs.LOCKED_ALL, "lockAll");
            epochs.state = Epochs.UNLOCKING_ALL;
        } finally {
            epochs.exit();
        }
        try {
            MpiError.throwIfAny(epochs.sweep(Sweep.UNLOCK));
        } finally {
            epochs.closeAll(Epochs.NONE);
        }
    }

    /** Flushes a target that the caller has not found open under a lock. */
    public void flush(int rank, boolean local) {
        requirePassive();
        Target target = targets.get(rank);
        if (Checks.ENABLED && epochs.state == Epochs.LOCKED) {
            requireLocked(target);
        }
        MpiError.throwIfAny(local ? target.flushLocal() : target.flush());
    }

    public void flushAll(boolean local) {
        requirePassive();
        MpiError.throwIfAny(epochs.sweep(local ? Sweep.FLUSH_LOCAL : Sweep.FLUSH));
    }

    /** {@code ERR_RMA_SYNC} unless a passive-target epoch is open. */
    void requirePassive() {
        if (Checks.ENABLED && epochs.state != Epochs.LOCKED_ALL) {
            epochs.require(Epochs.LOCKED, "lock or lockAll");
        }
    }

    /** Says which locks this rank has taken through shared memory. Any thread, so the answer may be a little stale. */
    void writeTo(Ledger ledger, Endpoints window) {
        for (Target target : targets.table()) {
            if (target != null && !target.equals(deferred) && target.endpoint() instanceof MappedEndpoint) {
                int lock = target.lock;
                if (lock == Target.SHARED || lock == Target.EXCLUSIVE) {
                    ledger.holds(window.worldRank(ownRank), window.lockAt(target.rank()), lock == Target.EXCLUSIVE);
                }
            }
        }
    }

    /** Returns whether the lock is known to be held. It always is if it guards the user's own loads and stores. */
    private boolean acquire(Target target, boolean exclusive) {
        if (target.endpoint().lock(exclusive)) {
            return true;
        }
        if (allMapped || target.rank() == ownRank || target.isMapped()) {
            target.busyEndpoint().awaitLock();
            return true;
        }
        // Marks the endpoint as used, so that a flush waits for the grant even with no operation before it.
        target.busyEndpoint();
        return false;
    }

    private void noteUngranted(Target target) {
        epochs.enter();
        ungranted = target;
        ungrantedThread = Thread.currentThread().threadId();
        epochs.exit();
    }

    private @Nullable Target ownUngranted() {
        return ungrantedThread == Thread.currentThread().threadId() ? ungranted : null;
    }

    private void requireLocked(Target target) {
        epochs.require(Epochs.LOCKED, "lock");
        if (target.lock == Target.UNLOCKED) {
            throw ErrorClass.RMA_SYNC.error("rank %d is not locked", target.rank());
        }
    }

    private void requireLocksAllowed() {
        if (Checks.ENABLED && hints.noLocks()) {
            throw ErrorClass.RMA_SYNC.error("the window has the hint no_locks=true");
        }
    }

    private int[] nearRanks() {
        if (nearRanks == null) {
            int[] near = new int[targets.size()];
            int count = 0;
            for (int rank = 0; rank < near.length; rank++) {
                if (rank == ownRank || peers.sharesMemoryWith(rank)) {
                    near[count++] = rank;
                }
            }
            nearRanks = Arrays.copyOf(near, count);
        }
        return nearRanks;
    }
}
