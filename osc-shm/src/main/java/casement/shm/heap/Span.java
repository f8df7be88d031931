package casement.shm.heap;

import casement.memory.Block;
import org.jspecify.annotations.Nullable;

/**
 * A run of pages cut into equal slots: many for small blocks, one for a large block. The bookkeeping is on the Java
 * heap, where no peer can damage it. {@link #blockAt} needs no lock; the rest needs the heap's.
 */
final class Span {
    private final long offset;
    private final long bytes;
    private final long slotBytes;
    private final @Nullable Block[] blocks;

    /** A stack, so that the slot that is reused first is the one still in the cache. */
    private final short[] freeSlots;

    private int freeCount;

    /** Links in the list of spans that have room, for one size of slot. */
    @Nullable Span previous;

    @Nullable Span next;

    Span(long offset, long bytes, long slotBytes) {
        this.offset = offset;
        this.bytes = bytes;
        this.slotBytes = slotBytes;
        freeCount = (int) (bytes / slotBytes);
        blocks = new Block[freeCount];
        freeSlots = new short[freeCount];
        for (int i = 0; i < freeCount; i++) {
            freeSlots[i] = (short) (freeCount - 1 - i);
        }
    }

    long offset() {
        return offset;
    }

    long bytes() {
        return bytes;
    }

    long slotBytes() {
        return slotBytes;
    }

    boolean isFull() {
        return freeCount == 0;
    }

    boolean isEmpty() {
        return freeCount == blocks.length;
    }

    /** The heap offset of the slot that {@link #occupy} fills next. */
    long nextOffset() {
        return offset + freeSlots[freeCount - 1] * slotBytes;
    }

    void occupy(Block block) {
        blocks[freeSlots[--freeCount]] = block;
    }

    void vacate(Block block) {
        int slot = slotAt(block.offset());
        blocks[slot] = null;
        freeSlots[freeCount++] = (short) slot;
    }

    @Nullable Block blockAt(long heapOffset) {
        int slot = slotAt(heapOffset);
        return slot < blocks.length ? blocks[slot] : null;
    }

    private int slotAt(long heapOffset) {
        return blocks.length == 1 ? 0 : (int) (heapOffset - offset) / (int) slotBytes;
    }
}
