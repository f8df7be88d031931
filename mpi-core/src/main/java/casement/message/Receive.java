package casement.message;

import static casement.message.MessageFrames.BYTES_AT;
import static casement.message.MessageFrames.CLEAR;
import static casement.message.MessageFrames.DATA_HEADER;
import static casement.message.MessageFrames.FLAGS_AT;
import static casement.message.MessageFrames.HEAP_OFFSET_AT;
import static casement.message.MessageFrames.LOAN;
import static casement.message.MessageFrames.NOT_SHARED;
import static casement.message.MessageFrames.NO_TICKET;
import static casement.message.MessageFrames.OFFER;
import static casement.message.MessageFrames.RENDEZVOUS_LENGTH;
import static casement.message.MessageFrames.REPLY_AT;
import static casement.message.MessageFrames.RETURNED;
import static casement.message.MessageFrames.START_AT;
import static casement.message.MessageFrames.TAKEN;
import static casement.message.MessageFrames.TAKES_BULK;
import static casement.message.MessageFrames.VALUE_AT;
import static casement.message.MessageFrames.require;
import static casement.message.Messenger.ANY_TAG;
import static casement.message.Messenger.PROC_NULL;
import static org.agrona.BitUtil.CACHE_LINE_LENGTH;

import casement.error.ErrorClass;
import casement.error.MpiError;
import casement.link.BulkListener;
import casement.link.Frame;
import casement.link.Waiting;
import casement.type.TypedBuffer;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * One receive, from when it is posted until its data has landed. Once it is over, its accessors need no lock.
 *
 * <p>If its memory is confined, the thread that owns the memory must call {@link #finishInCaller}.
 */
public final class Receive extends MessageOperation implements BulkListener {
    /** From here on, half of the copy takes longer than the frames that hand it to the sender. */
    private static final long SHARED_COPY_BYTES = 32 * 1024;

    final MatchQueue.Entry<Receive> entry = new MatchQueue.Entry<>(this);
    private Context context;
    private int source;
    private int tag;
    private int stamp;
    private long bytes;
    private boolean posted;
    private boolean cancelled;
    private @Nullable MpiError fault;
    private @Nullable Deferred deferred;

    /** Set if the memory is a copy of a {@code boolean[]}. */
    private @Nullable TypedBuffer flags;

    // What the sender has been asked for.
    private int ticket;
    private long awaited;
    private boolean awaitedInHeap;

    Receive(Messenger messenger, Context context) {
        super(messenger);
        this.context = context;
    }

    /** The sender's rank in the context. */
    public int source() {
        return source;
    }

    public int tag() {
        return tag;
    }

    /** What the sender attached, which plays no part in matching. */
    public int stamp() {
        return stamp;
    }

    /** The length that was sent, which is more than was stored if the receive failed with {@code ERR_TRUNCATE}. */
    public long bytes() {
        return bytes;
    }

    public boolean isCancelled() {
        return cancelled;
    }

    /** Whether data may still come that only {@link #finishInCaller} can store. */
    public boolean needsItsThread() {
        return !isOver() && payload.isConfined();
    }

    @Override
    public void requireOwner() {
        if (deferred != null && !payload.isAccessible()) {
            throw ErrorClass.BUFFER.error(
                    "the receive buffer is confined to another thread, which must complete the request");
        }
    }

    /** Withdraws the receive, unless a message has matched it. */
    @Override
    public void cancel() {
        if (posted) {
            cancelled = true;
            abandon(null);
        }
    }

    @Override
    public void finishInCaller() {
        if (deferred != null) {
            deferred.drainInto(payload);
            deferred = null;
            payload.release();
        }
    }

    @Override
    public void bulkDone(@Nullable MpiError failure) {
        fault = failure;
        finish();
    }

    @Override
    public Waiting describe() {
        return context.waitingFor(posted ? "a message from" : "the rest of a message from", source, tag);
    }

    @Override
    @Nullable MpiError whyHopeless() {
        return posted ? messenger.whyNothingCanCome(context, source, tag) : null;
    }

    @Override
    void abandon(@Nullable MpiError reason) {
        withdraw();
        fault = reason;
        finish();
    }

    /** Readies a new or finished receive. The payload is set separately. */
    void address(Context context, int source, int tag) {
        reset();
        this.context = context;
        this.source = source;
        this.tag = tag;
        stamp = 0;
        bytes = 0;
        cancelled = false;
        fault = null;
        deferred = null;
    }

    /** Sets the payload of a receive that outlives its call. */
    void hold(TypedBuffer buffer) {
        payload.set(buffer.memory(), 0, buffer.count(), buffer.layout());
        payload.pin();
        flags = buffer.flags() == null ? null : buffer;
    }

    /** Takes the oldest unexpected message that matches, or waits for one. */
    void start() {
        if (source == PROC_NULL) {
            tag = ANY_TAG;
            finish();
            return;
        }
        int worldSource = context.worldRankOrAny(source);
        Envelope message = context.unexpected.findMessage(worldSource, tag);
        if (message == null) {
            posted = true;
            context.posted.add(entry, worldSource, tag);
        } else {
            context.unexpected.remove(message.entry);
            take(message);
        }
    }

    /** Takes a message that is in no queue, and gives its envelope back. */
    void take(Envelope message) {
        match(message.sender, message.tag, message.stamp, message.bytes);
        if (message.broken) {
            fault = incomplete();
        }
        switch (message.kind) {
            case OFFER -> acceptOffer(message.sender, message.ticket, message.heapOffset, message.senderWaits);
            case LOAN -> acceptLoan(message.sender, message.ticket, message.heapOffset, message.slotOffset);
            default -> acceptData(message.sender, message.ticket, message.store, 0);
        }
        messenger.store().release(message);
    }

    /** Binds the receive to a message, whose data or offer comes next. */
    void match(Peer sender, int messageTag, int messageStamp, long messageBytes) {
        if (posted) {
            withdraw();
        }
        if (source == Messenger.ANY_SOURCE) {
            source = context.ranks().indexOf(sender.rank());
            require(source >= 0, "context", context.id());
        }
        tag = messageTag;
        stamp = messageStamp;
        bytes = messageBytes;
    }

    /** Copies a whole message, and tells the sender if it has a ticket. */
    void acceptData(Peer sender, int senderTicket, MemorySegment from, long at) {
        store(from, at, Math.min(bytes, payload.bytes()));
        if (senderTicket != NO_TICKET) {
            sender.signal(TAKEN, senderTicket);
        }
        finish();
    }

    /** Whether a link can write a message of this length straight into the buffer. */
    boolean takesBulk(long length) {
        return length <= payload.bytes() && payload.suitsBulk();
    }

    void acceptBulk(Frame frame) {
        frame.receiveBulk(payload.memory(), payload.position(), this);
    }

    private void acceptLoan(Peer sender, int loan, long dataOffset, long slotOffset) {
        MemorySegment heap = sender.heap.segment();
        long length = Math.min(bytes, payload.bytes());
        if (!Loans.isRecalled(sender.heap, slotOffset)) {
            store(heap, dataOffset, length);
        }
        if (Loans.isRecalled(sender.heap, slotOffset)) {
            payload.rewind();
            deferred = null;
            store(heap, slotOffset + Loans.DATA_OFFSET, length);
        }
        sender.signal(RETURNED, loan);
        finish();
    }

    private void acceptOffer(Peer sender, int senderTicket, long dataOffset, boolean senderWaits) {
        long length = Math.min(bytes, payload.bytes());
        if (length == 0) {
            acceptData(sender, senderTicket, MemorySegment.NULL, 0);
        } else if (dataOffset == NOT_SHARED) {
            clear(sender, senderTicket, 0, length, roomOffsetFor(sender));
        } else {
            boolean sharing = senderWaits && length >= SHARED_COPY_BYTES && sender.runsBeside;
            long roomOffset = sharing ? roomOffsetFor(sender) : NOT_SHARED;
            if (roomOffset == NOT_SHARED) {
                acceptData(sender, senderTicket, sender.heap.segment(), dataOffset);
                return;
            }
            long half = (length / 2) & -CACHE_LINE_LENGTH;
            clear(sender, senderTicket, half, length - half, roomOffset + half);
            store(sender.heap.segment(), dataOffset, half);
            sender.signal(TAKEN, senderTicket);
        }
    }

    void onData(Peer sender, Frame frame) {
        int inline = frame.length() - DATA_HEADER;
        long bulk = frame.bulkLength();
        require(!awaitedInHeap, "ticket", ticket);
        if (bulk > 0) {
            require(inline == 0 && bulk == awaited && takesBulk(bulk), "bulk length", bulk);
            sender.receives.retire(ticket);
            acceptBulk(frame);
            return;
        }
        require(inline > 0 && inline <= awaited, "length", frame.length());
        store(frame.memory(), frame.offset(DATA_HEADER, inline), inline);
        awaited -= inline;
        if (awaited == 0) {
            sender.receives.retire(ticket);
            finish();
        }
    }

    void onWritten(Peer sender) {
        require(awaitedInHeap, "ticket", ticket);
        sender.receives.retire(ticket);
        finish();
    }

    void onBroken(Peer sender) {
        fault = incomplete();
        sender.receives.retire(ticket);
        finish();
    }

    private void withdraw() {
        posted = false;
        context.posted.remove(entry);
        messenger.contexts().removeIfSpent(context);
    }

    private long roomOffsetFor(Peer sender) {
        try {
            payload.pin();
            return payload.heapOffsetFor(sender);
        } catch (MpiError freed) {
            fault = freed;
            return NOT_SHARED;
        }
    }

    private void clear(Peer sender, int senderTicket, long start, long length, long roomOffset) {
        ticket = sender.receives.issue(this);
        awaited = length;
        awaitedInHeap = roomOffset != NOT_SHARED;
        sender.channel
                .claimOrSpill(RENDEZVOUS_LENGTH)
                .putByte(0, CLEAR)
                .putByte(FLAGS_AT, takesBulk(length) ? TAKES_BULK : 0)
                .putInt(VALUE_AT, senderTicket)
                .putLong(START_AT, start)
                .putInt(REPLY_AT, ticket)
                .putLong(BYTES_AT, length)
                .putLong(HEAP_OFFSET_AT, roomOffset);
        sender.channel.commit();
        sender.channel.flush();
    }

    /** After a fault the rest of the message is dropped, so that the sender still finishes. */
    private void store(MemorySegment from, long at, long length) {
        if (fault != null) {
            return;
        }
        try {
            if (deferred == null && payload.isAccessible()) {
                payload.write(from, at, length);
            } else {
                storeConfined(from, at, length);
            }
        } catch (IllegalStateException | MpiError refused) {
            fault = MpiError.from(refused);
        }
    }

    private void storeConfined(MemorySegment from, long at, long length) {
        if (deferred == null) {
            deferred = new Deferred();
        }
        if (payload.isAccessible()) {
            deferred.drainInto(payload);
            payload.write(from, at, length);
        } else {
            deferred.add(from, at, length);
        }
    }

    private void finish() {
        MpiError failure = fault == null && bytes > payload.bytes() ? truncation() : fault;
        if (flags != null) {
            flags.writeBack();
            flags = null;
        }
        if (deferred == null) {
            payload.release();
        }
        complete(failure);
    }

    private MpiError incomplete() {
        return ErrorClass.BUFFER.error(
                "the message from %s is incomplete: its send buffer was freed too early",
                context.describe(source, tag));
    }

    private MpiError truncation() {
        return ErrorClass.TRUNCATE.error(
                "the message from %s has %d bytes, but the receive has room for %d",
                context.describe(source, tag), bytes, payload.bytes());
    }
}
