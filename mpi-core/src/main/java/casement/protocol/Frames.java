package casement.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import casement.error.ErrorClass;
import casement.error.MpiError;
import casement.exposure.Action;
import casement.exposure.Opcode;
import casement.link.Channel;
import casement.link.Frame;
import java.lang.foreign.MemorySegment;

/**
 * The protocol's frames. Each is complete in itself, so a target keeps no state about an operation. Numbers are in
 * native order; the transports' handshakes refuse a peer of another build or byte order.
 *
 * <pre>
 * From origin to target:
 *   all     0 kind | 1 detail | 2 opcode | 4 the target's id of the window | 8 the origin's id of the endpoint
 *   WORDS   12 entries, one for each operation: position | operand | expected value, or a signal's data position |
 *           its length. Fields that the opcode does not use are left off the end. detail: the width in bytes
 *   BLOCKS  12 number of groups | 16 start of the whole operation's span | 24 its length | 32 heap offset
 *           40 groups of 24 bytes: offset in the span | stride | block length (4) | blocks (4); then inline operands
 *           detail: where the data is, a {@link Payload}
 *   LOCK    detail: 1 if exclusive. What follows is held back at the target until the lock is granted
 *   UNLOCK, FLUSH, NUDGE
 *   SIGNAL  12 slot | 16 value
 *
 * From target to origin:
 *   all     0 kind | 1 the error class, or 0 | 4 the origin's id of the endpoint | 8 old data, or the error's text
 *   REPLY   answers, in order, each frame that returns data, each that names the origin's heap, FLUSH and UNLOCK.
 *           Each entry of WORDS counts as a frame, but the answers to successive entries may share one, at 8 bytes each
 *   FAILED  the first failure, since the last REPLY, of a frame that gets no reply
 * </pre>
 *
 * A reply shows that all earlier frames have been applied, and that the lock has been granted.
 */
final class Frames {
    /** Where the data of a {@code BLOCKS} frame travels. */
    enum Payload {
        /** In the frame, or in its reply. */
        INLINE,
        /** Behind the frame or its reply, straight between the socket and the memory. */
        BULK,
        /** Nowhere: the target reads or writes the origin's shared heap. */
        HEAP
    }

    static final int WORDS = 32;
    static final int BLOCKS = 33;
    static final int LOCK = 34;
    static final int UNLOCK = 35;
    static final int FLUSH = 36;

    /** A shared lock has been waited for too long, and may overtake the writers. */
    static final int NUDGE = 37;

    static final int SIGNAL = 38;
    static final int REPLY = 48;
    static final int FAILED = 49;

    static final int DETAIL_OFFSET = 1;
    static final int OPCODE_OFFSET = 2;
    static final int WINDOW_OFFSET = 4;
    static final int ENDPOINT_OFFSET = 8;
    static final int HEADER_LENGTH = 12;

    static final int POSITION_IN_ENTRY = 0;
    static final int OPERAND_IN_ENTRY = 8;
    static final int EXPECTED_IN_ENTRY = 16;
    static final int DATA_START_IN_ENTRY = 16;
    static final int DATA_LENGTH_IN_ENTRY = 24;

    static final int GROUP_COUNT_OFFSET = 12;
    static final int SPAN_START_OFFSET = 16;
    static final int SPAN_LENGTH_OFFSET = 24;
    static final int HEAP_OFFSET_OFFSET = 32;
    static final int GROUPS_OFFSET = 40;
    static final int GROUP_LENGTH = 24;
    static final int STRIDE_IN_GROUP = 8;
    static final int BLOCK_LENGTH_IN_GROUP = 16;
    static final int BLOCKS_IN_GROUP = 20;

    static final int SLOT_OFFSET = 12;
    static final int VALUE_OFFSET = 16;
    static final int SIGNAL_LENGTH = 24;

    static final int REPLY_ENDPOINT_OFFSET = 4;
    static final int REPLY_DATA_OFFSET = 8;

    /** The most that one frame has the target copy from or to a heap, so that it holds the engine only briefly. */
    static final int MAX_HEAP_BYTES = 4 << 20;

    static final int MAX_BULK_BYTES = 64 << 20;

    /** What an origin sends behind a lock that may not have been granted. */
    static final int MAX_UNGRANTED_BYTES = 16 << 10;

    private static final int MAX_ERROR_BYTES = 1024;

    private Frames() {}

    /** Writes the header of a frame for a target. */
    static Frame request(Frame frame, int kind, int detail, int opcode, int window, int endpoint) {
        return frame.putByte(0, kind)
                .putByte(DETAIL_OFFSET, detail)
                .putShort(OPCODE_OFFSET, opcode)
                .putInt(WINDOW_OFFSET, window)
                .putInt(ENDPOINT_OFFSET, endpoint);
    }

    /** The length of an entry of a {@link #WORDS} frame. */
    static int entryLength(Opcode opcode) {
        Action action = opcode.action();
        if (action == Action.SIGNAL) {
            return DATA_LENGTH_IN_ENTRY + Long.BYTES;
        }
        if (action == Action.COMPARE_AND_SWAP) {
            return EXPECTED_IN_ENTRY + Long.BYTES;
        }
        return (opcode.hasOperand() ? OPERAND_IN_ENTRY : POSITION_IN_ENTRY) + Long.BYTES;
    }

    /** A number that is equal for frames whose headers are, so that one may be extended in place of the next. */
    static long keyOf(int kind, int detail, int opcode, int endpoint) {
        return (long) endpoint << Integer.SIZE | opcode << Short.SIZE | detail << Byte.SIZE | kind;
    }

    /** Writes the header of a reply without an error. */
    static Frame reply(Frame frame, int endpoint) {
        return answer(frame, REPLY, 0, endpoint);
    }

    /** Sends an error as a {@link #REPLY} or a {@link #FAILED}. */
    static void sendError(Channel channel, int kind, int endpoint, MpiError error) {
        byte[] text = error.getMessage().getBytes(UTF_8);
        int length = Math.min(text.length, MAX_ERROR_BYTES);
        answer(channel.claimOrSpill(REPLY_DATA_OFFSET + length), kind, error.errorClass().code(), endpoint)
                .putBytes(REPLY_DATA_OFFSET, MemorySegment.ofArray(text), 0, length);
        channel.commit();
    }

    static boolean hasError(Frame answer) {
        return answer.getByte(DETAIL_OFFSET) != 0;
    }

    static MpiError readError(Frame answer) {
        byte[] text = answer.toArray(REPLY_DATA_OFFSET);
        return new MpiError(ErrorClass.of(answer.getByte(DETAIL_OFFSET)), new String(text, UTF_8), null);
    }

    /** Refuses a frame that no correct peer sends. */
    static void require(boolean condition, String fault) {
        if (!condition) {
            throw new IllegalArgumentException(fault);
        }
    }

    private static Frame answer(Frame frame, int kind, int errorClass, int endpoint) {
        return frame.putInt(0, 0)
                .putByte(0, kind)
                .putByte(DETAIL_OFFSET, errorClass)
                .putInt(REPLY_ENDPOINT_OFFSET, endpoint);
    }
}
