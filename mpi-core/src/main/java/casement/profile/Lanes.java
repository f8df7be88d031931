package casement.profile;

import casement.feed.Entry;
import casement.feed.Feed;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Lays spans out on tracks. The spans of a track must nest, but epochs overlap freely and threads share them. So each
 * thread has a track for its calls outside epochs, and as many lanes as it has used epochs at once. An epoch appears in
 * a lane of every thread that makes a call in it.
 */
final class Lanes {
    /** An epoch that is open. It is drawn only once a call is. */
    static final class Epoch {
        private final String name;
        private final Subject subject;
        private final long start = System.nanoTime();
        private boolean closed;
        private String refusal = "";
        private final List<Lane> lanes = new ArrayList<>(1);

        Epoch(String name, Subject subject) {
            this.name = name;
            this.subject = subject;
        }
    }

    /** A track, and what is open on it. */
    static final class Lane {
        private final int track;
        private @Nullable Epoch epoch;
        private int openCalls;
        private long freeSince;

        private Lane(int track) {
            this.track = track;
        }
    }

    private final Feed feed;

    /** The first of each thread's is for calls outside epochs. */
    private final ThreadLocal<List<Lane>> ofThread = ThreadLocal.withInitial(ArrayList::new);

    private int tracks;

    Lanes(Feed feed) {
        this.feed = feed;
    }

    /** Opens the span of one of this thread's calls, and returns where it is. */
    Lane beginCall(String name, Subject subject, @Nullable Epoch epoch) {
        List<Lane> own = ofThread.get();
        if (own.isEmpty()) {
            addLane(own);
        }
        Lane lane = epoch == null ? own.getFirst() : laneFor(epoch, own);
        lane.openCalls++;
        feed.write(new Entry.Begin(lane.track, System.nanoTime(), false, subject.peer(), name, subject.windowLabel()));
        return lane;
    }

    void endCall(Lane lane, long time, int peer, long bytes, String error) {
        feed.write(new Entry.End(lane.track, time, peer, bytes, error));
        lane.openCalls--;
        vacateIfDone(lane);
    }

    /**
     * Ends an epoch's spans. Where another thread is still in a call, its span ends with that call.
     *
     * @param refusal the error of the call that was to open the epoch, or empty
     */
    void close(Epoch epoch, String refusal) {
        epoch.refusal = refusal;
        epoch.closed = true;
        epoch.lanes.forEach(this::vacateIfDone);
    }

    private Lane laneFor(Epoch epoch, List<Lane> own) {
        Lane lane = null;
        for (int i = own.size() - 1; i > 0; i--) {
            if (own.get(i).epoch == epoch) {
                return own.get(i);
            }
            if (own.get(i).epoch == null) {
                lane = own.get(i);
            }
        }
        long start = lane == null ? epoch.start : Math.max(epoch.start, lane.freeSince + 1);
        if (lane == null) {
            lane = addLane(own);
        }
        lane.epoch = epoch;
        epoch.lanes.add(lane);
        feed.write(
                new Entry.Begin(
                        lane.track, start, true, epoch.subject.peer(), epoch.name, epoch.subject.windowLabel()));
        return lane;
    }

    private Lane addLane(List<Lane> own) {
        Thread thread = Thread.currentThread();
        String name = thread.getName().isEmpty() ? "thread " + thread.threadId() : thread.getName();
        Lane lane = new Lane(++tracks);
        feed.write(new Entry.Track(lane.track, own.isEmpty() ? name : name + ": epochs"));
        own.add(lane);
        return lane;
    }

    private void vacateIfDone(Lane lane) {
        Epoch epoch = lane.epoch;
        if (epoch != null && epoch.closed && lane.openCalls == 0) {
            lane.epoch = null;
            lane.freeSince = System.nanoTime();
            feed.write(new Entry.End(lane.track, lane.freeSince, Entry.NO_PEER, 0, epoch.refusal));
        }
    }
}
