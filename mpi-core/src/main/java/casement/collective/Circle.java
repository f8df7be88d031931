package casement.collective;

import casement.collective.schedule.Placement;
import casement.error.MpiError;
import casement.group.RankSet;
import casement.link.Waiting.Meeting;
import casement.message.Context;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The ranks of one communicator, and what lasts from one of their collective calls to the next. */
final class Circle {
    final CollectiveServices services;
    final Context context;
    private final int rank;
    private final int size;
    private final History history;
    private @Nullable Placement placement;
    private volatile @Nullable MpiError failure;
    private volatile boolean failureReported;

    // Guarded by the engine's lock.
    private final List<BackgroundCall> pending = new ArrayList<>();
    private boolean released;

    /** Needs the engine's lock. */
    Circle(CollectiveServices services, long id, RankSet ranks, String name) {
        this.services = services;
        this.context = services.messenger.open(id, ranks, name);
        this.rank = ranks.indexOf(services.engine.rank());
        this.size = ranks.size();
        this.history = new History(id);
        services.add(this);
    }

    long id() {
        return context.id();
    }

    /** The latest collective call that this rank has entered. */
    Meeting meeting() {
        return meeting(history.length());
    }

    Meeting meeting(long number) {
        return new Meeting("communicator-" + id(), number);
    }

    String name() {
        return context.name();
    }

    int rank() {
        return rank;
    }

    int size() {
        return size;
    }

    int worldRank(int member) {
        return context.ranks().worldRank(member);
    }

    History history() {
        return history;
    }

    Placement placement() {
        if (placement == null) {
            int[] nodes = new int[size];
            for (int member = 0; member < size; member++) {
                nodes[member] = services.bootstrap.nodeOf(worldRank(member));
            }
            placement = new Placement(nodes, rank);
        }
        return placement;
    }

    /** Why no collective call can succeed any more, or null. */
    @Nullable MpiError failure() {
        return failure;
    }

    /** Notes that a call is about to raise the {@link #failure}. */
    void reportFailure() {
        failureReported = true;
    }

    boolean hasReportedFailure() {
        return failureReported;
    }

    /** Fails the pending calls and all later ones, on this rank only. Needs the engine's lock. */
    void fail(MpiError verdict) {
        if (failure == null) {
            failure = verdict;
            for (BackgroundCall call : pending) {
                call.run();
            }
        }
    }

    /** Needs the engine's lock. */
    void begin(BackgroundCall call) {
        call.placeInCircle = pending.size();
        pending.add(call);
    }

    /** Needs the engine's lock. */
    void end(BackgroundCall call) {
        int place = call.placeInCircle;
        if (place < pending.size() && pending.get(place) == call) {
            BackgroundCall last = pending.getLast();
            last.placeInCircle = place;
            pending.set(place, last);
            pending.removeLast();
        }
        closeIfUnused();
    }

    /** Closes the context once the pending calls have ended. Needs the engine's lock. */
    void release() {
        released = true;
        closeIfUnused();
    }

    private void closeIfUnused() {
        if (released && pending.isEmpty()) {
            services.remove(this);
            services.messenger.close(context);
        }
    }
}
