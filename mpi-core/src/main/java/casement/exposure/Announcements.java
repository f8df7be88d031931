package casement.exposure;

import casement.memory.Span;

/**
 * How origins that map a dynamic window keep its owner from taking a region away under them. An origin announces its
 * access, fences, and only then looks the region up. The owner withdraws the region, fences, and waits out the accesses
 * that it finds announced. One of the two is sure to see the other.
 *
 * <p>Each rank of the node has 8 lanes, which its threads share. A lane is a counter that is odd during an access.
 */
public class Announcements extends Span {
    private static final int LANES = 8;

    private final long firstLanes;
    private final long ownLanes;

    /** Views a window's lanes, for the process with this place among the ranks of its node. */
    public Announcements(ControlBlock control, int localIndex) {
        super(control.segment());
        this.firstLanes = control.announcementsOffset();
        this.ownLanes = firstLanes + (long) localIndex * ControlBlock.LINE_PAIR;
    }

    /** Announces an access, with a full fence. */
    public final void begin() {
        long lane = lane();
        if (!tryBegin(lane)) {
            contend(lane);
        }
    }

    /** Ends this thread's access. Its loads and stores come before whatever the owner does next. */
    public final void end() {
        long lane = lane();
        setRelease(lane, getAcquire(lane) + 1);
    }

    /** Waits for every access that is under way. The caller has withdrawn something with a volatile store. */
    public final void awaitCurrent() {
        for (long rank = firstLanes; rank < segment().byteSize(); rank += ControlBlock.LINE_PAIR) {
            for (int index = 0; index < LANES; index++) {
                long lane = rank + (long) index * Long.BYTES;
                long seen = getVolatile(lane);
                if ((seen & 1) != 0) {
                    awaitChange(lane, seen);
                }
            }
        }
    }

    private boolean tryBegin(long lane) {
        long idle = getAcquire(lane) & -2;
        return compareAndSet(lane, idle, idle + 1);
    }

    private void contend(long lane) {
        for (int attempt = 0; !tryBegin(lane); ) {
            attempt = Backoff.pause(attempt);
        }
    }

    private void awaitChange(long lane, long seen) {
        for (int attempt = 0; getAcquire(lane) == seen; ) {
            attempt = Backoff.pause(attempt);
        }
    }

    private long lane() {
        return ownLanes + (Thread.currentThread().threadId() & (LANES - 1)) * Long.BYTES;
    }
}
