package casement.exposure;

import casement.memory.Span;

/** An origin's view of a {@link RegionTable} on its node. A look-up takes constant time. Any thread may use it. */
public final class MappedRegions extends Announcements {
    private final int rank;

    /**
     * @param rank the owner, for messages
     * @param localIndex this process's place among the ranks of its node
     */
    public MappedRegions(int rank, ControlBlock control, int localIndex) {
        super(control, localIndex);
        this.rank = rank;
    }

    /** Does what {@link Mapping#enter} does, given the owner's heap. */
    public long enter(Span heap, long displacement, long length) {
        begin();
        long descriptor = getVolatile(ControlBlock.TABLE_OFFSET);
        int mask = (1 << (int) (descriptor & RegionTable.LOG_SLOTS_MASK)) - 1;
        long table = descriptor & ~RegionTable.LOG_SLOTS_MASK;
        long slot = table + (long) Displacements.slotOf(displacement, mask) * RegionTable.SLOT_BYTES;
        long base = Displacements.baseOf(displacement);
        if (descriptor == 0 || base == 0 || heap.getVolatile(slot) != base) {
            end();
            throw Ranges.notAttached(rank, displacement, length);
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
}
