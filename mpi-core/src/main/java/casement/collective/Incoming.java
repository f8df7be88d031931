package casement.collective;

import casement.memory.Span;
import java.lang.foreign.MemorySegment;

/** The reading end of a lane of {@link Letters}: a cursor over the pieces of messages, in the sender's heap. */
final class Incoming {
    /** The sender's heap. */
    final MemorySegment heap;

    private final long laneStart;
    private final Span lane;
    private long taken;

    // The open letter.
    private int stamp;
    private long messageBytes;
    private long pieceStart;
    private long pieceBytes;
    private long position;

    Incoming(MemorySegment heap, long laneStart) {
        this.heap = heap;
        this.laneStart = laneStart;
        this.lane = Letters.lane(heap, laneStart);
    }

    boolean hasLetter() {
        return Letters.hasNumber(lane.getAcquire(nextSlot()), taken + 1);
    }

    /** Returns whether the next letter comes within a few microseconds. */
    boolean spinForLetter() {
        long seen = lane.getAcquire(nextSlot());
        return Letters.hasNumber(seen, taken + 1) || Letters.spinWhile(lane, nextSlot(), seen);
    }

    /** Opens the next letter, if it has come. */
    boolean open() {
        long slot = nextSlot();
        long firstWord = lane.getAcquire(slot);
        if (!Letters.hasNumber(firstWord, taken + 1)) {
            return false;
        }
        stamp = (int) firstWord;
        messageBytes = lane.getWord(slot + Letters.MESSAGE_BYTES_OFFSET, Long.BYTES);
        if (messageBytes <= Letters.INLINE_BYTES) {
            pieceStart = laneStart + slot + Letters.INLINE_OFFSET;
            pieceBytes = messageBytes;
        } else {
            pieceStart = lane.getWord(slot + Letters.PIECE_START_OFFSET, Long.BYTES);
            pieceBytes = lane.getWord(slot + Letters.PIECE_BYTES_OFFSET, Long.BYTES);
        }
        return true;
    }

    /** Gives the open letter back, and returns whether it was the last of its message. */
    boolean close() {
        lane.setRelease(Letters.TAKEN_OFFSET, ++taken);
        position += pieceBytes;
        if (position < messageBytes) {
            return false;
        }
        position = 0;
        return true;
    }

    int stamp() {
        return stamp;
    }

    long messageBytes() {
        return messageBytes;
    }

    /** Where the open letter's data lies in {@link #heap}. */
    long pieceStart() {
        return pieceStart;
    }

    long pieceBytes() {
        return pieceBytes;
    }

    /** Where the open letter's data belongs in its message. */
    long position() {
        return position;
    }

    private long nextSlot() {
        return Letters.slotOffset(taken + 1);
    }
}
