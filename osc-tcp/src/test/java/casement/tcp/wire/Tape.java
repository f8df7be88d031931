package casement.tcp.wire;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.GatheringByteChannel;
import java.nio.channels.ReadableByteChannel;

/** A byte channel in memory that moves only as many bytes as the test allows, like a socket that fills or runs dry. */
final class Tape implements GatheringByteChannel, ReadableByteChannel {
    private final ByteArrayOutputStream written = new ByteArrayOutputStream();
    private final ByteBuffer input;
    private long allowance;
    private int writeCalls;

    Tape(byte... input) {
        this.input = ByteBuffer.wrap(input);
    }

    Tape allow(long bytes) {
        allowance = bytes;
        return this;
    }

    byte[] written() {
        return written.toByteArray();
    }

    int writeCalls() {
        return writeCalls;
    }

    boolean hasInput() {
        return input.hasRemaining();
    }

    @Override
    public int read(ByteBuffer destination) {
        int count = (int) Math.min(allowance, Math.min(destination.remaining(), input.remaining()));
        destination.put(input.slice(input.position(), count));
        input.position(input.position() + count);
        allowance -= count;
        return count;
    }

    @Override
    public long write(ByteBuffer[] sources, int offset, int length) {
        writeCalls++;
        long before = allowance;
        for (int i = offset; i < offset + length; i++) {
            byte[] bytes = new byte[(int) Math.min(allowance, sources[i].remaining())];
            sources[i].get(bytes);
            written.writeBytes(bytes);
            allowance -= bytes.length;
        }
        return before - allowance;
    }

    @Override
    public long write(ByteBuffer[] sources) {
        return write(sources, 0, sources.length);
    }

    @Override
    public int write(ByteBuffer source) {
        return (int) write(new ByteBuffer[] {source});
    }

    @Override
    public boolean isOpen() {
        return true;
    }

    @Override
    public void close() {}
}
