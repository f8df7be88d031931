package casement.op;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Runs one {@link Variant}: with a scalar kernel at first, and with a vector kernel once it has earned one. */
final class Combiner {
    /** The most for one call of a kernel, whose loop is much faster with an {@code int} index. */
    static final int CHUNK_BYTES = 1 << 20;

    private final Variant variant;
    private final StagedKernel scalar;
    private volatile @Nullable SegmentKernel vector;

    /** Updated without a lock: a lost update only delays the request. */
    private long bytesSoFar;

    private boolean requested;

    Combiner(Variant variant, StagedKernel scalar) {
        this.variant = variant;
        this.scalar = scalar;
    }

    Variant variant() {
        return variant;
    }

    boolean isVectorised() {
        return vector != null;
    }

    void adopt(SegmentKernel kernel) {
        vector = kernel;
    }

    void combine(
            MemorySegment left,
            long leftAt,
            MemorySegment right,
            long rightAt,
            MemorySegment out,
            long outAt,
            long bytes) {
        SegmentKernel fast = vector;
        long done = 0;
        while (fast != null && bytes - done >= fast.step) {
            int chunk = (int) Math.min(bytes - done, CHUNK_BYTES) & -fast.step;
            fast.run(left, leftAt + done, right, rightAt + done, out, outAt + done, chunk);
            done += chunk;
        }
        if (done < bytes) {
            combineRest(left, leftAt + done, right, rightAt + done, out, outAt + done, bytes - done);
        }
    }

    private void combineRest(
            MemorySegment left,
            long leftAt,
            MemorySegment right,
            long rightAt,
            MemorySegment out,
            long outAt,
            long bytes) {
        if (!requested) {
            bytesSoFar += bytes;
            if (bytesSoFar >= VectorTrainer.hotBytes()) {
                requestVectorKernel();
            }
        }
        scalar.combine(left, leftAt, right, rightAt, out, outAt, bytes);
    }

    private synchronized void requestVectorKernel() {
        if (!requested) {
            requested = true;
            VectorTrainer.submit(this);
        }
    }
}
