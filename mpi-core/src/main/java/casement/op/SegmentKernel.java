package casement.op;

import java.lang.foreign.MemorySegment;

/** A loop that works on segments in place, for one {@link Variant}. */
abstract class SegmentKernel {
    /** The bytes that one turn of the loop takes, a power of two. */
    final int step;

    SegmentKernel(int step) {
        this.step = step;
    }

    /** Sets {@code out = left op right} over a number of bytes that is a multiple of {@link #step}. */
    abstract void run(
            MemorySegment left,
            long leftAt,
            MemorySegment right,
            long rightAt,
            MemorySegment out,
            long outAt,
            int bytes);
}
