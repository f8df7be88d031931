package casement.message;

import java.lang.foreign.MemorySegment;

/**
 * A message that came before its receive: its data if it was sent eagerly, otherwise its offer. Envelopes are reused,
 * so one that was only peeked at is valid until the lock is released or the message is received.
 */
public final class Envelope {
    final MatchQueue.Entry<Envelope> entry = new MatchQueue.Entry<>(this);
    Context context;
    Peer sender;
    int tag;
    int stamp;
    int ticket;
    long bytes;

    /** Holds an eager message's data, and may be longer. */
    MemorySegment store = MemorySegment.NULL;

    boolean offered;
    boolean senderWaits;
    long heapOffset;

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

    /** What the sender attached, which plays no part in matching. */
    public int stamp() {
        return stamp;
    }

    /** The length of the message. */
    public long bytes() {
        return bytes;
    }
}
