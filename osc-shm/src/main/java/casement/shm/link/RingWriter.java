package casement.shm.link;

import static org.agrona.concurrent.ringbuffer.RecordDescriptor.HEADER_LENGTH;

import casement.link.Frame;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.agrona.BitUtil;
import org.agrona.concurrent.UnsafeBuffer;
import org.agrona.concurrent.ringbuffer.OneToOneRingBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The sending end of a {@link Ring}. Not thread-safe.
 *
 * <p>Short frames gather in private memory and enter the ring together, because a receiver that follows frame by frame
 * keeps taking away the line that is being written: a burst of 256 is nearly three times as fast that way. A long frame
 * is written in place, as a record of its own. So is a short one that will probably be flushed alone, as the last one
 * was, which fetches the line while the frame is being filled.
 */
final class RingWriter {
    private static final int MAX_SHORT_FRAME = 1024;

    /** A batch this long is published without waiting for a flush, so that the receiver works meanwhile. */
    private static final int FULL_BATCH = 1024;

    private static final int MAX_BATCH = FULL_BATCH + Ring.LENGTH_BYTES + MAX_SHORT_FRAME + BitUtil.CACHE_LINE_LENGTH;

    /** With this much free, a batch fits even if it has to skip the ring's end. */
    private static final int ROOM_FOR_BATCH = 2 * (MAX_BATCH + 2 * HEADER_LENGTH);

    private static final int NO_CLAIM = -1;

    private final MemorySegment ring;
    private final OneToOneRingBuffer records;
    private final int maxFrame;
    private final UnsafeBuffer watched;
    private final MemorySegment batch = Arena.ofAuto().allocate(MAX_BATCH, BitUtil.CACHE_LINE_LENGTH);
    private final UnsafeBuffer batchBuffer = new UnsafeBuffer(batch.address(), MAX_BATCH);
    private final Frame frameInBatch = new Frame();
    private final Frame frameInPlace = new Frame();

    private int batchBytes;
    private int firstFrameBytes;
    private int claimedBytes;

    /** Where the frame that is claimed in the ring starts. */
    private int claimInPlace = NO_CLAIM;

    /** The receiver's position when it was last read. */
    private long consumed;

    private long framesSinceFlush;
    private boolean flushedAlone;
    private boolean unannounced;

    /** Writes to a new, zeroed ring. */
    RingWriter(MemorySegment ring) {
        this.ring = ring;
        records = Ring.records(ring);
        maxFrame = Ring.maxFrame(records.capacity());
        watched = Ring.watchedWord(ring);
    }

    /** Room for a frame, or null while the ring is full. It drops an earlier claim that was not committed. */
    @Nullable Frame claim(int length) {
        Objects.checkIndex(length - 1, maxFrame);
        if (claimInPlace != NO_CLAIM && length != claimedBytes) {
            dropClaimInPlace();
        }
        claimedBytes = length;
        if (length > MAX_SHORT_FRAME || (flushedAlone && framesSinceFlush == 0) || claimInPlace != NO_CLAIM) {
            return claimRecord(length);
        }
        if (batchBytes == 0) {
            return hasRoomForBatch() ? frameInBatch.wrap(batch, 0, length) : null;
        }
        return frameInBatch.wrap(batch, batchBytes + Ring.LENGTH_BYTES, length);
    }

    /** Queues the claimed frame. */
    void commit() {
        framesSinceFlush++;
        if (claimInPlace != NO_CLAIM) {
            records.commit(claimInPlace);
            claimInPlace = NO_CLAIM;
            unannounced = true;
            return;
        }
        if (batchBytes == 0) {
            firstFrameBytes = claimedBytes;
        } else {
            batchBuffer.putInt(batchBytes, claimedBytes);
            batchBytes += Ring.LENGTH_BYTES;
        }
        batchBytes += Ring.padded(claimedBytes);
        if (batchBytes >= FULL_BATCH) {
            publish();
        }
    }

    /** Lets the receiver see all committed frames. */
    void flush() {
        publish();
        flushedAlone = framesSinceFlush == 1;
        framesSinceFlush = 0;
    }

    /** Whether the ring has gained records since the last call, of which the receiver may have to be told. */
    boolean takeNews() {
        boolean news = unannounced;
        unannounced = false;
        return news;
    }

    /** Whether the receiver polls this ring. A full fence must lie between a record and this. */
    boolean isWatched() {
        return watched.getLongVolatile(0) != 0;
    }

    private void publish() {
        if (batchBytes > 0) {
            if (!records.write(Ring.typeId(batchBytes, firstFrameBytes), batchBuffer, 0, toEndOfLine(batchBytes))) {
                throw new IllegalStateException("the ring has lost the room that a batch had");
            }
            batchBytes = 0;
            unannounced = true;
        }
    }

    private @Nullable Frame claimRecord(int length) {
        if (claimInPlace == NO_CLAIM) {
            publish();
            int index = records.tryClaim(Ring.typeId(length, length), toEndOfLine(length));
            if (index < 0) {
                return null;
            }
            claimInPlace = index;
        }
        return frameInPlace.wrap(ring, claimInPlace, length);
    }

    /** The claim becomes padding, whose room comes back only once the receiver has passed it. */
    private void dropClaimInPlace() {
        records.abort(claimInPlace);
        claimInPlace = NO_CLAIM;
        unannounced = true;
    }

    private boolean hasRoomForBatch() {
        long mustBeConsumed = records.producerPosition() + ROOM_FOR_BATCH - records.capacity();
        if (consumed < mustBeConsumed) {
            consumed = records.consumerPosition();
        }
        return consumed >= mustBeConsumed;
    }

    /** The length that makes the next record end with a cache line, unless that would be too long for Agrona. */
    private int toEndOfLine(int bytes) {
        int start = ((int) records.producerPosition() & (BitUtil.CACHE_LINE_LENGTH - 1)) + HEADER_LENGTH;
        return Math.min(BitUtil.align(start + bytes, BitUtil.CACHE_LINE_LENGTH) - start, records.maxMsgLength());
    }
}
