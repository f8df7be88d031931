package casement.collective;

import casement.memory.Span;
import java.lang.foreign.MemorySegment;

/**
 * The layout of the shared memory through which one rank's blocking collectives on one communicator reach the other
 * ranks of its node. The block lies in the sender's heap, and has a lane for each rank of the node.
 *
 * <pre>
 * block:  | waiting: 8 | padding to 128 | lane 0 | lane 1 | ...
 * lane:   | taken: 8   | padding to 128 | slot 0 | ... | slot 15 |
 * slot:   | number: 4, stamp: 4 | message bytes: 8 | the message, if it has up to 112 bytes |
 *     or: | number: 4, stamp: 4 | message bytes: 8 | heap offset of a piece: 8 | its bytes: 8 |
 * </pre>
 *
 * Letters are numbered from 1 in each lane. The sender fills a slot and then stores its first word with release. The
 * receiver loads that with acquire, reads the data where it lies, and stores the letter's number in {@code taken} with
 * release. So a short message costs the transfer of one cache line.
 *
 * <p>The block's owner sets {@code waiting} before it may fall asleep, fences, and looks again. Whoever has posted a
 * letter for it, or taken one of its pieces, fences, and alerts it if the word is set. Taking a short message is not
 * worth a fence, so a sender that waits for a free slot keeps looking.
 */
final class Letters {
    static final int SLOTS = 16;
    static final int WAITING_OFFSET = 0;
    static final int TAKEN_OFFSET = 0;
    static final int MESSAGE_BYTES_OFFSET = 8;
    static final int INLINE_OFFSET = 16;
    static final int PIECE_START_OFFSET = 16;
    static final int PIECE_BYTES_OFFSET = 24;

    /** Two cache lines, because processors fetch them in pairs. */
    private static final int STRIDE = 128;

    static final int INLINE_BYTES = STRIDE - INLINE_OFFSET;

    private static final int SPINS = 96;

    private Letters() {}

    static long blockBytes(int lanes) {
        return laneOffset(lanes);
    }

    static long laneOffset(int lane) {
        return STRIDE + (long) lane * (1 + SLOTS) * STRIDE;
    }

    /** A rank's lane, given the heap offset of its first byte. */
    static Span lane(MemorySegment heap, long start) {
        return new Span(heap.asSlice(start, (1 + SLOTS) * STRIDE));
    }

    /** Where in its lane a letter lies. */
    static int slotOffset(long number) {
        return STRIDE + ((int) number & (SLOTS - 1)) * STRIDE;
    }

    static long firstWord(long number, int stamp) {
        return number << Integer.SIZE | Integer.toUnsignedLong(stamp);
    }

    static boolean hasNumber(long firstWord, long number) {
        return (int) (firstWord >>> Integer.SIZE) == (int) number;
    }

    /** Watches a word for a few microseconds, and returns whether it has come to differ from {@code seen}. */
    static boolean spinWhile(Span lane, long at, long seen) {
        for (int spin = 0; spin < SPINS; spin++) {
            if (lane.getAcquire(at) != seen) {
                return true;
            }
            Thread.onSpinWait();
        }
        return false;
    }
}
