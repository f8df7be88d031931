package casement.protocol;

import static casement.protocol.Frames.require;

import casement.error.MpiError;
import casement.exposure.Opcode;
import casement.link.BulkListener;
import casement.link.Frame;
import casement.memory.Block;
import casement.memory.Buffers;
import casement.memory.LibraryMemory;
import casement.osc.Access;
import casement.osc.Completion;
import casement.osc.Delivery;
import casement.protocol.Frames.Payload;
import casement.type.Packer;
import casement.type.TypedBuffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One operation of any size at its origin, from the first frame until it is locally complete. It is cut into parts,
 * each a {@code BLOCKS} frame. Needs the engine's lock.
 */
final class Shipment implements BulkListener {
    /** From here on, one copy between heaps beats two through a ring. */
    private static final int MIN_HEAP_BYTES = 1 << 10;

    /** Below this, copying into a frame is cheaper than a payload of its own. */
    private static final int MIN_BULK_BYTES = 16 << 10;

    private final Access access;
    private final ProtocolEndpoint endpoint;
    private final @Nullable Completion completion;

    /** The origin's memory that is used after the call returns: the results if there are any, else the operands. */
    private final TypedBuffer local;

    private final Payload payload;
    private final @Nullable Block pinned;
    private final @Nullable Packer unpacker;
    private long bulkReceived;

    /** The parts that are not complete. Sending counts as one. */
    private int parts = 1;

    private @Nullable MpiError failure;

    Shipment(Access access, ProtocolEndpoint endpoint, boolean sharesHeap, @Nullable Completion completion) {
        this.access = access;
        this.endpoint = endpoint;
        this.completion = completion;
        access.unconfineResults();
        TypedBuffer results = access.results();
        local = results != null ? results : Objects.requireNonNull(access.operands());
        payload = choosePayload(sharesHeap);
        Delivery delivery = access.delivery();
        TypedBuffer users = delivery != null ? delivery.destination() : local;
        pinned = results != null || payload != Payload.INLINE ? LibraryMemory.pin(users.memory()) : null;
        unpacker = results != null && payload == Payload.INLINE ? new Packer(results) : null;
    }

    /** Hands every part to the channel, waiting for room as needed. */
    void send(Sender sender, Replies replies) {
        if (completion != null) {
            completion.begin(replies);
        }
        try {
            if (payload == Payload.BULK) {
                sender.awaitGrant();
            }
            sendParts(sender);
        } finally {
            endPart(null);
        }
    }

    /** Takes a reply's data, and returns what went wrong with the user's memory, if anything. */
    @Nullable MpiError receive(Frame reply, int bytes) {
        require(payload != Payload.BULK, "a reply without its payload");
        if (unpacker == null || failure != null) {
            return null;
        }
        try {
            unpacker.unpack(reply.memory(), reply.offset(Frames.REPLY_DATA_OFFSET, bytes), bytes);
            return null;
        } catch (IllegalStateException closed) {
            return MpiError.from(closed);
        }
    }

    void receiveBulk(Frame reply, int bytes, BulkListener listener) {
        require(payload == Payload.BULK && reply.bulkLength() == bytes, "a reply with the wrong payload");
        bulkReceived += bytes;
        reply.receiveBulk(local.memory(), bulkReceived - bytes, listener);
    }

    /** A bulk put's part has left the origin's memory. */
    @Override
    public void bulkDone(@Nullable MpiError partFailure) {
        endpoint.bulkPutLeft();
        endPart(partFailure);
    }

    void endPart(@Nullable MpiError partFailure) {
        if (failure == null) {
            failure = partFailure;
        }
        if (--parts == 0) {
            endpoint.outcomes().finish(failure, access.delivery(), completion);
            if (pinned != null) {
                pinned.unpin();
            }
        }
    }

    private Payload choosePayload(boolean sharesHeap) {
        boolean oneWay = access.operands() == null || access.results() == null;
        if (access.bytes() < MIN_HEAP_BYTES || !oneWay || !local.layout().isDense()) {
            return Payload.INLINE;
        }
        if (sharesHeap && LibraryMemory.offsetOf(local.memory()) >= 0) {
            return Payload.HEAP;
        }
        boolean plainRun = access.isDense() && !access.opcodeAt(0).isAtomic();
        boolean worthIt = access.bytes() >= MIN_BULK_BYTES && endpoint.carriesBulk();
        return plainRun && worthIt && !Buffers.isConfined(local.memory()) ? Payload.BULK : Payload.INLINE;
    }

    private void sendParts(Sender sender) {
        TypedBuffer operands = access.operands();
        Packer packer = operands != null && payload == Payload.INLINE ? new Packer(operands) : null;
        int room =
                switch (payload) {
                    case INLINE -> sender.channel().maxFrame() - Frames.GROUPS_OFFSET;
                    case HEAP -> Frames.MAX_HEAP_BYTES;
                    case BULK -> Frames.MAX_BULK_BYTES;
                };
        Groups groups = new Groups(access);
        for (long done = 0; done < access.bytes(); ) {
            Opcode opcode = access.opcodeAt(done);
            int bytes = groups.next(access.stretchAt(done), room, opcode.element().extent());
            int inline = packer != null && opcode.hasOperand() ? bytes : 0;
            Frame frame =
                    sender.claim(Frames.BLOCKS, payload.ordinal(), opcode, groups.end() + inline)
                            .putLong(Frames.SPAN_START_OFFSET, access.spanStart())
                            .putLong(Frames.SPAN_LENGTH_OFFSET, access.spanLength())
                            .putLong(
                                    Frames.HEAP_OFFSET_OFFSET,
                                    payload == Payload.HEAP ? LibraryMemory.offsetOf(local.memory()) + done : 0);
            groups.writeTo(frame);
            if (packer != null) {
                packer.pack(frame.memory(), frame.offset(groups.end(), inline), inline);
            }
            commit(sender, done, bytes);
            done += bytes;
        }
    }

    private void commit(Sender sender, long done, int bytes) {
        if (access.results() != null || payload == Payload.HEAP) {
            parts++;
            // A result takes memory while it is due: at the target if it travels inline, and here if it is staged.
            boolean takesMemory = payload == Payload.INLINE || access.delivery() != null;
            Replies.Expected reply = sender.commitForReply(takesMemory ? bytes : 0);
            reply.shipment = this;
            reply.partBytes = bytes;
            if (payload == Payload.BULK) {
                endpoint.bulkGetSent();
            }
        } else if (payload == Payload.BULK) {
            parts++;
            endpoint.bulkPutQueued();
            sender.commitWithBulk(local.memory(), done, bytes, this);
        } else {
            sender.commit();
        }
    }
}
