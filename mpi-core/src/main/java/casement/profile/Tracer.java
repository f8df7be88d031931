package casement.profile;

import casement.feed.Feed;
import casement.profile.Handles.Transfer;
import casement.profile.Lanes.Epoch;
import casement.profile.Lanes.Lane;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import mpi.MPI;
import mpi.tools.Call;
import org.jspecify.annotations.Nullable;

/** Follows the epochs of each window, and draws every call inside the one that it belongs to. */
final class Tracer {
    // A lock's key in Window.epochs is its target. These are the keys of the other epochs.
    private static final int ALL_LOCKS = -101;
    private static final int FENCE = -102;
    private static final int ACCESS = -103;
    private static final int EXPOSURE = -104;
    private static final int NONE = -105;

    /**
     * A call in progress.
     *
     * @param lane null if the call is not drawn
     * @param opened whether it has opened an epoch, which does not exist if the call fails
     */
    record Span(@Nullable Lane lane, boolean opened) {}

    private final Lanes lanes;

    Tracer(Feed feed) {
        lanes = new Lanes(feed);
    }

    Span begin(Call call, Role role, Subject subject, boolean drawn) {
        Epoch epoch = null;
        boolean opened = false;
        Window window = subject.window();
        if (window != null) {
            int key = keyOf(role, subject);
            String name = epochOpenedBy(call, role);
            if (name != null && key != NONE) {
                opened = window.epochs.putIfAbsent(key, new Epoch(name, subject)) == null;
            }
            boolean inAnyEpoch = role == Role.OPERATION || role == Role.FLUSH || role == Role.SYNC;
            epoch = inAnyEpoch ? accessEpoch(window.epochs, subject.target()) : window.epochs.get(key);
        }
        return new Span(drawn ? lanes.beginCall(call.name(), subject, epoch) : null, opened);
    }

    void end(Span span, Call call, Role role, Subject subject, List<Transfer> transfers) {
        String error = Objects.toString(call.failure(), "");
        Lane lane = span.lane();
        if (lane != null) {
            long bytes = 0;
            for (Transfer transfer : transfers) {
                bytes += transfer.bytes();
            }
            int peer = transfers.size() == 1 ? transfers.getFirst().peer() : subject.peer();
            lanes.endCall(lane, call.startNanos() + call.durationNanos(), peer, bytes, error);
        }
        Window window = subject.window();
        if (window == null) {
            return;
        }
        boolean over = span.opened() ? call.failure() != null : closesEpoch(call, role);
        Epoch ended = over ? window.epochs.remove(keyOf(role, subject)) : null;
        if (ended != null) {
            lanes.close(ended, span.opened() ? error : "");
        }
        if (role == Role.FENCE && opensNext(call)) {
            window.epochs.put(FENCE, new Epoch("fence epoch", subject));
        } else if (role == Role.FREE_WINDOW && call.failure() == null) {
            window.epochs.values().forEach(epoch -> lanes.close(epoch, ""));
            window.epochs.clear();
        }
    }

    /** The key of the epoch that a call opens or closes. */
    private static int keyOf(Role role, Subject subject) {
        return switch (role) {
            case LOCK, UNLOCK -> subject.target() < 0 ? NONE : subject.target();
            case CLOSE_EPOCH -> subject.target() == Subject.NO_TARGET ? ALL_LOCKS : subject.target();
            case LOCK_ALL, UNLOCK_ALL -> ALL_LOCKS;
            case START, COMPLETE -> ACCESS;
            case POST, END_EXPOSURE -> EXPOSURE;
            case FENCE -> FENCE;
            default -> NONE;
        };
    }

    private static @Nullable String epochOpenedBy(Call call, Role role) {
        return switch (role) {
            case LOCK ->
                    Objects.equals(call.arguments().getFirst(), MPI.LOCK_EXCLUSIVE)
                            ? "exclusive lock epoch"
                            : "shared lock epoch";
            case LOCK_ALL -> "lockAll epoch";
            case START -> "access epoch";
            case POST -> "exposure epoch";
            default -> null;
        };
    }

    /** A closing call that reports an operation's error has closed its epoch all the same. */
    private static boolean closesEpoch(Call call, Role role) {
        return switch (role) {
            case UNLOCK, UNLOCK_ALL, CLOSE_EPOCH, COMPLETE, FENCE -> true;
            case END_EXPOSURE -> !Boolean.FALSE.equals(call.result());
            default -> false;
        };
    }

    private static boolean opensNext(Call fence) {
        return fence.arguments().getFirst() instanceof Integer assertion && (assertion & MPI.MODE_NOSUCCEED) == 0;
    }

    /**
     * A call without a target, such as {@code flushAll} or a put to {@code PROC_NULL}, belongs to a lock if there is
     * only that one.
     */
    private static @Nullable Epoch accessEpoch(Map<Integer, Epoch> epochs, int target) {
        for (int key : new int[] {target, ALL_LOCKS, ACCESS}) {
            if (epochs.containsKey(key)) {
                return epochs.get(key);
            }
        }
        if (target != Subject.NO_TARGET && target != MPI.PROC_NULL) {
            return epochs.get(FENCE);
        }
        List<Integer> locked = epochs.keySet().stream().filter(key -> key >= 0).toList();
        return epochs.get(locked.isEmpty() ? FENCE : locked.size() == 1 ? locked.getFirst() : NONE);
    }
}
