package casement.tcp.wire;

import casement.error.ErrorClass;
import casement.error.MpiError;
import casement.link.BulkListener;
import casement.link.Frame;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** The payload that a connection is taking in. With no destination, or one that has failed, it is discarded. */
final class IncomingPayload implements Frame.BulkSource {
    private @Nullable MemorySegment destination;
    private @Nullable BulkListener listener;
    private @Nullable MpiError failure;
    private @Nullable ByteBuffer piece;
    private long next;
    private long remaining;
    private boolean open;

    void begin(long length) {
        remaining = length;
        open = true;
    }

    @Override
    public void receiveInto(MemorySegment destination, long offset, BulkListener listener) {
        this.destination = destination;
        this.next = offset;
        this.listener = listener;
    }

    /** Tells whether the payload or its trailer is still to come. */
    boolean isOpen() {
        return open;
    }

    long remaining() {
        return remaining;
    }

    /** Returns the part of the destination that the socket can fill next, or null if bytes must be copied. */
    @Nullable ByteBuffer piece() {
        if (remaining == 0 || destination == null || !destination.isNative()) {
            return null;
        }
        if (piece == null || !piece.hasRemaining()) {
            piece = destination.asSlice(next, Math.min(remaining, OutgoingPayload.MAX_PIECE)).asByteBuffer();
        }
        return piece;
    }

    void advance(long bytes) {
        next += bytes;
        remaining -= bytes;
    }

    /** Takes what belongs to the payload of the bytes that lie in a buffer, and returns how many that is. */
    int copyFrom(MemorySegment source, int offset, int available) {
        int bytes = (int) Math.min(remaining, available);
        if (destination != null && bytes > 0) {
            try {
                MemorySegment.copy(source, offset, destination, next, bytes);
            } catch (IllegalStateException | IllegalArgumentException | WrongThreadException unusable) {
                abandon(unusable);
            }
        }
        advance(bytes);
        return bytes;
    }

    void abandon(RuntimeException cause) {
        failure = MpiError.from(cause);
        destination = null;
    }

    /** Tells the listener, and lets go of the user's memory. */
    void finish(boolean whole) {
        BulkListener waiting = listener;
        MpiError outcome =
                failure != null || whole
                        ? failure
                        : ErrorClass.BUFFER.error(
                                "the sender's memory was freed, or its arena closed, during the transfer");
        open = false;
        destination = null;
        listener = null;
        failure = null;
        piece = null;
        if (waiting != null) {
            waiting.bulkDone(outcome);
        }
    }
}
