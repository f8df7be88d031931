package casement.tcp.wire;

import java.util.ArrayDeque;

/**
 * The large buffers of one process. A connection holds one only while it has bytes in it, so memory follows the number
 * of busy connections and not the number of peers. Not thread-safe.
 */
public final class BufferPool implements AutoCloseable {
    static final int BUFFER_SIZE = 256 * 1024;

    private static final int MAX_SPARE = 16;

    private final ArrayDeque<IoBuffer> spare = new ArrayDeque<>();
    private int lent;

    IoBuffer take() {
        IoBuffer buffer = spare.isEmpty() ? new IoBuffer(BUFFER_SIZE) : spare.pop();
        lent++;
        return buffer;
    }

    void give(IoBuffer buffer) {
        lent--;
        if (spare.size() < MAX_SPARE) {
            spare.push(buffer);
        } else {
            buffer.free();
        }
    }

    /** Returns how many buffers connections hold. */
    public int lent() {
        return lent;
    }

    /** Frees the spare buffers. Close the readers and writers first. */
    @Override
    public void close() {
        while (!spare.isEmpty()) {
            spare.pop().free();
        }
    }
}
