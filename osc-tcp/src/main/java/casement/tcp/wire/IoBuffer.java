package casement.tcp.wire;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.UnpooledByteBufAllocator;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;

/** Native memory with the views that frames and sockets need, made once so that using it allocates nothing. */
final class IoBuffer {
    final MemorySegment memory;
    final int capacity;

    private final ByteBuf owner;
    private final ByteBuffer first;
    private final ByteBuffer second;

    IoBuffer(int capacity) {
        this.capacity = capacity;
        int withSlack = capacity + WireFormat.ALIGNMENT;
        owner = UnpooledByteBufAllocator.DEFAULT.directBuffer(withSlack, withSlack);
        // Copies between the kernel's pages and unaligned memory can be slow: see WireFormat.
        first = owner.nioBuffer(0, withSlack).alignedSlice(WireFormat.ALIGNMENT).slice(0, capacity);
        second = first.duplicate();
        memory = MemorySegment.ofBuffer(first);
    }

    /** Returns a view of a range, valid until the next call. */
    ByteBuffer range(int from, int to) {
        return first.limit(to).position(from);
    }

    /** As {@link #range}, for a system call that takes two. */
    ByteBuffer secondRange(int from, int to) {
        return second.limit(to).position(from);
    }

    void free() {
        owner.release();
    }
}
