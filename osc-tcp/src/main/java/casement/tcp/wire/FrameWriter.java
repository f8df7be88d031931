package casement.tcp.wire;

import static casement.tcp.wire.WireFormat.HEADER_LENGTH;
import static casement.tcp.wire.WireFormat.TRAILER_LENGTH;

import casement.link.BulkListener;
import casement.link.Frame;
import casement.memory.Bytes;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.GatheringByteChannel;
import java.util.ArrayDeque;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The bounded queue of one connection's output. Frames are built in place in a buffer, so that a batch leaves in one
 * system call; payloads stay where they are, and are spliced in as the buffer is written. Not thread-safe.
 */
public final class FrameWriter implements AutoCloseable {
    private static final int OWN_BUFFER_SIZE = 8 * 1024;
    private static final int MAX_PAYLOADS = 64;
    private static final int FULL_BATCH = BufferPool.BUFFER_SIZE / 2;
    private static final MemorySegment PADDING = MemorySegment.ofArray(new byte[WireFormat.ALIGNMENT]);

    private final BufferPool pool;
    private final IoBuffer own = new IoBuffer(OWN_BUFFER_SIZE);
    private final Frame frame = new Frame();
    private final ArrayDeque<OutgoingPayload> payloads = new ArrayDeque<>(0);
    private final @Nullable ByteBuffer[] parts = new ByteBuffer[3];

    /** The writer's own buffer, or one from the pool while that is too small. */
    private IoBuffer buffer = own;

    private int head;
    private int tail;
    private int claimed;
    private boolean closed;

    public FrameWriter(BufferPool pool) {
        this.pool = pool;
    }

    /** Returns room for a frame, or null while the queue is full. */
    public @Nullable Frame claim(int length) {
        if (closed || !WireFormat.isFrameLength(length)) {
            throw refusal(length);
        }
        int needed = HEADER_LENGTH + length + WireFormat.ALIGNMENT + TRAILER_LENGTH;
        if (payloads.size() == MAX_PAYLOADS || (needed > buffer.capacity - tail && !makeRoom(needed))) {
            return null;
        }
        claimed = length;
        return frame.wrap(buffer.memory, tail + HEADER_LENGTH, length);
    }

    /** Queues the claimed frame. */
    public void commit() {
        append(0);
    }

    /** Queues the claimed frame and a payload, whose listener is told from within a later {@link #writeTo}. */
    public void commit(MemorySegment memory, long offset, long length, BulkListener listener) {
        Objects.checkFromIndexSize(offset, length, memory.byteSize());
        if (!WireFormat.isPayloadLength(length)) {
            throw new IllegalArgumentException("a payload of " + length + " bytes");
        }
        int frameEnd = tail + HEADER_LENGTH + claimed;
        append(length);
        Bytes.copy(PADDING, 0, buffer.memory, frameEnd, tail - frameEnd);
        OutgoingPayload payload = new OutgoingPayload(memory, offset, length, listener, pool);
        payload.position = tail;
        payloads.add(payload);
        Bytes.putByte(buffer.memory, tail++, WireFormat.PAYLOAD_WHOLE);
    }

    /** Tells whether everything committed has been written. */
    public boolean isEmpty() {
        return head == tail;
    }

    /** Tells whether so many frames wait that more would save nothing, and writing them would run no listener. */
    public boolean hasFullBatch() {
        return tail - head >= FULL_BATCH && payloads.isEmpty();
    }

    /**
     * Writes until the queue is empty, the channel is full or one piece of a long payload has gone. Listeners may use
     * this writer. An uncommitted claim is dropped.
     *
     * @return whether anything was written
     */
    public boolean writeTo(GatheringByteChannel channel) throws IOException {
        boolean wrote = false;
        claimed = 0;
        for (OutgoingPayload payload = payloads.peek(); payload != null; payload = payloads.peek()) {
            wrote |= writeAround(payload, channel) > 0;
            if (head <= payload.position) {
                return wrote;
            }
            payloads.remove().finish();
        }
        if (head < tail) {
            int written = channel.write(buffer.range(head, tail));
            head += written;
            wrote |= written > 0;
        }
        if (head == tail) {
            reset();
        }
        return wrote;
    }

    /** Drops what is queued, without telling listeners, and frees the memory. */
    @Override
    public void close() {
        if (!closed) {
            closed = true;
            payloads.forEach(OutgoingPayload::release);
            payloads.clear();
            reset();
            own.free();
        }
    }

    private void append(long payloadLength) {
        if (claimed == 0) {
            throw new IllegalStateException("no frame is claimed");
        }
        Bytes.putLong(buffer.memory, tail, WireFormat.header(claimed, payloadLength));
        tail += WireFormat.prefixLength(claimed, payloadLength);
        claimed = 0;
    }

    /** One system call for the frames before the oldest payload, a piece of it and, after its last, those behind. */
    private long writeAround(OutgoingPayload payload, GatheringByteChannel channel) throws IOException {
        ByteBuffer before = buffer.range(head, payload.position);
        try {
            parts[0] = before;
            parts[1] = payload.piece();
            ByteBuffer behind =
                    buffer.secondRange(payload.position, payload.isAtLastPiece() ? endBehind() : payload.position);
            parts[2] = behind;
            long written = channel.write(parts);
            head = before.hasRemaining() ? before.position() : behind.position();
            return written;
        } catch (IllegalStateException | WrongThreadException memoryGone) {
            head = before.position();
            payload.abandon(memoryGone);
            Bytes.putByte(buffer.memory, payload.position, WireFormat.PAYLOAD_ABANDONED);
            return writeAround(payload, channel);
        } finally {
            parts[1] = null;
        }
    }

    /** Where the bytes behind the oldest payload end. */
    private int endBehind() {
        if (payloads.size() == 1) {
            return tail;
        }
        OutgoingPayload oldest = payloads.remove();
        int end = payloads.element().position;
        payloads.addFirst(oldest);
        return end;
    }

    @SuppressWarnings("ReferenceEquality")
    private boolean makeRoom(int needed) {
        int pending = tail - head;
        // Moving more than half a buffer to gain less than half would make a slow peer cost quadratic time.
        if (buffer != own && pending + needed > buffer.capacity / 2) {
            return false;
        }
        IoBuffer target = buffer == own ? pool.take() : buffer;
        MemorySegment.copy(buffer.memory, head, target.memory, 0, pending);
        if (!payloads.isEmpty()) {
            for (OutgoingPayload payload : payloads) {
                payload.position -= head;
            }
        }
        buffer = target;
        head = 0;
        tail = pending;
        return true;
    }

    @SuppressWarnings("ReferenceEquality")
    private void reset() {
        head = 0;
        tail = 0;
        claimed = 0;
        if (buffer != own) {
            pool.give(buffer);
            buffer = own;
        }
    }

    private RuntimeException refusal(int length) {
        return closed
                ? new IllegalStateException("the connection is closed")
                : new IllegalArgumentException(WireFormat.badFrameLength(length));
    }
}
