package casement.message;

import static casement.message.MessageFrames.EAGER_HEADER;
import static casement.message.MessageFrames.NOT_SHARED;
import static casement.message.MessageFrames.SIGNAL_LENGTH;
import static casement.message.MessageFrames.THROTTLE;
import static casement.message.MessageFrames.VALUE_AT;
import static casement.message.MessageFrames.require;

import casement.link.Channel;
import casement.link.Engine;
import casement.memory.LibraryMemory;
import casement.memory.Span;
import java.lang.foreign.MemorySegment;

/** What this rank knows of one other rank, or of itself, with which it exchanges messages. */
final class Peer {
    /** Over a socket, the round trip of a rendezvous is small beside the time that this much data takes. */
    private static final int BULK_EAGER_LIMIT = 256 * 1024;

    /** A socket reads frames into its own memory, so longer data is better sent as bulk. */
    static final int MAX_INLINE = 16 * 1024;

    final Channel channel;

    /** The most data that an eager message carries in its frame. */
    final int inlineLimit;

    /** The longest eager message. Both ends come to the same figure. */
    final int eagerLimit;

    /** Whether it is another rank that shares memory with this one, and can be expected to have a core of its own. */
    final boolean runsBeside;

    /** The peer's whole heap, which is empty unless it shares memory with this rank. */
    final Span heap;

    final Tickets<Send> sends = new Tickets<>();
    final Tickets<Receive> receives = new Tickets<>();

    /** Whether the peer has told this rank to stop sending eagerly. */
    boolean refusesEager;

    /** The bytes that the peer's unexpected messages take here. */
    long held;

    /** The recalled loans that the peer has not returned yet. */
    int lapsedLoans;

    private boolean throttled;

    Peer(Engine engine, int rank) {
        this.channel = engine.channel(rank);
        this.heap = new Span(LibraryMemory.shares(rank) ? LibraryMemory.peerHeap(rank) : MemorySegment.NULL);
        this.runsBeside = rank != engine.rank() && !engine.isCrowded() && sharesMemory();
        this.inlineLimit = Math.min(channel.maxFrame() - EAGER_HEADER, MAX_INLINE);
        this.eagerLimit = channel.carriesBulk() ? BULK_EAGER_LIMIT : inlineLimit;
    }

    /** The peer's world rank. */
    int rank() {
        return channel.rank();
    }

    boolean sharesMemory() {
        return heap.segment().byteSize() > 0;
    }

    /** Refuses a frame that names memory outside the peer's heap. */
    void requireInHeap(long offset, long bytes) {
        require(
                offset == NOT_SHARED || (offset >= 0 && sharesMemory() && bytes <= heap.segment().byteSize() - offset),
                "heap offset",
                offset);
    }

    /** Sends a frame that has one field. Each operation sends only a few, which bounds what can spill. */
    void signal(int kind, int value) {
        channel.claimOrSpill(SIGNAL_LENGTH).putByte(0, kind).putInt(VALUE_AT, value);
        channel.commit();
        channel.flush();
    }

    /** Tells the peer to stop or resume sending eagerly, unless it has been told already. */
    void throttle(boolean stop) {
        if (throttled != stop) {
            throttled = stop;
            signal(THROTTLE, stop ? 1 : 0);
        }
    }
}
