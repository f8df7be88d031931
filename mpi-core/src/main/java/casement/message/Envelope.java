package casement.message;

import java.lang.foreign.MemorySegment;

/**
 * A message that came before its receive: its data if it was sent eagerly, otherwise where that is. Envelopes are
 * reused, so one that was only peeked at is valid until the lock is released or the message is received.
 */
public final class Envelope {
    final MatchQueue.Entry<Envelope> entry = new MatchQueue.Entry<>(this);
    Context context;
    Peer sender;
    int tag;

    /** What the sender attached, which plays no part in matching. */
    int stamp;

    int ticket;
    long bytes;

    /** Holds an eager message's data, and may be longer. */
    MemorySegment store = MemorySegment.NULL;

    /** The kind of frame that it came in. */
    int kind;

    /** Whether the sender's memory was closed before all the data had left. */
    boolean broken;

    boolean senderWaits;
    long heapOffset;
    long slotOffset;

    Envelope(Context context, Peer sender) {
        this.context = context;
        this.sender = sender;
    }

    /** The sender's rank in the context. */
    public int source() {
        return context.ranks().indexOf(sender.rank());
    }

    public int tag() {
        return tag;
    }

    /** The length of the message. */
    public long bytes() {
        return bytes;
    }
}
