package casement.link;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A rank's link to itself: a queue of frames in private memory. It needs no watcher, as its sender drains it. */
final class SelfTransport implements Transport, Link {
    private static final int MAX_FRAME = 16 * 1024;
    private static final int CAPACITY = 2 * MAX_FRAME;
    private static final int HEADER = Long.BYTES;

    private final Engine engine;
    private final Frame outgoing = new Frame();
    private final Frame incoming = new Frame();
    private final Frame header = new Frame();
    private MemorySegment queue = MemorySegment.NULL;
    private int head;
    private int tail;

    SelfTransport(Engine engine) {
        this.engine = engine;
    }

    @Override
    public boolean reaches(int rank) {
        return rank == engine.rank();
    }

    @Override
    public Link connect(int rank) {
        queue = Arena.ofAuto().allocate(CAPACITY, Long.BYTES);
        header.wrap(queue, 0, CAPACITY);
        return this;
    }

    @Override
    public int maxFrame() {
        return MAX_FRAME;
    }

    @Override
    public @Nullable Frame claim(int length) {
        return tail + recordSize(length) > CAPACITY ? null : outgoing.wrap(queue, tail + HEADER, length);
    }

    @Override
    public void commit() {
        header.putInt(tail, outgoing.length());
        tail += recordSize(outgoing.length());
    }

    @Override
    public void flush() {}

    @Override
    public int poll() {
        int frames = 0;
        for (; head < tail; frames++) {
            int length = header.getInt(head);
            engine.deliver(engine.channel(engine.rank()), incoming.wrap(queue, head + HEADER, length));
            head += recordSize(length);
        }
        head = 0;
        tail = 0;
        return frames;
    }

    @Override
    public boolean isDrained() {
        return tail == 0;
    }

    @Override
    public void arm() {}

    @Override
    public void await(long nanos) {}

    @Override
    public void wake() {}

    @Override
    public void close() {}

    private static int recordSize(int length) {
        return HEADER + ((length + HEADER - 1) & -HEADER);
    }
}
