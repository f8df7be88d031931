package casement.collective;

import casement.memory.Bytes;
import casement.memory.Ordered;
import java.lang.foreign.MemorySegment;

/** The reading end of a lane of {@link Letters}: a cursor over the pieces of messages, in the sender's heap. */
final class Incoming {
    /** The sender's heap. */
    final MemorySegment heap;

    private final long lane;
    private long taken;

    // The open letter.
    private int stamp;
    private long messageBytes;
    private long pieceStart;
    private long pieceBytes;
    private long position;

    Incoming(MemorySegment heap, long lane) {
        this.heap = heap;
        this.lane = lane;
    }

    boolean hasLetter() {
        return Letters.hasNumber(Ordered.getAcquire(heap, nextSlot()), taken + 1);
    }

    /** Returns whether the next letter comes within a few microseconds. */
    boolean spinForLetter() {
        long seen = Ordered.getAcquire(heap, nextSlot());
        return Letters.hasNumber(seen, taken + 1) || Letters.spinWhile(heap, nextSlot(), seen);
    }

    /** Opens the next letter, if it has come. */
    boolean open() {
        long slot = nextSlot();
        long firstWord = Ordered.getAcquire(heap, slot);
        if (!Letters.hasNumber(firstWord, taken + 1)) {
            return false;
        }
        stamp = (int) firstWord;
        messageBytes = Bytes.getLong(heap, slot + Letters.MESSAGE_BYTES_OFFSET);
        if (messageBytes <= Letters.INLINE_BYTES) {
            pieceStart = slot + Letters.INLINE_OFFSET;
            pieceBytes = messageBytes;
        } else {
            pieceStart = Bytes.getLong(heap, slot + Letters.PIECE_START_OFFSET);
            pieceBytes = Bytes.getLong(heap, slot + Letters.PIECE_BYTES_OFFSET);
        }
        return true;
    }

    /** Gives the open letter back, and returns whether it was the last of its message. */
    boolean close() {
        Ordered.setRelease(heap, lane + Letters.TAKEN_OFFSET, ++taken);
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
        return lane + Letters.slotOffset(taken + 1);
    }
}
