package casement.pmi;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** A connection that carries {@link PmiLine}s. One thread at a time may receive; any number may send. */
public abstract class Wire implements Closeable {
    /** The longest line that {@link #receive} accepts, so that a broken peer cannot exhaust the heap. */
    public static final int MAX_LINE_BYTES = 32 << 20;

    private final ByteBuffer input = ByteBuffer.allocate(8192).limit(0);

    /** Reads at least one byte into a heap buffer, waiting if need be. Returns false at the end of the stream. */
    protected abstract boolean read(ByteBuffer into) throws IOException;

    /** Writes all of {@code bytes}, with one system call if the kernel has room: Slurm reads a request only once. */
    protected abstract void write(byte[] bytes) throws IOException;

    /** Sends one message. */
    public final synchronized void send(PmiLine message) throws IOException {
        write(message.toBytes());
    }

    /** Waits for the next message. Returns null once the other end has closed the connection. */
    public final @Nullable PmiLine receive() throws IOException {
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        while (input.hasRemaining() || refill()) {
            int start = input.position();
            int end = start;
            while (end < input.limit() && input.get(end) != '\n') {
                end++;
            }
            line.write(input.array(), start, end - start);
            if (line.size() > MAX_LINE_BYTES) {
                throw new IOException("a message is longer than the limit of " + MAX_LINE_BYTES + " bytes");
            }
            if (end < input.limit()) {
                input.position(end + 1);
                return PmiLine.parse(line.toString(UTF_8));
            }
            input.position(end);
        }
        return null;
    }

    private boolean refill() throws IOException {
        try {
            return read(input.clear());
        } finally {
            input.flip();
        }
    }
}
