package casement.message;

import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;

/**
 * Hands out the envelopes of unexpected messages, and bounds the memory that they take.
 *
 * <p>Any one sender may use the whole limit. Beyond it, senders that hold more than an equal share are told to offer
 * their messages instead of pushing them, which makes a blocking send wait for its receive. So the store never holds
 * more than twice the limit, plus what was in flight, and messages that find their receive posted are not counted at
 * all.
 */
final class UnexpectedStore {
    /** Roughly what an envelope takes on the Java heap, without data. */
    private static final int ENVELOPE_BYTES = 192;

    private static final int MAX_SPARE_BYTES = 512 * 1024;

    private final long limit;
    private final long share;
    private final ArrayDeque<Envelope> spares = new ArrayDeque<>();
    private long spareBytes;
    private long held;

    UnexpectedStore(long limit, int ranks) {
        this.limit = limit;
        this.share = limit / ranks;
    }

    /** An envelope with room for this much data. */
    Envelope take(Context context, Peer sender, int dataBytes) {
        Envelope envelope = spares.pollLast();
        if (envelope == null) {
            envelope = new Envelope(context, sender);
        } else {
            spareBytes -= cost(envelope);
            envelope.context = context;
            envelope.sender = sender;
        }
        if (envelope.store.byteSize() < dataBytes) {
            envelope.store = MemorySegment.ofArray(new byte[dataBytes]);
        }
        held += cost(envelope);
        sender.held += cost(envelope);
        if (held > limit && sender.held > share) {
            sender.throttle(true);
        }
        return envelope;
    }

    void release(Envelope envelope) {
        long cost = cost(envelope);
        Peer sender = envelope.sender;
        held -= cost;
        sender.held -= cost;
        if (held <= limit / 2 || sender.held <= share / 2) {
            sender.throttle(false);
        }
        if (spareBytes + cost <= MAX_SPARE_BYTES) {
            spareBytes += cost;
            spares.addLast(envelope);
        }
    }

    /** What a message of this length adds to its receiver's store. */
    static long cost(long dataBytes) {
        return ENVELOPE_BYTES + dataBytes;
    }

    private static long cost(Envelope envelope) {
        return cost(envelope.store.byteSize());
    }
}
