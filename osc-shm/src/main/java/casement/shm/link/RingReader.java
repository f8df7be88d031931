package casement.shm.link;

import casement.link.Frame;
import casement.memory.Bytes;
import java.lang.foreign.MemorySegment;
import java.util.function.Consumer;
import org.agrona.BitUtil;

/** The receiving end of a {@link Ring}. Not thread-safe. */
final class RingReader {
    private final MemorySegment ring;
    private final Consumer<Frame> receiver;
    private final Frame frame = new Frame();

    private int lap = Ring.FIRST_LAP;
    private long lapStart;
    private int batchStart = Ring.FIRST_BATCH_OFFSET;

    RingReader(MemorySegment ring, Consumer<Frame> receiver) {
        this.ring = ring;
        this.receiver = receiver;
    }

    /**
     * Delivers one batch, and returns 0 if nothing had been published. Looking for a second batch would delay the
     * caller's answer to the first.
     */
    int poll() {
        long header = Ordered.getAcquire(ring, batchStart);
        return Ring.lap(header) == lap ? consume(header) : 0;
    }

    /** Whether {@link #poll} would find something. */
    boolean hasInput() {
        return Ring.lap(Ordered.getVolatile(ring, batchStart)) == lap;
    }

    /** Tells the sender whether this end is being polled. */
    void setWatched(boolean watched) {
        Ordered.setVolatile(ring, Ring.WATCHED_OFFSET, watched ? 1 : 0);
    }

    private int consume(long firstHeader) {
        int batchEnd = batchStart + Ring.batchBytes(firstHeader);
        if (batchEnd == batchStart) {
            lap++;
            lapStart += ring.byteSize();
            advanceTo(Ring.FIRST_BATCH_OFFSET);
            return 1 + poll();
        }
        int frames = 0;
        for (int at = batchStart; at < batchEnd; frames++) {
            int length = Ring.frameBytes(Bytes.getLong(ring, at));
            receiver.accept(frame.wrap(ring, at + Ring.HEADER_BYTES, length));
            at += Ring.recordBytes(length);
        }
        advanceTo(BitUtil.align(batchEnd, Ring.LINE));
        return frames;
    }

    private void advanceTo(int offset) {
        batchStart = offset;
        Ordered.setRelease(ring, Ring.CONSUMED_OFFSET, lapStart + offset);
    }
}
