package casement.window;

import casement.error.ErrorClass;
import casement.error.MpiError;
import casement.settings.Checks;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The epoch state of one window in one process, and the targets that its access epoch has opened. An operation on an
 * open target needs nothing from here, and closing an epoch visits only the open targets.
 *
 * <p>With several threads, state changes between {@code enter} and {@code exit}, and nothing blocks in between.
 */
public final class Epochs extends Guard {
    // The access states. They are not an enum because storing a reference costs G1's barrier, which has a fence, and
    // that would be a third of the time of a lock and an unlock.
    static final int NONE = 0;

    /** After a fence, which opens an epoch only if an operation follows. */
    static final int FENCED = 1;

    static final int FENCE = 2;
    static final int STARTED = 3;
    static final int LOCKED = 4;
    static final int LOCKED_ALL = 5;

    // While unlockAll and free wait, so that another thread opens no target behind them.
    static final int UNLOCKING_ALL = 6;
    static final int FREEING = 7;

    private final Targets targets;
    private Target[] open = new Target[2];
    private int openCount;

    int state = NONE;

    /** Whether a post is waiting for its waitFor. */
    boolean exposed;

    /** The lock that {@code lockAll} takes on a distant target when it is first used. */
    int lockOfAll = Target.UNLOCKED;

    Epochs(Targets targets, boolean multithreaded) {
        super(multithreaded);
        this.targets = targets;
    }

    /**
     * Returns a target that is not open, if an operation on it is allowed now. The caller passes it to {@link #used}
     * once the operation has been accepted, so that a refused one leaves the state as it was.
     *
     * @throws MpiError {@code ERR_RMA_SYNC} if no epoch includes it
     */
    public Target admit(int rank) {
        Target target = targets.get(rank);
        enter();
        try {
            if (!target.open && state == LOCKED_ALL) {
                target.lock = lockOfAll;
                if (lockOfAll == Target.SHARED) {
                    target.endpoint().lock(false);
                }
                open(target);
            } else if (Checks.ENABLED && !target.open && state != FENCED && state != FENCE) {
                throw noEpochTo(rank);
            }
            return target;
        } finally {
            exit();
        }
    }

    /** Notes that an operation on a target that was not open has been accepted. */
    public void used(Target target) {
        enter();
        try {
            state = state == FENCED ? FENCE : state;
            // Otherwise another thread has closed the operation's epoch meanwhile.
            if (state == FENCE || (state == LOCKED_ALL ? target.isLocked() : !Checks.ENABLED)) {
                open(target);
            }
        } finally {
            exit();
        }
    }

    /** Lets no epoch begin any more, and returns the state for {@link #closeAll} to restore if the free fails. */
    int beginFreeing() {
        enter();
        try {
            requireIdle();
            requireUnexposed();
            int before = state;
            state = FREEING;
            return before;
        } finally {
            exit();
        }
    }

    void requireIdle() {
        if (state != NONE && state != FENCED) {
            throw refusal();
        }
    }

    void requireUnexposed() {
        if (exposed) {
            throw ErrorClass.RMA_SYNC.error("an epoch opened by post is waiting for waitFor or test");
        }
    }

    void require(int needed, String opener) {
        if (state != needed) {
            throw ErrorClass.RMA_SYNC.error("it needs an epoch opened by %s, but %s", opener, describeState());
        }
    }

    MpiError refusal() {
        return ErrorClass.RMA_SYNC.error("%s", describeState());
    }

    void open(Target target) {
        if (!target.open) {
            if (openCount == open.length) {
                open = Arrays.copyOf(open, 2 * openCount);
            }
            target.placeInEpoch = openCount;
            // A store of a reference costs the collector's barrier, and the same target is usually there already.
            if (open[openCount] != target) {
                open[openCount] = target;
            }
            openCount++;
            target.open = true;
        }
    }

    void close(Target target) {
        if (--openCount != target.placeInEpoch) {
            Target moved = open[openCount];
            open[target.placeInEpoch] = moved;
            moved.placeInEpoch = target.placeInEpoch;
        }
        target.open = false;
        target.lock = Target.UNLOCKED;
    }

    /** Ends the access epoch, whose operations are complete. */
    void closeAll(int next) {
        enter();
        try {
            while (openCount > 0) {
                close(open[openCount - 1]);
            }
            state = next;
        } finally {
            exit();
        }
    }

    /**
     * Takes a step on every open target, first starting it on all so that their round trips overlap.
     *
     * @return the first failure of an operation
     */
    @Nullable MpiError sweep(Sweep step) {
        enter();
        int count = openCount;
        Target[] swept = isShared() ? Arrays.copyOf(open, count) : open;
        exit();
        for (int i = 0; count > 1 && i < count; i++) {
            step.start(swept[i]);
        }
        MpiError first = null;
        for (int i = 0; i < count; i++) {
            MpiError failure = step.finish(swept[i]);
            first = first == null ? failure : first;
        }
        return first;
    }

    private String describeState() {
        return switch (state) {
            case FENCED -> "no epoch is open but that of a fence";
            case FENCE -> "operations since the last fence are waiting for the next one";
            case STARTED -> "an epoch opened by start is waiting for complete";
            case LOCKED -> "an epoch opened by lock is waiting for unlock";
            case LOCKED_ALL -> "an epoch opened by lockAll is waiting for unlockAll";
            case UNLOCKING_ALL -> "another thread is in unlockAll";
            case FREEING -> "another thread is freeing the window";
            default -> "no epoch is open";
        };
    }

    private MpiError noEpochTo(int rank) {
        return switch (state) {
            case STARTED -> ErrorClass.RMA_SYNC.error("rank %d is not in the group that was given to start", rank);
            case LOCKED -> ErrorClass.RMA_SYNC.error("rank %d is not locked", rank);
            case UNLOCKING_ALL, FREEING -> refusal();
            default ->
                    ErrorClass.RMA_SYNC.error(
                            "no epoch is open to rank %d: call fence, start, lock or lockAll first", rank);
        };
    }
}
