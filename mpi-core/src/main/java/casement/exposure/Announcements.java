package casement.exposure;

import casement.memory.Ordered;
import java.lang.foreign.MemorySegment;

/**
 * How origins that map a dynamic window keep its owner from taking a region away under them. An origin announces its
 * access, fences, and only then looks the region up. The owner withdraws the region, fences, and waits out the accesses
 * that it finds announced. One of the two is sure to see the other.
 *
 * <p>Each rank of the node has 8 lanes, which its threads share. A lane is a counter that is odd during an access.
 */
public final class Announcements {
    private static final int LANES = 8;

    private final MemorySegment lanes;
    private final long ownLanes;

    /** Views a window's lanes, for the process with this place among the ranks of its node. */
    public Announcements(ControlBlock control, int localIndex) {
        this.lanes = control.announcements();
        this.ownLanes = (long) localIndex * ControlBlock.LINE_PAIR;
    }

    /** Announces an access, with a full fence. */
    public void begin() {
        long lane = lane();
        for (int attempt = 0; ; attempt = Backoff.pause(attempt)) {
            long idle = Ordered.getAcquire(lanes, lane) & -2;
            if (Ordered.compareAndSet(lanes, lane, idle, idle + 1)) {
                return;
            }
        }
    }

    /** Ends this thread's access. Its loads and stores come before whatever the owner does next. */
    public void end() {
        long lane = lane();
        Ordered.setRelease(lanes, lane, Ordered.getAcquire(lanes, lane) + 1);
    }

    /** Waits for every access that is under way. The caller has withdrawn something with a volatile store. */
    public void awaitCurrent() {
        for (long rank = 0; rank < lanes.byteSize(); rank += ControlBlock.LINE_PAIR) {
            for (int index = 0; index < LANES; index++) {
                long lane = rank + (long) index * Long.BYTES;
                long seen = Ordered.getVolatile(lanes, lane);
                if ((seen & 1) != 0) {
                    awaitChange(lane, seen);
                }
            }
        }
    }

    private void awaitChange(long lane, long seen) {
        for (int attempt = 0; Ordered.getAcquire(lanes, lane) == seen; ) {
            attempt = Backoff.pause(attempt);
        }
    }

    private long lane() {
        return ownLanes + (Thread.currentThread().threadId() & (LANES - 1)) * Long.BYTES;
    }
}
