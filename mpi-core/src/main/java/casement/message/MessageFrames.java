package casement.message;

import casement.error.ErrorClass;
import casement.link.Frame;

/**
 * The frames of the message protocols. Fields are in native byte order.
 *
 * <pre>
 *          0      1       4        8         16       20       24           32            40            48
 * EAGER   | kind |       | stamp  | context | tag    | ticket | data, in the frame or as its bulk ...
 * OFFER   | kind | flags | stamp  | context | tag    | ticket | bytes      | heap offset |
 * LOAN    | kind |       | stamp  | context | tag    | ticket | bytes      | heap offset | slot offset |
 * CLEAR   | kind | flags | ticket | start   | reply  |        | bytes      | heap offset |
 * DATA    | kind |       | ticket | data, in the frame or as its bulk ...
 * signals | kind |       | value  |
 * </pre>
 *
 * <p>A ticket is a positive number by which a rank knows one of its operations. An eager message has one only if it is
 * synchronous, and is then answered by {@code TAKEN}. A heap offset says where the data, or the room for it, lies in
 * the shared heap of the frame's sender, and is -1 for other memory. {@link Loans} explains loans. An offer is answered
 * in one of four ways:
 *
 * <pre>
 * the sender's data is shared     the receiver copies, then TAKEN
 * the receiver's room is shared   CLEAR; the sender copies, then WRITTEN
 * both are, and the sender waits  CLEAR with a start; the receiver copies up to it, then TAKEN;
 *                                 the sender copies the rest meanwhile, then WRITTEN
 * neither is                      CLEAR; DATA until all the bytes have come
 * </pre>
 */
final class MessageFrames {
    static final int EAGER = 1;
    static final int OFFER = 2;
    static final int CLEAR = 3;
    static final int DATA = 4;

    /** Signal: the receiver has finished with the send that has this ticket. */
    static final int TAKEN = 5;

    /** Signal: the sender has copied its part into the heap, for the receive that has this ticket. */
    static final int WRITTEN = 6;

    /** Signal: the sender's memory was closed, so the receive that has this ticket will get no more. */
    static final int BROKEN = 7;

    /** Signal: stop (1) or resume (0) sending eagerly. */
    static final int THROTTLE = 8;

    /** Signal: the receiver has finished with the loan that has this ticket. */
    static final int RETURNED = 9;

    static final int LOAN = 10;
    static final int LAST_KIND = LOAN;

    static final int FLAGS_AT = 1;
    static final int STAMP_AT = 4;
    static final int VALUE_AT = 4;
    static final int CONTEXT_AT = 8;
    static final int START_AT = 8;
    static final int TAG_AT = 16;
    static final int REPLY_AT = 16;
    static final int TICKET_AT = 20;
    static final int BYTES_AT = 24;
    static final int HEAP_OFFSET_AT = 32;
    static final int SLOT_OFFSET_AT = 40;

    static final int SIGNAL_LENGTH = 8;
    static final int DATA_HEADER = 8;
    static final int EAGER_HEADER = 24;
    static final int RENDEZVOUS_LENGTH = 40;
    static final int LOAN_LENGTH = 48;

    /** In an offer: a thread waits for the send, and has time to copy. */
    static final int SENDER_WAITS = 1;

    /** In a {@code CLEAR}: the data may come as a bulk payload. */
    static final int TAKES_BULK = 1;

    static final int NO_TICKET = 0;
    static final long NOT_SHARED = -1;

    private MessageFrames() {}

    /** Writes the fields that eager messages, offers and loans share. */
    static Frame putEnvelope(Frame frame, int kind, long context, int tag, int stamp, int ticket) {
        return frame.putByte(0, kind)
                .putInt(STAMP_AT, stamp)
                .putLong(CONTEXT_AT, context)
                .putInt(TAG_AT, tag)
                .putInt(TICKET_AT, ticket);
    }

    /** Whether the one flag of an offer or a {@code CLEAR} is set. */
    static boolean flag(Frame frame) {
        int flags = frame.getByte(FLAGS_AT);
        require(flags == 0 || flags == 1, "flags", flags);
        return flags != 0;
    }

    /** Refuses a frame that is not this long, or has a bulk payload. */
    static void requireLength(Frame frame, int length) {
        require(frame.length() == length, "length", frame.length());
        require(frame.bulkLength() == 0, "bulk length", frame.bulkLength());
    }

    /** Refuses a frame for the value of one field, which ends the job. */
    static void require(boolean legal, String field, long value) {
        if (!legal) {
            throw illegal(field, value);
        }
    }

    static RuntimeException illegal(String field, long value) {
        return ErrorClass.INTERN.error("a message frame has an illegal %s: %d", field, value);
    }
}
