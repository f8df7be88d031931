package casement.link;

import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether anything is going on in this process: which threads have blocked, and whether work is under way. A wait
 * comes here only once it sleeps, so short waits pay nothing. Every method needs the engine's lock.
 *
 * <p>A <em>probe</em> is a frame that ranks keep sending while they are stuck, and that therefore counts for nothing.
 */
public final class Activity {
    /** A thread whose wait has gone to sleep, and has not returned yet. */
    public static final class Blocked {
        private final Thread thread = Thread.currentThread();
        private final Wait cause;
        private long stalls;

        private Blocked(Wait cause) {
            this.cause = cause;
        }

        public Thread thread() {
            return thread;
        }

        public Wait cause() {
            return cause;
        }
    }

    private final Engine engine;
    private final Set<Blocked> blocked = new LinkedHashSet<>();
    private @Nullable Runnable stallListener;
    private long events;
    private long probesSent;
    private long probesReceived;
    private int tasks;

    Activity(Engine engine) {
        this.engine = engine;
    }

    /** Names what a blocked thread runs just before each {@link Wait#stalled}. */
    public void onStall(Runnable listener) {
        stallListener = listener;
    }

    /** The blocked threads, as a live view that the caller must not change. */
    public Collection<Blocked> blocked() {
        return blocked;
    }

    /** Whether some thread is blocked, and each that is has stalled this often since {@link #forgetStalls}. */
    public boolean allHaveStalled(int times) {
        for (Blocked thread : blocked) {
            if (thread.stalls < times) {
                return false;
            }
        }
        return !blocked.isEmpty();
    }

    public void forgetStalls() {
        for (Blocked thread : blocked) {
            thread.stalls = 0;
        }
    }

    /** A thread of the library has begun work that no frame stands for, and that may end a wait. */
    public void beginTask() {
        tasks++;
    }

    public void endTask() {
        tasks--;
        events++;
    }

    /** Whether no task runs, and no frame or payload is part of the way out or in. */
    public boolean isIdle() {
        return tasks == 0 && engine.isIdle();
    }

    /**
     * A number that grows whenever a thread blocks or goes on, a task ends, or a frame comes or goes. Needs idleness.
     */
    public long version() {
        return events + (engine.framesSent() - probesSent) + (engine.framesReceived() - probesReceived);
    }

    /** Frames sent minus frames received. Over all ranks, it adds up to the number in flight. Needs idleness. */
    public long frameBalance() {
        return (engine.framesSent() - probesSent) - (engine.framesReceived() - probesReceived);
    }

    /** Sends a probe, without blocking. Its handler calls {@link #probeReceived}. */
    public void sendProbe(int rank, byte[] frame) {
        engine.channel(rank).send(frame);
        probesSent++;
    }

    public void probeReceived() {
        probesReceived++;
    }

    Blocked block(Wait wait) {
        Blocked thread = new Blocked(wait);
        blocked.add(thread);
        events++;
        return thread;
    }

    void stalled(Blocked thread) {
        thread.stalls++;
        if (stallListener != null) {
            stallListener.run();
        }
        thread.cause.stalled();
    }

    void unblock(Blocked thread) {
        blocked.remove(thread);
        events++;
    }
}
