package casement.message;

import static casement.message.MessageFrames.BROKEN;
import static casement.message.MessageFrames.BYTES_AT;
import static casement.message.MessageFrames.CLEAR;
import static casement.message.MessageFrames.CONTEXT_AT;
import static casement.message.MessageFrames.DATA;
import static casement.message.MessageFrames.EAGER;
import static casement.message.MessageFrames.EAGER_HEADER;
import static casement.message.MessageFrames.HEAP_OFFSET_AT;
import static casement.message.MessageFrames.LOAN;
import static casement.message.MessageFrames.LOAN_LENGTH;
import static casement.message.MessageFrames.NOT_SHARED;
import static casement.message.MessageFrames.NO_TICKET;
import static casement.message.MessageFrames.OFFER;
import static casement.message.MessageFrames.RENDEZVOUS_LENGTH;
import static casement.message.MessageFrames.RETURNED;
import static casement.message.MessageFrames.SIGNAL_LENGTH;
import static casement.message.MessageFrames.SLOT_OFFSET_AT;
import static casement.message.MessageFrames.STAMP_AT;
import static casement.message.MessageFrames.TAG_AT;
import static casement.message.MessageFrames.TAKEN;
import static casement.message.MessageFrames.THROTTLE;
import static casement.message.MessageFrames.TICKET_AT;
import static casement.message.MessageFrames.VALUE_AT;
import static casement.message.MessageFrames.WRITTEN;
import static casement.message.MessageFrames.require;
import static casement.message.MessageFrames.requireLength;

import casement.link.Channel;
import casement.link.Frame;
import casement.link.FrameHandler;

/** Checks incoming frames, matches new messages with posted receives, and passes replies to their operations. */
final class Inbox implements FrameHandler {
    private final Messenger messenger;
    private final Contexts contexts;
    private final UnexpectedStore store;
    private boolean closed;

    Inbox(Messenger messenger, Contexts contexts, UnexpectedStore store) {
        this.messenger = messenger;
        this.contexts = contexts;
        this.store = store;
    }

    /** Drops all further frames. */
    void close() {
        closed = true;
    }

    @Override
    public void onFrame(Channel from, Frame frame) {
        if (closed) {
            return;
        }
        Peer sender = messenger.peer(from.rank());
        int kind = frame.kind();
        if (kind == EAGER && frame.bulkLength() == 0) {
            onEager(sender, frame);
        } else {
            onOther(sender, kind, frame);
        }
    }

    private void onOther(Peer sender, int kind, Frame frame) {
        switch (kind) {
            case EAGER -> onEagerBulk(sender, frame);
            case OFFER -> onOffer(sender, frame);
            case LOAN -> onLoan(sender, frame);
            case DATA -> sender.receives.holder(frame.getInt(VALUE_AT)).onData(sender, frame);
            case CLEAR -> {
                requireLength(frame, RENDEZVOUS_LENGTH);
                sender.sends.holder(frame.getInt(VALUE_AT)).onClear(frame);
            }
            default -> {
                requireLength(frame, SIGNAL_LENGTH);
                onSignal(sender, kind, frame.getInt(VALUE_AT));
            }
        }
    }

    private void onSignal(Peer sender, int kind, int value) {
        switch (kind) {
            case TAKEN -> sender.sends.holder(value).onTaken();
            case WRITTEN -> sender.receives.holder(value).onWritten(sender);
            case BROKEN -> sender.receives.holder(value).onBroken(sender);
            case RETURNED -> messenger.loans().onReturned(sender, value);
            case THROTTLE -> {
                require(value == 0 || value == 1, "throttle", value);
                sender.refusesEager = value == 1;
            }
            default -> throw MessageFrames.illegal("kind", kind);
        }
    }

    private void onEager(Peer sender, Frame frame) {
        int bytes = frame.length() - EAGER_HEADER;
        long data = frame.offset(EAGER_HEADER, bytes);
        int ticket = frame.getInt(TICKET_AT);
        require(ticket >= NO_TICKET, "ticket", ticket);
        int tag = tagOf(frame);
        Context context = contexts.get(frame.getLong(CONTEXT_AT));
        Receive receive = context.posted.findReceive(sender.rank(), tag);
        if (receive != null) {
            receive.match(sender, tag, frame.getInt(STAMP_AT), bytes);
            receive.acceptData(sender, ticket, frame.memory(), data);
        } else {
            Envelope message = envelope(context, sender, frame, bytes);
            frame.getBytes(EAGER_HEADER, message.store, 0, bytes);
            context.unexpected.add(message.entry, sender.rank(), tag);
        }
    }

    private void onEagerBulk(Peer sender, Frame frame) {
        long bytes = frame.bulkLength();
        require(frame.length() == EAGER_HEADER, "length", frame.length());
        require(bytes <= sender.eagerLimit, "bulk length", bytes);
        require(frame.getInt(TICKET_AT) == NO_TICKET, "ticket", frame.getInt(TICKET_AT));
        int tag = tagOf(frame);
        Context context = contexts.get(frame.getLong(CONTEXT_AT));
        Receive receive = context.posted.findReceive(sender.rank(), tag);
        if (receive != null && receive.takesBulk(bytes)) {
            receive.match(sender, tag, frame.getInt(STAMP_AT), bytes);
            receive.acceptBulk(frame);
        } else {
            // The sender's later frames wait for the payload, so matching it only then keeps their order.
            Envelope message = envelope(context, sender, frame, bytes);
            frame.receiveBulk(
                    message.store,
                    0,
                    failure -> {
                        message.broken = failure != null;
                        arrived(message);
                    });
        }
    }

    private void onOffer(Peer sender, Frame frame) {
        requireLength(frame, RENDEZVOUS_LENGTH);
        Envelope message = reference(sender, frame);
        message.senderWaits = MessageFrames.flag(frame);
        arrived(message);
    }

    private void onLoan(Peer sender, Frame frame) {
        requireLength(frame, LOAN_LENGTH);
        Envelope message = reference(sender, frame);
        long slot = frame.getLong(SLOT_OFFSET_AT);
        require(message.bytes <= sender.inlineLimit, "byte count", message.bytes);
        require(message.heapOffset != NOT_SHARED, "heap offset", message.heapOffset);
        require(slot % Long.BYTES == 0, "slot offset", slot);
        sender.requireInHeap(slot, Loans.DATA_OFFSET + message.bytes);
        message.slotOffset = slot;
        arrived(message);
    }

    /** The envelope of a message whose data is still with its sender. */
    private Envelope reference(Peer sender, Frame frame) {
        long bytes = frame.getLong(BYTES_AT);
        require(bytes >= 0, "byte count", bytes);
        Envelope message = envelope(contexts.get(frame.getLong(CONTEXT_AT)), sender, frame, bytes);
        require(message.ticket > NO_TICKET, "ticket", message.ticket);
        message.heapOffset = frame.getLong(HEAP_OFFSET_AT);
        sender.requireInHeap(message.heapOffset, bytes);
        return message;
    }

    private void arrived(Envelope message) {
        Context context = message.context;
        Receive receive = context.posted.findReceive(message.sender.rank(), message.tag);
        if (receive != null) {
            receive.take(message);
        } else {
            context.unexpected.add(message.entry, message.sender.rank(), message.tag);
            contexts.removeIfSpent(context);
        }
    }

    private Envelope envelope(Context context, Peer sender, Frame frame, long bytes) {
        int kind = frame.kind();
        Envelope message = store.take(context, sender, kind == EAGER ? (int) bytes : 0);
        message.tag = tagOf(frame);
        message.stamp = frame.getInt(STAMP_AT);
        message.ticket = frame.getInt(TICKET_AT);
        message.bytes = bytes;
        message.kind = kind;
        message.broken = false;
        return message;
    }

    private static int tagOf(Frame frame) {
        int tag = frame.getInt(TAG_AT);
        require(tag >= 0, "tag", tag);
        return tag;
    }
}
