package casement.collective;

import casement.memory.Block;
import casement.memory.Bytes;
import casement.memory.LibraryMemory;
import casement.memory.Span;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * The writing end of a lane of {@link Letters}. A short message goes in its slot. A long one in library memory is
 * <em>lent</em>: the receiver reads it where it lies. Any other is copied, piece by piece, into a tray with room for
 * one piece per slot.
 */
final class Outgoing {

    private static final long SMALLEST_PIECE = 1024;

    private final MemorySegment heap = LibraryMemory.heap();
    private final long laneStart;
    private final Span lane;
    private final long largestPiece;
    private long posted;
    private long knownTaken;
    private @Nullable Block tray;

    // The message under way.
    private long bytesPosted;
    private boolean lent;
    private long lentAt;

    /** @param largestPiece a power of two */
    Outgoing(long laneStart, long largestPiece) {
        this.laneStart = laneStart;
        this.lane = Letters.lane(heap, laneStart);
        this.largestPiece = Math.max(SMALLEST_PIECE, largestPiece);
    }

    /** The number of letters posted so far. */
    long posted() {
        return posted;
    }

    /** Whether {@link #send} would get any further. */
    boolean isReady() {
        return hasBeenTaken(lent ? posted : posted + 1 - Letters.SLOTS);
    }

    /** Returns whether the receiver takes another letter within a few microseconds. */
    boolean spinForReader() {
        return Letters.spinWhile(lane, Letters.TAKEN_OFFSET, knownTaken);
    }

    /** Goes on with a message, and returns true once its memory is no longer needed. */
    boolean send(int stamp, MemorySegment from, long at, long bytes) {
        if (!isReady()) {
            return false;
        }
        if (bytes > Letters.INLINE_BYTES) {
            return sendLong(stamp, from, at, bytes);
        }
        long slot = nextSlot();
        if (bytes > 0) {
            Bytes.copy(from, at, heap, laneStart + slot + Letters.INLINE_OFFSET, bytes);
        }
        post(slot, stamp, bytes);
        return true;
    }

    private boolean sendLong(int stamp, MemorySegment from, long at, long bytes) {
        if (lent) {
            lent = false;
            return true;
        }
        // For a short message, a copy costs less than waiting for the receiver to have read the original.
        long inHeap = bytes < LibraryMemory.SMALLEST_LOAN ? -1 : LibraryMemory.offsetOf(from);
        if (inHeap >= 0) {
            lentAt = inHeap + at;
            postPiece(stamp, bytes, lentAt, bytes);
            lent = true;
            return false;
        }
        Block pieces = trayFor(bytes);
        long pieceBytes = pieces.size() / Letters.SLOTS;
        do {
            long start = pieces.offset() + ((posted + 1) & (Letters.SLOTS - 1)) * pieceBytes;
            long length = Math.min(pieceBytes, bytes - bytesPosted);
            Bytes.copy(from, at + bytesPosted, heap, start, length);
            postPiece(stamp, bytes, start, length);
            bytesPosted += length;
        } while (bytesPosted < bytes && isReady());
        if (bytesPosted < bytes) {
            return false;
        }
        bytesPosted = 0;
        return true;
    }

    /** The tray grows with the messages, whenever the receiver has emptied it. */
    private Block trayFor(long bytes) {
        long wanted = Letters.SLOTS * Math.clamp(Long.highestOneBit(2 * bytes - 1), SMALLEST_PIECE, largestPiece);
        Block current = tray;
        if (current == null || (current.size() < wanted && isDrained())) {
            freeTray();
            current = LibraryMemory.allocate(wanted);
            tray = current;
        }
        return current;
    }

    /** Whether the receiver has finished with every letter. */
    boolean isDrained() {
        return hasBeenTaken(posted);
    }

    /** Gives up the message under way. A loan cannot be taken back, so its memory is lost if it is still out. */
    void abandon() {
        if (lent && !isDrained()) {
            LibraryMemory.forfeit(lentAt);
        }
        lent = false;
    }

    void freeTray() {
        if (tray != null) {
            tray.free();
            tray = null;
        }
    }

    /** Reads the receiver's cache line only if what is known does not suffice. */
    private boolean hasBeenTaken(long number) {
        if (knownTaken < number) {
            knownTaken = lane.getAcquire(Letters.TAKEN_OFFSET);
        }
        return knownTaken >= number;
    }

    private long nextSlot() {
        return Letters.slotOffset(posted + 1);
    }

    private void postPiece(int stamp, long messageBytes, long start, long length) {
        long slot = nextSlot();
        lane.putWord(slot + Letters.PIECE_START_OFFSET, Long.BYTES, start);
        lane.putWord(slot + Letters.PIECE_BYTES_OFFSET, Long.BYTES, length);
        post(slot, stamp, messageBytes);
    }

    private void post(long slot, int stamp, long messageBytes) {
        lane.putWord(slot + Letters.MESSAGE_BYTES_OFFSET, Long.BYTES, messageBytes);
        lane.setRelease(slot, Letters.firstWord(++posted, stamp));
    }
}
