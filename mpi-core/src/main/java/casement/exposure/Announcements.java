package casement.exposure;

import casement.memory.Span;
import casement.os.Backoff;

/**
 * How origins that map a dynamic window keep its owner from taking a region away under them. An origin announces the
 * region's base, fences, and only then looks the region up. The owner withdraws the region, fences,
 * and waits out the accesses to it that it finds announced. One of the two is sure to see the other.
 *
 * <p>Each rank of the node has 8 lanes, which its threads share. A lane holds a base during an access, and else 0.
 */
public class Announcements extends Span {
    private static final int LANES = 8;

    private final long firstLanes;
    private final long ownLanes;

    /** Views a window's lanes, for the process with this place among the ranks of its node. */
    Announcements(ControlBlock control, int localIndex) {
        super(control.segment());
        this.firstLanes = control.announcementsOffset();
        this.ownLanes = firstLanes + (long) localIndex * ControlBlock.LINE_PAIR;
    }

    /** Announces an access to a region, with a full fence. */
    final void begin(long base) {
        long lane = lane();
        if (!compareAndSet(lane, 0, base)) {
            contend(lane, base);
        }
    }

    /** Ends this thread's access. Its loads and stores come before whatever the owner does next. */
    final void end() {
        setRelease(lane(), 0);
    }

    /** Waits for the accesses to a region that are under way. The caller has withdrawn it with a volatile store. */
    final void awaitNone(long base) {
        for (long rank = firstLanes; rank < segment().byteSize(); rank += ControlBlock.LINE_PAIR) {
            if (isAnnounced(rank, base)) {
                awaitOther(rank, base);
            }
        }
    }

    /** Apart from the waiting, so that the compiler unrolls it. */
    private boolean isAnnounced(long lanes, long base) {
        for (int index = 0; index < LANES; index++) {
            if (getVolatile(lanes + (long) index * Long.BYTES) == base) {
                return true;
            }
        }
        return false;
    }

    private void contend(long lane, long base) {
        for (int attempt = 0; getAcquire(lane) != 0 || !compareAndSet(lane, 0, base); ) {
            attempt = Backoff.pause(attempt);
        }
    }

    private void awaitOther(long lanes, long base) {
        for (long lane = lanes; lane < lanes + LANES * Long.BYTES; lane += Long.BYTES) {
            for (int attempt = 0; getVolatile(lane) == base; ) {
                attempt = Backoff.pause(attempt);
            }
        }
    }

    private long lane() {
        return ownLanes + (Thread.currentThread().threadId() & (LANES - 1)) * Long.BYTES;
    }
}
