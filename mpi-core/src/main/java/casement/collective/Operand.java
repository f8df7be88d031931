package casement.collective;

import casement.collective.schedule.Blocks;
import casement.error.ErrorClass;
import casement.memory.Block;
import casement.memory.Buffers;
import casement.memory.LibraryMemory;
import casement.type.Layout;
import casement.type.Packer;
import casement.type.TypedBuffer;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A call's send or receive buffer, presented to its schedule as packed bytes that any thread may touch. A buffer that
 * is not like that already is <em>staged</em>: the schedule works on a packed copy.
 */
final class Operand {

    final Area area;
    private MemorySegment usersMemory = MemorySegment.NULL;
    private @Nullable Object container;
    private long spanStart;
    private long spanEnd;
    private long packedBytes;
    private boolean staged;
    private @Nullable Block pin;

    // The pieces of the user's memory, in packing order.
    private int pieces;
    private long[] origins = new long[1];
    private long[] counts = new long[1];
    private Layout[] layouts = {Layout.BYTES};

    Operand(ScratchPool pool) {
        area = new Area(pool);
    }

    /** Takes consecutive items, and returns their packed size. */
    long bind(@Nullable Object buffer, long count, Layout layout, String role, boolean written) {
        packedBytes = check(buffer, count, layout, role, written);
        spanStart = 0;
        spanEnd = layout.isDense() ? packedBytes : layout.spanEnd(count);
        staged |= !layout.isDense();
        pieces = 1;
        setPiece(0, 0, count, layout);
        return packedBytes;
    }

    /** Takes {@code partCount} parts, and says in {@code blocks} where the schedule finds them. */
    void bind(@Nullable Object buffer, Parts parts, int partCount, Blocks blocks, String role, boolean written) {
        parts.requirePlaces(partCount, role);
        beginParts(partCount, blocks);
        for (int i = 0; i < partCount; i++) {
            addPart(i, parts.count(i) == 0 ? 0 : parts.origin(i), parts.count(i), parts.layout(i), blocks, role);
        }
        endParts(buffer, blocks, role, written);
    }

    private void beginParts(int partCount, Blocks blocks) {
        if (origins.length < partCount) {
            origins = new long[partCount];
            counts = new long[partCount];
            layouts = Arrays.copyOf(layouts, partCount);
        }
        blocks.resize(partCount);
        pieces = partCount;
        spanStart = Long.MAX_VALUE;
        spanEnd = 0;
    }

    private void addPart(int index, long origin, int count, Layout layout, Blocks blocks, String role) {
        long bytes = layout.bytes(count);
        setPiece(index, origin, count, layout);
        if (bytes == 0) {
            // The displacement of an empty part may be anything.
            blocks.set(index, index == 0 ? 0 : blocks.start(index - 1) + blocks.length(index - 1), 0);
            return;
        }
        long start = origin + layout.spanStart(count);
        if (start < 0) {
            throw ErrorClass.BUFFER.error("part %d starts %d bytes before the %s buffer", index, -start, role);
        }
        spanStart = Math.min(spanStart, start);
        spanEnd = Math.max(spanEnd, Math.addExact(origin, layout.spanEnd(count)));
        blocks.set(index, origin, bytes);
    }

    private void endParts(@Nullable Object buffer, Blocks blocks, String role, boolean written) {
        check(buffer, spanEnd, Layout.BYTES, role, written);
        packedBytes = blocks.total();
        for (int i = 0; i < pieces; i++) {
            staged |= !layouts[i].isDense();
        }
        if (staged) {
            stage(blocks);
        }
    }

    private long check(@Nullable Object buffer, long count, Layout layout, String role, boolean written) {
        usersMemory = TypedBuffer.checkedMemory(buffer, count, layout, role, written);
        container = buffer;
        staged = Buffers.isConfined(usersMemory);
        return count * layout.size();
    }

    @SuppressWarnings("ReferenceEquality")
    private void setPiece(int index, long origin, long count, Layout layout) {
        origins[index] = origin;
        counts[index] = count;
        if (layouts[index] != layout) { // Spares the collector's write barrier.
            layouts[index] = layout;
        }
    }

    /** Has the schedule work on a packed copy, in which {@code blocks} are adjacent. */
    void stage(Blocks blocks) {
        staged = true;
        blocks.closeGaps();
    }

    /** Whether the two operands may have bytes in common, so that writing one could change the other. */
    @SuppressWarnings("ReferenceEquality")
    boolean overlaps(Operand other) {
        if (packedBytes == 0
                || other.packedBytes == 0
                || (isArray() && other.isArray() && container != other.container)) {
            return false;
        }
        long distance = other.usersMemory.address() - usersMemory.address();
        return distance + other.spanStart < spanEnd
                && distance + other.spanEnd > spanStart
                && usersMemory.heapBase().equals(other.usersMemory.heapBase());
    }

    private boolean isArray() {
        return container != null && container.getClass().isArray();
    }

    boolean isConfined() {
        return staged && Buffers.isConfined(usersMemory);
    }

    boolean isAccessible() {
        return usersMemory.isAccessibleBy(Thread.currentThread());
    }

    /** Makes the area ready for the schedule, with the buffer's data in it if {@code filled}. */
    void open(boolean filled) {
        if (!staged || packedBytes == 0) {
            area.use(usersMemory);
            return;
        }
        area.borrow(packedBytes);
        if (filled) {
            transfer(true);
        }
    }

    /** Keeps the buffer's memory from being freed until {@link #clear}. */
    void pin() {
        pin = packedBytes == 0 ? null : LibraryMemory.pinHeld(usersMemory);
    }

    /** As {@link #pin}, for a blocking call: only if peers may be lent the memory, and another thread could free it. */
    void pinIfAtRisk() {
        if (LibraryMemory.needsPinWhileBlocked(usersMemory, packedBytes)) {
            pin();
        }
    }

    /** Makes what the schedule wrote visible in the user's buffer. */
    void deliver() {
        if (staged && packedBytes > 0) {
            transfer(false);
        }
        if (container instanceof boolean[] flags && packedBytes > 0) {
            new TypedBuffer(usersMemory, spanEnd, Layout.BYTES, flags).writeBack();
        }
    }

    private void transfer(boolean pack) {
        MemorySegment packed = area.memory();
        long at = 0;
        for (int i = 0; i < pieces; i++) {
            long bytes = layouts[i].bytes(counts[i]);
            if (pack) {
                Packer.copy(usersMemory, origins[i], counts[i], layouts[i], packed, at, bytes, Layout.BYTES);
            } else {
                Packer.copy(packed, at, bytes, Layout.BYTES, usersMemory, origins[i], counts[i], layouts[i]);
            }
            at += bytes;
        }
    }

    /** Forgets the buffer. An operand that is not bound again is empty. */
    void clear() {
        usersMemory = MemorySegment.NULL;
        container = null;
        packedBytes = 0;
        staged = false;
        area.clear();
        if (pin != null) {
            pin.unpin();
            pin = null;
        }
    }
}
