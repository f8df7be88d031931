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

    /**
     * Does what {@link Mapping#enter} does, given the owner's heap. The look-up comes before the announcement, so that
     * little has to wait for its fence. A base is never issued twice, so a slot that holds it before and after held the
     * same region in between.
     */
    long enter(Span heap, long displacement, long length) {
        long descriptor = getAcquire(ControlBlock.TABLE_OFFSET);
        int mask = (1 << (int) (descriptor & RegionTable.LOG_SLOTS_MASK)) - 1;
        long table = descriptor & ~RegionTable.LOG_SLOTS_MASK;
        long slot = table + (long) Displacements.slotOf(displacement, mask) * RegionTable.SLOT_BYTES;
        long base = Displacements.baseOf(displacement);
        if (descriptor == 0 || base == 0 || heap.getAcquire(slot) != base) {
            throw Ranges.notAttached(rank, displacement, length);
        }
        long size = heap.getAcquire(slot + RegionTable.SIZE_OFFSET);
        long heapOffset = heap.getAcquire(slot + RegionTable.HEAP_OFFSET_OFFSET);
        boolean fits = Ranges.fits(displacement - base, length, size);
        if (!fits || heapOffset < 0) {
            return refuseOther(heap, slot, displacement, length, size);
        }
        begin(base);
        if (heap.getVolatile(slot) != base || getVolatile(ControlBlock.TABLE_OFFSET) != descriptor) {
            return retryOther(heap, displacement, length);
        }
        return heapOffset + (displacement - base);
    }

    /** The slot has said that the bytes are out of bounds or not mapped, unless it has changed hands meanwhile. */
    private long refuseOther(Span heap, long slot, long displacement, long length, long size) {
        long base = Displacements.baseOf(displacement);
        if (heap.getAcquire(slot) != base) {
            throw Ranges.notAttached(rank, displacement, length);
        }
        if (!Ranges.fits(displacement - base, length, size)) {
            throw Ranges.outsideRegion(rank, displacement, length, base, size);
        }
        return Mapping.UNMAPPED;
    }

    /** The region has just been detached, or the table has moved, which it does a few dozen times at most. */
    private long retryOther(Span heap, long displacement, long length) {
        end();
        return enter(heap, displacement, length);
    }
}
