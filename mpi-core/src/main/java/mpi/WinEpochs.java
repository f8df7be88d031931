package mpi;

import static mpi.Constants.LOCK_EXCLUSIVE;
import static mpi.Constants.LOCK_SHARED;
import static mpi.Constants.MODE_NOCHECK;
import static mpi.Constants.MODE_NOPRECEDE;
import static mpi.Constants.MODE_NOPUT;
import static mpi.Constants.MODE_NOSTORE;
import static mpi.Constants.MODE_NOSUCCEED;

import casement.error.ErrorClass;
import casement.error.MpiError;
import casement.settings.Checks;
import casement.window.PassiveTarget;
import casement.window.Target;
import casement.window.Window;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/** The synchronisation calls of {@link Win}. */
abstract class WinEpochs extends WinBase {
    /**
     * One for each rank, then one for all ranks and one for {@code PROC_NULL}; kept so that a lock allocates nothing.
     */
    private final Win.@Nullable Epoch[] handles;

    WinEpochs(Window window, long declaredSize) {
        super(window, declaredSize);
        handles = new Win.Epoch[window.ranks().size() + 2];
    }

    /**
     * Completes all operations since the last fence, and lets operations on every rank follow. Collective. On return,
     * this rank's buffers may be reused, and its memory has every update that was aimed at it.
     *
     * @param assertion 0, or any of {@code MODE_NOSTORE}, {@code MODE_NOPUT}, {@code MODE_NOPRECEDE} and {@code
     *     MODE_NOSUCCEED}
     * @throws MPIException {@code ERR_ASSERT}; {@code ERR_RMA_SYNC} in another kind of epoch, or if other ranks free
     *     the window or finalize instead; or, after all its work, the error of an earlier operation
     */
    public void fence(int assertion) {
        try {
            Window window = window();
            requireAssertion(assertion, MODE_NOSTORE | MODE_NOPUT | MODE_NOPRECEDE | MODE_NOSUCCEED);
            window.activeTarget().fence((assertion & MODE_NOSUCCEED) != 0);
        } catch (RuntimeException e) {
            throw errors.raise("Win.fence", e);
        }
    }

    /**
     * Exposes this rank's memory to a group, each of which calls {@link #start}. It does not wait.
     *
     * @param assertion 0, or any of {@code MODE_NOCHECK}, {@code MODE_NOSTORE} and {@code MODE_NOPUT}
     * @throws MPIException {@code ERR_GROUP}, {@code ERR_ASSERT}; {@code ERR_RMA_SYNC} if the memory is exposed already
     */
    public void post(Group group, int assertion) {
        try {
            Window window = window();
            requireAssertion(assertion, MODE_NOCHECK | MODE_NOSTORE | MODE_NOPUT);
            window.activeTarget().post(Group.ranksOf(group), (assertion & MODE_NOCHECK) != 0);
        } catch (RuntimeException e) {
            throw errors.raise("Win.post", e);
        }
    }

    /**
     * Opens an access epoch to a group, and waits until each of its ranks has called {@link #post}.
     *
     * @param assertion 0, or {@code MODE_NOCHECK} if the posts have been made with it already
     * @throws MPIException {@code ERR_GROUP}, {@code ERR_ASSERT}; {@code ERR_RMA_SYNC} if an access epoch is open
     */
    public void start(Group group, int assertion) {
        try {
            Window window = window();
            requireAssertion(assertion, MODE_NOCHECK);
            window.activeTarget().start(Group.ranksOf(group), (assertion & MODE_NOCHECK) != 0);
        } catch (RuntimeException e) {
            throw errors.raise("Win.start", e);
        }
    }

    /**
     * Completes the operations since {@link #start}, and closes that epoch. Their buffers may then be reused.
     *
     * @throws MPIException {@code ERR_RMA_SYNC} without a start; or, after all its work, the error of an operation
     */
    public void complete() {
        try {
            window().activeTarget().complete();
        } catch (RuntimeException e) {
            throw errors.raise("Win.complete", e);
        }
    }

    /**
     * Waits until every rank of the posted group has called {@link #complete}, so that this rank's memory has their
     * updates, and closes the exposure epoch. Without a post it is {@code ERR_RMA_SYNC}.
     */
    public void waitFor() {
        try {
            window().activeTarget().waitFor();
        } catch (RuntimeException e) {
            throw errors.raise("Win.waitFor", e);
        }
    }

    /** Does what {@link #waitFor} does if that need not wait, and tells whether it did. */
    public boolean test() {
        try {
            return window().activeTarget().test();
        } catch (RuntimeException e) {
            throw errors.raise("Win.test", e);
        }
    }

    /**
     * Opens an access epoch to one rank, which takes no part in it. For a rank on this node the lock is held on return.
     * For another it is taken before the first operation takes effect, and is known to be held after a flush.
     *
     * @param lockType {@code LOCK_EXCLUSIVE} or {@code LOCK_SHARED}
     * @param assertion 0, or {@code MODE_NOCHECK} to promise that no other lock conflicts
     * @return the epoch, for try-with-resources. It may be ignored in favour of {@link #unlock}
     * @throws MPIException {@code ERR_LOCKTYPE}, {@code ERR_RANK}, {@code ERR_ASSERT}; {@code ERR_RMA_SYNC} if the rank
     *     is locked already, in another kind of epoch, or under the hint {@code no_locks}
     */
    public Win.Epoch lock(int lockType, int rank, int assertion) {
        try {
            Window window = window();
            if (Checks.ENABLED && lockType != LOCK_EXCLUSIVE && lockType != LOCK_SHARED) {
                throw ErrorClass.LOCKTYPE.error("lock type %d is neither LOCK_EXCLUSIVE nor LOCK_SHARED", lockType);
            }
            boolean member = isMember(rank);
            requireAssertion(assertion, MODE_NOCHECK);
            if (member) {
                window.passiveTarget().lock(target(rank), lockType == LOCK_EXCLUSIVE, (assertion & MODE_NOCHECK) != 0);
            }
            return handle(member ? rank : handles.length - 1);
        } catch (RuntimeException e) {
            throw errors.raise("Win.lock", e);
        }
    }

    /**
     * Completes the operations on a rank, here and there, and releases its lock. Their buffers may then be reused.
     *
     * @throws MPIException {@code ERR_RANK}; {@code ERR_RMA_SYNC} if the rank is not locked by {@link #lock}; or, after
     *     all its work, the error of an operation
     */
    public void unlock(int rank) {
        try {
            PassiveTarget locks = window().passiveTarget();
            if (isMember(rank)) {
                locks.unlock(target(rank));
            }
        } catch (RuntimeException e) {
            throw errors.raise("Win.unlock", e);
        }
    }

    /**
     * Opens an access epoch with a shared lock on every rank, as {@link #lock} does for one. It is not collective.
     *
     * @return the epoch, for try-with-resources. It may be ignored in favour of {@link #unlockAll}
     */
    public Win.Epoch lockAll(int assertion) {
        try {
            Window window = window();
            requireAssertion(assertion, MODE_NOCHECK);
            window.passiveTarget().lockAll((assertion & MODE_NOCHECK) != 0);
            return handle(handles.length - 2);
        } catch (RuntimeException e) {
            throw errors.raise("Win.lockAll", e);
        }
    }

    /** Closes the epoch of {@link #lockAll}, as {@link #unlock} does for one rank. */
    public void unlockAll() {
        try {
            window().passiveTarget().unlockAll();
        } catch (RuntimeException e) {
            throw errors.raise("Win.unlockAll", e);
        }
    }

    /**
     * Completes the operations on a locked rank, here and there, and leaves the epoch open. Their buffers may then be
     * reused, and any rank that is told afterwards sees their effect.
     *
     * @throws MPIException {@code ERR_RANK}; {@code ERR_RMA_SYNC} if the rank is not locked; or, after all its work,
     *     the error of an operation
     */
    public void flush(int targetRank) {
        try {
            Target target = known(targetRank);
            if (target != null && target.isLocked()) {
                MpiError.throwIfAny(target.flush());
            } else {
                checkAndFlush(targetRank, false);
            }
        } catch (RuntimeException e) {
            throw errors.raise("Win.flush", e);
        }
    }

    /** Does what {@link #flush} does, for every locked rank at once. */
    public void flushAll() {
        try {
            window().passiveTarget().flushAll(false);
        } catch (RuntimeException e) {
            throw errors.raise("Win.flushAll", e);
        }
    }

    /**
     * Completes the operations on a locked rank here only: their origin buffers may be reused, and their results have
     * arrived. It fails as {@link #flush} does, but may leave the error of a put or an accumulate to a later call.
     */
    public void flushLocal(int targetRank) {
        try {
            Target target = known(targetRank);
            if (target != null && target.isLocked()) {
                MpiError.throwIfAny(target.flushLocal());
            } else {
                checkAndFlush(targetRank, true);
            }
        } catch (RuntimeException e) {
            throw errors.raise("Win.flushLocal", e);
        }
    }

    /** Does what {@link #flushLocal} does, for every locked rank at once. */
    public void flushLocalAll() {
        try {
            window().passiveTarget().flushAll(true);
        } catch (RuntimeException e) {
            throw errors.raise("Win.flushLocalAll", e);
        }
    }

    /**
     * A full memory fence, which orders this thread's own loads and stores of window memory. It completes no operation,
     * and is allowed in any epoch or none.
     */
    public void sync() {
        try {
            window();
            VarHandle.fullFence();
        } catch (RuntimeException e) {
            throw errors.raise("Win.sync", e);
        }
    }

    /** Unlocks what an {@link Win.Epoch} stands for, if that is still locked. */
    final void closeEpoch(int handle) {
        if (isFreed()) {
            return;
        }
        PassiveTarget locks = window().passiveTarget();
        if (handle == handles.length - 2 && locks.isLockedAll()) {
            unlockAll();
        } else if (handle < handles.length - 2 && locks.isLocked(handle)) {
            unlock(handle);
        }
    }

    private void checkAndFlush(int rank, boolean local) {
        PassiveTarget locks = window().passiveTarget();
        if (isMember(rank)) {
            locks.flush(rank, local);
        }
    }

    private Win.Epoch handle(int index) {
        Win.Epoch epoch = handles[index];
        if (epoch == null) {
            epoch = new Win.Epoch(this, index);
            handles[index] = epoch;
        }
        return epoch;
    }
}
