package casement.shm.link;

import casement.link.Frame;
import casement.memory.Bytes;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.agrona.BitUtil;
import org.jspecify.annotations.Nullable;

/** The sending end of a {@link Ring}. Not thread-safe. */
final class RingWriter {
    /** A batch this long is worth publishing without waiting for a flush, so that the receiver works meanwhile. */
    private static final int FULL_BATCH_BYTES = 1024;

    private final MemorySegment ring;
    private final int size;
    private final int maxFrame;
    private final Frame frame = new Frame();

    private int lap = Ring.FIRST_LAP;

    /** The position, as {@code consumed} counts, of this lap's offset 0. */
    private long lapStart;

    private int batchStart = Ring.FIRST_BATCH_OFFSET;
    private int batchEnd = Ring.FIRST_BATCH_OFFSET;

    /** How far frames may reach. The line after it is free too, as the place of the batch that follows them. */
    private int limit;

    private int claimedBytes;
    private int firstFrameBytes;

    /** Writes to a new, zeroed ring. */
    RingWriter(MemorySegment ring) {
        this.ring = ring;
        size = (int) ring.byteSize();
        maxFrame = Ring.maxFrame(size);
        limit = size - Ring.LINE;
    }

    /** Room for a frame, or null while the ring is full. It drops an earlier claim that was not committed. */
    @Nullable
    Frame claim(int length) {
        int bytes = Ring.recordBytes(Objects.checkIndex(length, maxFrame + 1));
        if (batchEnd + bytes > limit && !makeRoom(bytes)) {
            return null;
        }
        claimedBytes = length;
        return frame.wrap(ring, batchEnd + Ring.HEADER_BYTES, length);
    }

    /** Adds the claimed frame to the batch, and says whether the batch should now be published. */
    boolean commit() {
        if (batchEnd == batchStart) {
            firstFrameBytes = claimedBytes;
        } else {
            Bytes.putLong(ring, batchEnd, Ring.header(0, 0, claimedBytes));
        }
        batchEnd += Ring.recordBytes(claimedBytes);
        return batchEnd - batchStart >= FULL_BATCH_BYTES;
    }

    /** Lets the receiver see the committed frames. */
    void publish() {
        if (batchEnd == batchStart) {
            return;
        }
        int next = BitUtil.align(batchEnd, Ring.LINE);
        // The receiver looks there next, where an old payload may resemble a header. Reading first leaves the line
        // in the receiver's cache in all but those cases.
        if (Ring.lap(Bytes.getLong(ring, next)) == lap) {
            Bytes.putLong(ring, next, Ring.header(~lap, 0, 0));
        }
        Ordered.setRelease(ring, batchStart, Ring.header(lap, batchEnd - batchStart, firstFrameBytes));
        batchStart = next;
        batchEnd = next;
    }

    /** Whether the receiver polls this ring. A full fence must lie between {@link #publish} and this. */
    boolean isWatched() {
        return Ordered.getVolatile(ring, Ring.WATCHED_OFFSET) != 0;
    }

    private boolean makeRoom(int bytes) {
        if (batchEnd + bytes > size - Ring.LINE) {
            wrap();
        }
        long reusable = Ordered.getAcquire(ring, Ring.CONSUMED_OFFSET) + size - lapStart;
        limit = (int) Math.min(reusable, size) - Ring.LINE;
        return batchEnd + bytes <= limit;
    }

    /** The first batch's place always holds a header of the lap before, so it cannot mislead the receiver. */
    private void wrap() {
        publish();
        Ordered.setRelease(ring, batchStart, Ring.header(lap, 0, 0));
        lap++;
        lapStart += size;
        batchStart = Ring.FIRST_BATCH_OFFSET;
        batchEnd = Ring.FIRST_BATCH_OFFSET;
    }
}
