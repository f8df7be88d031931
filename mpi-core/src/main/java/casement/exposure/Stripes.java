package casement.exposure;

import casement.memory.Span;
import casement.os.Backoff;

/**
 * The one mechanism that makes accumulates atomic, from every path: spin locks striped over a window's positions. Locks
 * rather than atomic instructions cover unaligned and 16-byte elements too, and let bulk work use vectors. An element
 * belongs to the stripe of its first byte. A thread holds one stripe at a time, or takes several in ascending
 * order, and never blocks while it does.
 */
public final class Stripes extends Span {
    static final int COUNT = 16;

    /**
     * Large enough that bulk work pays little for locks, and small enough that it holds each for under a microsecond.
     */
    private static final int GRANULE_BITS = 15;

    private static final int INDEX_BITS = Integer.numberOfTrailingZeros(COUNT);

    /** Spreads the regions of a dynamic window, which all start at multiples of a power of two. */
    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

    public Stripes(ControlBlock control) {
        super(control.segment());
    }

    /** The number of bytes from a position on that are sure to have the same stripe. */
    static long reach(long position) {
        return (1L << GRANULE_BITS) - (position & ((1L << GRANULE_BITS) - 1));
    }

    /** The stripe that guards the element at a position. */
    public static long of(long position) {
        return at(indexOf(position));
    }

    /** The stripes that guard so many bytes from a position, with one bit for each. */
    static int covering(long position, long length) {
        int all = (1 << COUNT) - 1;
        int set = 0;
        for (long done = 0; done < length && set != all; done += reach(position + done)) {
            set |= 1 << indexOf(position + done);
        }
        return set;
    }

    private static int indexOf(long position) {
        return (int) (((position >>> GRANULE_BITS) * GOLDEN_RATIO) >>> (Long.SIZE - INDEX_BITS));
    }

    private static long at(long index) {
        return ControlBlock.STRIPES_OFFSET + index * ControlBlock.LINE_PAIR;
    }

    void acquireAll(int set) {
        for (int rest = set; rest != 0; rest &= rest - 1) {
            acquire(at(Integer.numberOfTrailingZeros(rest)));
        }
    }

    void releaseAll(int set) {
        for (int rest = set; rest != 0; rest &= rest - 1) {
            release(at(Integer.numberOfTrailingZeros(rest)));
        }
    }

    public void acquire(long stripe) {
        if (getAndSet(stripe, 1) != 0) {
            contend(stripe);
        }
    }

    public void release(long stripe) {
        setRelease(stripe, 0);
    }

    private void contend(long stripe) {
        int attempt = 0;
        while (getAcquire(stripe) != 0 || getAndSet(stripe, 1) != 0) {
            attempt = Backoff.pause(attempt);
        }
    }
}
