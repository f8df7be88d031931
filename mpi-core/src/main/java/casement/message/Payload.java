package casement.message;

import static casement.message.MessageFrames.NOT_SHARED;

import casement.memory.Block;
import casement.memory.Buffers;
import casement.memory.Bytes;
import casement.memory.LibraryMemory;
import casement.type.Layout;
import casement.type.RunCursor;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** The memory that one operation reads or writes, front to back, as a stream of packed bytes. It can be reused. */
final class Payload {

    /** A longer copy goes to library memory, which spares the Java heap and lets an on-node receiver read it. */
    private static final int MAX_HEAP_COPY = 16 * 1024;

    private MemorySegment memory = MemorySegment.NULL;
    private long at;
    private long count;
    private Layout layout = Layout.BYTES;
    private long bytes;
    private long moved;

    /** Whether the data is one run. If not, the cursor is at the next byte. */
    private boolean dense = true;

    private @Nullable RunCursor cursor;

    private @Nullable Block pinned;

    /** The caller has checked the bounds. */
    void set(MemorySegment memory, long at, long count, Layout layout) {
        this.memory = memory;
        this.at = at;
        this.count = count;
        this.layout = layout;
        this.bytes = count * layout.size();
        rewind();
    }

    /** Goes back to the first byte. */
    void rewind() {
        moved = 0;
        dense = layout.isDense() || bytes == 0;
        if (!dense) {
            cursor().start(layout, count);
        }
    }

    MemorySegment memory() {
        return memory;
    }

    /** Where the next byte of dense data lies in {@link #memory()}. */
    long position() {
        return at + moved;
    }

    long bytes() {
        return bytes;
    }

    boolean isDense() {
        return dense;
    }

    boolean isConfined() {
        return Buffers.isConfined(memory);
    }

    /** Whether the current thread may touch the memory. */
    boolean isAccessible() {
        return memory.isAccessibleBy(Thread.currentThread());
    }

    /** Whether a link may read or write the memory itself, in one run and from any thread. */
    boolean suitsBulk() {
        return isDense() && !isConfined();
    }

    /** Copies the next bytes out. */
    void read(MemorySegment to, long toAt, long length) {
        if (dense) {
            Bytes.copy(memory, position(), to, toAt, length);
        } else {
            cursor().pack(memory, at, to, toAt, length);
        }
        moved += length;
    }

    /** Copies the next bytes in. */
    void write(MemorySegment from, long fromAt, long length) {
        if (dense) {
            Bytes.copy(from, fromAt, memory, position(), length);
        } else {
            cursor().unpack(memory, at, from, fromAt, length);
        }
        moved += length;
    }

    /** Passes over bytes of dense data that the peer moves. */
    void skip(long length) {
        moved += length;
    }

    /** Replaces the memory by a packed copy that any thread may read, which frees the original for other use. */
    void detach() {
        if (bytes <= MAX_HEAP_COPY) {
            moveTo(MemorySegment.ofArray(new byte[(int) bytes]));
            return;
        }
        Block copy = LibraryMemory.allocate(bytes);
        try {
            moveTo(copy.memory());
            pin();
        } finally {
            copy.free(); // Takes effect when the pin is dropped.
        }
    }

    /** Keeps library memory from being freed or reused until {@link #release}. Idempotent. */
    void pin() {
        if (pinned == null && memory.isNative()) {
            pinned = LibraryMemory.pin(memory);
        }
    }

    /** Where a peer that shares memory finds the pinned data in this rank's heap, if it can. */
    long heapOffsetFor(Peer peer) {
        long offset = pinned != null && isDense() && peer.sharesMemory() ? LibraryMemory.offsetOf(memory) : NOT_SHARED;
        return offset == NOT_SHARED ? NOT_SHARED : offset + at;
    }

    /** Lets go of the memory. */
    void release() {
        if (pinned != null) {
            pinned.unpin();
            pinned = null;
        }
        memory = MemorySegment.NULL;
        dense = true;
    }

    private RunCursor cursor() {
        if (cursor == null) {
            cursor = new RunCursor();
        }
        return cursor;
    }

    private void moveTo(MemorySegment copy) {
        read(copy, 0, bytes);
        set(copy, 0, bytes, Layout.BYTES);
    }
}
