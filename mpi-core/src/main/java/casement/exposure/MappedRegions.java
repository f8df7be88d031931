package casement.exposure;

import casement.memory.Span;

/** An origin's view of a {@link RegionTable} on its node. A look-up takes constant time. Any thread may use it. */
public final class MappedRegions extends Announcements {
    private static final long NO_SLOT = -1;

    private final int rank;

    /** Where the last region was found. Only a guess, so threads may race: the slot itself says what it holds. */
    private long lastSlot = NO_SLOT;

    /**
     * @param rank the owner, for messages
     * @param localIndex this process's place among the ranks of its node
     */
    public MappedRegions(int rank, ControlBlock control, int localIndex) {
        super(control, localIndex);
        this.rank = rank;
    }

    /** Does what {@link Mapping#enter} does, given the owner's heap. */
    long enter(Span heap, long displacement, long length) {
        long base = Displacements.baseOf(displacement);
        // 0 marks a free lane: announcing it would take none, and its end would erase another thread's access.
        if (base == 0) {
            throw Ranges.notAttached(rank, displacement, length);
        }
        long slot = lastSlot;
        begin(base);
        if (slot == NO_SLOT || heap.getVolatile(slot) != base) {
            slot = findOther(heap, displacement, length);
        }
        long size = heap.getWord(slot + RegionTable.SIZE_OFFSET, Long.BYTES);
        long heapOffset = heap.getWord(slot + RegionTable.HEAP_OFFSET_OFFSET, Long.BYTES);
        if (!Ranges.fits(displacement - base, length, size)) {
            end();
            throw Ranges.outsideRegion(rank, displacement, length, base, size);
        }
        if (heapOffset < 0) {
            end();
            return Mapping.UNMAPPED;
        }
        return heapOffset + (displacement - base);
    }

    /** Returns the slot of an announced displacement's region, or ends the announcement and throws. */
    private long findOther(Span heap, long displacement, long length) {
        long base = Displacements.baseOf(displacement);
        long searched = 0;
        // The table may move during a search, which then finds the old one emptied.
        for (long descriptor; (descriptor = getVolatile(ControlBlock.TABLE_OFFSET)) != searched; ) {
            int mask = (1 << (int) (descriptor & RegionTable.LOG_SLOTS_MASK)) - 1;
            long table = descriptor & ~RegionTable.LOG_SLOTS_MASK;
            long slot = table + (long) Displacements.slotOf(displacement, mask) * RegionTable.SLOT_BYTES;
            if (heap.getVolatile(slot) == base) {
                lastSlot = slot;
                return slot;
            }
            searched = descriptor;
        }
        end();
        throw Ranges.notAttached(rank, displacement, length);
    }
}
