package casement.launcher.agent;

import casement.feed.Feed;
import casement.pmi.PmiLine;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/** Passes a rank's {@link Feed} to the launcher, no faster than the launcher takes it. */
final class FeedPump {
    /** Short enough that a rank which does nothing but call MPI seldom finds its feed full. */
    private static final long BUSY_PAUSE_NS = 500_000;

    private static final long IDLE_PAUSE_NS = 20_000_000;

    private final Thread thread;
    private volatile boolean rankGone;

    FeedPump(int rank, Feed feed, Consumer<PmiLine> launcher) {
        thread = Processes.attend("feed", () -> pump(rank, feed, launcher));
    }

    /** After the rank's exit, waits until its last entry has been sent. */
    void drain() throws InterruptedException {
        rankGone = true;
        LockSupport.unpark(thread);
        thread.join();
    }

    private void pump(int rank, Feed feed, Consumer<PmiLine> launcher) {
        long pause = BUSY_PAUSE_NS;
        boolean last;
        do {
            LockSupport.parkNanos(pause);
            last = rankGone;
            byte[] entries = feed.take();
            if (entries.length > 0) {
                launcher.accept(PmiLine.of(Protocol.ENTRIES).with("rank", rank).withBytes("data", entries));
            }
            pause = entries.length > 0 ? BUSY_PAUSE_NS : Math.min(2 * pause, IDLE_PAUSE_NS);
        } while (!last);
    }
}
