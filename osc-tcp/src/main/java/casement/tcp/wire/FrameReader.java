package casement.tcp.wire;

import static casement.tcp.wire.WireFormat.HEADER_LENGTH;

import casement.link.Frame;
import casement.memory.Bytes;
import java.io.EOFException;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Cuts one connection's input into frames, which are handed over where they lie in the buffer, and steers payloads
 * from the socket into their destinations. No length from the wire sizes an allocation. Not thread-safe.
 */
public final class FrameReader implements AutoCloseable {
    /**
     * Whatever part of a payload arrives in the same read as its frame must be copied, so a first read is bounded.
     * Up to about this size the copy is quicker than a second read.
     */
    private static final int FIRST_READ = 72 * 1024;

    private static final int MAX_READS = 4;

    private final BufferPool pool;
    private final Consumer<Frame> receiver;
    private final Frame frame = new Frame();
    private final IncomingPayload payload = new IncomingPayload();

    /** Held between calls only for the start of a frame, which lies at its front. */
    private @Nullable IoBuffer held;

    private int filled;

    /** Whether the last read got all that it asked for, so that more is likely to be there. */
    private boolean saturated;

    public FrameReader(BufferPool pool, Consumer<Frame> receiver) {
        this.pool = pool;
        this.receiver = receiver;
    }

    /**
     * Reads a bounded amount, and delivers every frame that is complete.
     *
     * @return whether anything arrived
     * @throws EOFException if the stream has ended
     * @throws ProtocolException if it is not in the {@link WireFormat}
     */
    public boolean readFrom(ReadableByteChannel channel) throws IOException {
        IoBuffer buffer = held == null ? pool.take() : held;
        int reads = 0;
        try {
            while (reads < MAX_READS && (reads == 0 || saturated) && read(channel, buffer)) {
                reads++;
                decode(buffer.memory);
            }
            return reads > 0;
        } finally {
            if (filled == 0) {
                held = null;
                pool.give(buffer);
            } else {
                held = buffer;
            }
        }
    }

    /** Whether a frame has been delivered whose payload is still coming. */
    public boolean isInPayload() {
        return payload.isOpen();
    }

    /** Gives the buffer back. A payload's listener is not told. */
    @Override
    public void close() {
        filled = 0;
        if (held != null) {
            pool.give(held);
            held = null;
        }
    }

    private boolean read(ReadableByteChannel channel, IoBuffer buffer) throws IOException {
        int count =
                payload.remaining() > 0
                        ? readPayload(channel, buffer)
                        : readInto(channel, buffer, filled > 0 ? buffer.capacity : FIRST_READ);
        if (count < 0) {
            throw new EOFException(
                    filled > 0 || payload.isOpen() ? "it was closed in the middle of a frame" : "it was closed");
        }
        return count > 0;
    }

    private int readInto(ReadableByteChannel channel, IoBuffer buffer, int limit) throws IOException {
        ByteBuffer room = buffer.range(filled, limit);
        int count = channel.read(room);
        filled = room.position();
        saturated = filled == limit;
        return count;
    }

    private int readPayload(ReadableByteChannel channel, IoBuffer buffer) throws IOException {
        try {
            ByteBuffer piece = payload.piece();
            if (piece != null) {
                int count = channel.read(piece);
                payload.advance(Math.max(count, 0));
                saturated = !piece.hasRemaining();
                return count;
            }
        } catch (IllegalStateException | IllegalArgumentException | WrongThreadException unusable) {
            payload.abandon(unusable);
        }
        return readInto(channel, buffer, (int) Math.min(payload.remaining() + FIRST_READ, buffer.capacity));
    }

    private void decode(MemorySegment memory) throws ProtocolException {
        int end = filled;
        int at = payload.isOpen() ? decodePayload(memory, 0, end) : 0;
        while (end - at >= HEADER_LENGTH) {
            long header = Bytes.getLong(memory, at);
            int length = WireFormat.frameLength(header);
            long payloadLength = WireFormat.payloadLength(header);
            int prefixLength = WireFormat.prefixLength(length, payloadLength);
            if (end - at < prefixLength) {
                break;
            }
            frame.wrap(memory, at + HEADER_LENGTH, length);
            at += prefixLength;
            if (payloadLength == 0) {
                receiver.accept(frame);
            } else {
                payload.begin(payloadLength);
                receiver.accept(frame.withBulk(payloadLength, payload));
                at = decodePayload(memory, at, end);
            }
        }
        filled = end - at;
        if (filled > 0 && at > 0) {
            MemorySegment.copy(memory, at, memory, 0, filled);
        }
    }

    /** Returns where the next record starts, or {@code end} if the payload goes on. */
    private int decodePayload(MemorySegment memory, int start, int end) throws ProtocolException {
        int at = start + payload.copyFrom(memory, start, end - start);
        if (at == end) {
            return end;
        }
        payload.finish(WireFormat.isWhole(Bytes.getByte(memory, at)));
        return at + WireFormat.TRAILER_LENGTH;
    }
}
