package casement.profile;

import casement.feed.Entry;
import mpi.MPI;
import org.jspecify.annotations.Nullable;

/**
 * The window and the rank that a call is about.
 *
 * @param target the rank as the program gave it, or {@link #NO_TARGET}
 * @param peer its world rank, or {@link Entry#NO_PEER}
 */
record Subject(@Nullable Window window, int target, int peer) {
    static final int NO_TARGET = Integer.MIN_VALUE;
    static final Subject NONE = new Subject(null, NO_TARGET, Entry.NO_PEER);

    String windowLabel() {
        return window == null ? "" : window.label();
    }

    boolean isProcNull() {
        return target == MPI.PROC_NULL;
    }
}
