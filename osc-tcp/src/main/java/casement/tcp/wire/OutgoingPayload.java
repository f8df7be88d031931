package casement.tcp.wire;

import casement.error.MpiError;
import casement.link.BulkListener;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** A bulk payload on its way out, piece by piece. Native memory goes to the socket from where it lies. */
final class OutgoingPayload {
    /** A {@code ByteBuffer} cannot span 2 GiB, and one system call should not hold the engine for long. */
    static final int MAX_PIECE = 4 << 20;

    /** Where in the writer's buffer the payload belongs: the index of its trailer. */
    int position;

    private final MemorySegment memory;
    private final long end;
    private final BulkListener listener;
    private final BufferPool pool;
    private long next;
    private @Nullable ByteBuffer piece;
    private @Nullable IoBuffer staging;
    private @Nullable MpiError failure;

    OutgoingPayload(MemorySegment memory, long offset, long length, BulkListener listener, BufferPool pool) {
        this.memory = memory;
        this.next = offset;
        this.end = offset + length;
        this.listener = listener;
        this.pool = pool;
    }

    /** Returns the bytes to write next. Throws what the JDK throws for memory that is gone. */
    ByteBuffer piece() {
        if (piece == null || !piece.hasRemaining()) {
            piece =
                    memory.isNative() && failure == null
                            ? memory.asSlice(next, Math.min(end - next, MAX_PIECE)).asByteBuffer()
                            : staged();
            next += piece.remaining();
        }
        return piece;
    }

    /** Tells whether nothing follows the current piece. */
    boolean isAtLastPiece() {
        return next == end;
    }

    /** Replaces all that has not been written by zeros. */
    void abandon(RuntimeException cause) {
        if (failure != null) {
            throw cause;
        }
        failure = MpiError.from(cause);
        if (piece != null) {
            next -= piece.remaining();
            piece = null;
        }
    }

    void finish() {
        release();
        listener.bulkDone(failure);
    }

    void release() {
        if (staging != null) {
            pool.give(staging);
            staging = null;
        }
    }

    /** The kernel cannot read an array that the collector may move. */
    private ByteBuffer staged() {
        if (staging == null) {
            staging = pool.take();
        }
        int length = (int) Math.min(end - next, staging.capacity);
        if (failure == null) {
            MemorySegment.copy(memory, next, staging.memory, 0, length);
        } else {
            staging.memory.fill((byte) 0);
        }
        return staging.range(0, length);
    }
}
