package casement.message;

import static casement.message.MessageFrames.BROKEN;
import static casement.message.MessageFrames.BYTES_AT;
import static casement.message.MessageFrames.DATA;
import static casement.message.MessageFrames.DATA_HEADER;
import static casement.message.MessageFrames.EAGER;
import static casement.message.MessageFrames.EAGER_HEADER;
import static casement.message.MessageFrames.FLAGS_AT;
import static casement.message.MessageFrames.HEAP_OFFSET_AT;
import static casement.message.MessageFrames.LOAN;
import static casement.message.MessageFrames.LOAN_LENGTH;
import static casement.message.MessageFrames.NOT_SHARED;
import static casement.message.MessageFrames.NO_TICKET;
import static casement.message.MessageFrames.OFFER;
import static casement.message.MessageFrames.RENDEZVOUS_LENGTH;
import static casement.message.MessageFrames.REPLY_AT;
import static casement.message.MessageFrames.SENDER_WAITS;
import static casement.message.MessageFrames.SLOT_OFFSET_AT;
import static casement.message.MessageFrames.START_AT;
import static casement.message.MessageFrames.VALUE_AT;
import static casement.message.MessageFrames.WRITTEN;
import static casement.message.MessageFrames.putEnvelope;
import static casement.message.MessageFrames.require;

import casement.error.ErrorClass;
import casement.error.MpiError;
import casement.link.BulkListener;
import casement.link.Frame;
import casement.link.Link;
import casement.link.Transfer;
import casement.link.Waiting;
import org.jspecify.annotations.Nullable;

/** One outgoing message, from its envelope to the moment when its buffer may be reused. */
public final class Send extends MessageOperation implements Transfer, BulkListener {
    private enum Phase {
        /** The envelope waits for room in the link. */
        QUEUED,
        /** A synchronous eager message waits for its receive. */
        PUSHED,
        LENT,
        OFFERED,
        /** The receiver is ready, but only the waiting thread may touch the data. */
        NEEDS_OWNER,
        /** This rank has copied its part, and the receiver is copying the other. */
        SHARED,
        MOVING
    }

    private Context context;
    private Peer receiver;
    private int destination;
    private int tag;
    private int stamp;
    private boolean synchronous;
    private boolean attended;
    private Phase phase = Phase.QUEUED;
    private int ticket;
    private @Nullable MpiError fault;

    // What the receiver has asked for.
    private int reply;
    private long remaining;
    private long roomOffset;
    private boolean bulk;

    Send(Messenger messenger, Context context, Peer receiver) {
        super(messenger);
        this.context = context;
        this.receiver = receiver;
    }

    /** Readies a new or finished send for a message. The payload is set separately. */
    void address(Context context, Peer receiver, int destination, int tag, int stamp) {
        reset();
        this.context = context;
        this.receiver = receiver;
        this.destination = destination;
        this.tag = tag;
        this.stamp = stamp;
        phase = Phase.QUEUED;
        fault = null;
    }

    /** @param attended whether the caller goes on to {@link #await} */
    void start(boolean synchronous, boolean attended) {
        this.synchronous = synchronous;
        this.attended = attended;
        if (destination == Messenger.PROC_NULL) {
            finish(null);
            return;
        }
        Link link = receiver.channel;
        if (!(isEager() && payload.bytes() <= receiver.inlineLimit && (lend(link) || push(link)))) {
            secureMemory();
            if (!advance(link)) {
                receiver.channel.enqueue(this);
            }
        }
        link.flush();
    }

    /** Waits for an attended send, doing the copies that no other thread may do. */
    void await() {
        messenger.engine().await(this);
        if (phase == Phase.NEEDS_OWNER) {
            phase = Phase.MOVING;
            if (roomOffset != NOT_SHARED) {
                writeIntoHeap();
                finish(fault);
                return;
            }
            while (!stream(receiver.channel)) {
                receiver.channel.claimOrWait(DATA_HEADER + nextChunk());
            }
            receiver.channel.flush();
        }
    }

    @Override
    public boolean isOver() {
        return super.isOver() || phase == Phase.NEEDS_OWNER;
    }

    /** A loan ends with the passing of time. */
    @Override
    public boolean isAnnounced() {
        return phase != Phase.LENT;
    }

    @Override
    public boolean advance(Link link) {
        if (phase == Phase.MOVING) {
            return stream(link);
        }
        if (!isEager()) {
            return offer(link);
        }
        return payload.bytes() <= receiver.inlineLimit ? push(link) : pushBulk(link);
    }

    @Override
    public void bulkDone(@Nullable MpiError failure) {
        finish(failure);
    }

    @Override
    public Waiting describe() {
        return context.waitingFor(isUnmatched() ? "a receive by" : "its data to reach", destination, tag);
    }

    @Override
    @Nullable MpiError whyHopeless() {
        return isUnmatched() && messenger.engine().departures().hasFinalized(receiver.rank())
                ? ErrorClass.OTHER.error(
                        "the message to %s will never be received: that rank has called MPI.Finalize",
                        context.describe(destination, tag))
                : null;
    }

    @Override
    void abandon(@Nullable MpiError reason) {
        receiver.sends.retire(ticket);
        finish(reason);
    }

    void onTaken() {
        receiver.sends.retire(ticket);
        finish(fault);
    }

    void onClear(Frame frame) {
        long start = frame.getLong(START_AT);
        reply = frame.getInt(REPLY_AT);
        remaining = frame.getLong(BYTES_AT);
        roomOffset = frame.getLong(HEAP_OFFSET_AT);
        bulk = MessageFrames.flag(frame) && receiver.channel.carriesBulk() && payload.suitsBulk();
        require(phase == Phase.OFFERED, "ticket", ticket);
        require(reply > 0, "reply ticket", reply);
        require(start == 0 || (start > 0 && roomOffset != NOT_SHARED && payload.suitsBulk()), "start", start);
        require(remaining > 0 && remaining <= payload.bytes() - start, "byte count", remaining);
        receiver.requireInHeap(roomOffset, remaining);
        if (start > 0) {
            phase = Phase.SHARED;
            payload.skip(start);
            writeIntoHeap();
            return;
        }
        receiver.sends.retire(ticket);
        phase = payload.isConfined() ? Phase.NEEDS_OWNER : Phase.MOVING;
        if (phase == Phase.MOVING && roomOffset == NOT_SHARED) {
            receiver.channel.enqueue(this);
        } else if (phase == Phase.MOVING) {
            writeIntoHeap();
            finish(fault);
        }
    }

    private boolean isUnmatched() {
        return !isOver() && (phase == Phase.PUSHED || phase == Phase.OFFERED);
    }

    private boolean isEager() {
        return !receiver.refusesEager && payload.bytes() <= eagerLimit();
    }

    private int eagerLimit() {
        return synchronous ? receiver.inlineLimit : receiver.eagerLimit;
    }

    /** The data will be read later, perhaps by another thread or by the link. */
    private void secureMemory() {
        long bytes = payload.bytes();
        boolean needsCopy =
                bytes > eagerLimit()
                        ? !attended && payload.isConfined()
                        : bytes > receiver.inlineLimit ? !payload.suitsBulk() : payload.isConfined();
        if (needsCopy) {
            payload.detach();
        }
        payload.pin();
    }

    private boolean lend(Link link) {
        Loans loans = messenger.loans();
        if (synchronous || !payload.isDense() || !loans.suits(receiver, payload.memory(), payload.bytes())) {
            return false;
        }
        Loans.Slot slot = loans.freeSlot();
        Frame frame = link.claim(LOAN_LENGTH);
        payload.pin();
        long dataOffset = payload.heapOffsetFor(receiver);
        if (frame == null || dataOffset == NOT_SHARED) {
            return false;
        }
        putEnvelope(frame, LOAN, context.id(), tag, stamp, slot.ticket)
                .putLong(BYTES_AT, payload.bytes())
                .putLong(HEAP_OFFSET_AT, dataOffset)
                .putLong(SLOT_OFFSET_AT, slot.offset);
        link.commit();
        link.flush();
        phase = Phase.LENT;
        loans.lend(slot, receiver, this, dataOffset, payload.bytes());
        return true;
    }

    private boolean push(Link link) {
        long bytes = payload.bytes();
        Frame frame = link.claim(EAGER_HEADER + (int) bytes);
        if (frame == null) {
            return false;
        }
        if (!readInto(frame, EAGER_HEADER, bytes)) {
            finish(fault);
            return true;
        }
        ticket = synchronous ? receiver.sends.issue(this) : NO_TICKET;
        putEnvelope(frame, EAGER, context.id(), tag, stamp, ticket);
        link.commit();
        phase = Phase.PUSHED;
        if (!synchronous) {
            finish(null);
        }
        return true;
    }

    private boolean pushBulk(Link link) {
        Frame frame = link.claim(EAGER_HEADER);
        if (frame == null) {
            return false;
        }
        putEnvelope(frame, EAGER, context.id(), tag, stamp, NO_TICKET);
        phase = Phase.MOVING;
        link.commitWithBulk(payload.memory(), payload.position(), payload.bytes(), this);
        return true;
    }

    private boolean offer(Link link) {
        Frame frame = link.claim(RENDEZVOUS_LENGTH);
        if (frame == null) {
            return false;
        }
        ticket = receiver.sends.issue(this);
        putEnvelope(frame, OFFER, context.id(), tag, stamp, ticket)
                .putByte(FLAGS_AT, attended ? SENDER_WAITS : 0)
                .putLong(BYTES_AT, payload.bytes())
                .putLong(HEAP_OFFSET_AT, payload.heapOffsetFor(receiver));
        link.commit();
        phase = Phase.OFFERED;
        return true;
    }

    /** Writes {@code DATA} frames until the link is full (false) or none is left (true). */
    private boolean stream(Link link) {
        while (remaining > 0) {
            int chunk = bulk ? 0 : nextChunk();
            Frame frame = link.claim(DATA_HEADER + chunk);
            if (frame == null) {
                return false;
            }
            frame.putByte(0, DATA).putInt(VALUE_AT, reply);
            if (bulk) {
                link.commitWithBulk(payload.memory(), payload.position(), remaining, this);
                return true;
            }
            if (!readInto(frame, DATA_HEADER, chunk)) {
                receiver.signal(BROKEN, reply);
                break;
            }
            link.commit();
            remaining -= chunk;
        }
        finish(fault);
        return true;
    }

    private int nextChunk() {
        return (int) Math.min(remaining, receiver.inlineLimit);
    }

    private void writeIntoHeap() {
        try {
            payload.read(receiver.heap.segment(), roomOffset, remaining);
        } catch (IllegalStateException closed) {
            fault = MpiError.from(closed);
        }
        receiver.signal(fault == null ? WRITTEN : BROKEN, reply);
    }

    private boolean readInto(Frame frame, int at, long bytes) {
        try {
            payload.read(frame.memory(), frame.offset(at, bytes), bytes);
            return true;
        } catch (IllegalStateException closed) {
            fault = MpiError.from(closed);
            return false;
        }
    }

    void finish(@Nullable MpiError failure) {
        payload.release();
        complete(failure);
    }
}
