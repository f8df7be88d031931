package casement.collective;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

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

    static final int HEADER_BYTES = STRIDE;
    static final int LANE_BYTES = (1 + SLOTS) * STRIDE;

    private static final int SPINS = 96;
    private static final VarHandle WORD = MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.nativeOrder());

    private Letters() {}

    static long blockBytes(int lanes) {
        return laneOffset(lanes);
    }

    static long laneOffset(int lane) {
        return HEADER_BYTES + (long) lane * LANE_BYTES;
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

    /** A header or a lane. A buffer's accessors compile in a fraction of the time that a segment's take. */
    static ByteBuffer view(MemorySegment heap, long at, int bytes) {
        return heap.asSlice(at, bytes).asByteBuffer().order(ByteOrder.nativeOrder());
    }

    static long getAcquire(ByteBuffer view, int at) {
        return (long) WORD.getAcquire(view, at);
    }

    /** Watches a word for a few microseconds, and returns whether it has come to differ from {@code seen}. */
    static boolean spinWhile(ByteBuffer view, int at, long seen) {
        for (int spin = 0; spin < SPINS; spin++) {
            if (getAcquire(view, at) != seen) {
                return true;
            }
            Thread.onSpinWait();
        }
        return false;
    }

    static void setRelease(ByteBuffer view, int at, long value) {
        WORD.setRelease(view, at, value);
    }
}
