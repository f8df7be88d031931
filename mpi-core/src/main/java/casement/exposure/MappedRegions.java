package casement.exposure;

import casement.memory.Bytes;
import casement.memory.Ordered;
import java.lang.foreign.MemorySegment;

/** An origin's view of a {@link RegionTable} on its node. A look-up takes constant time. Any thread may use it. */
public final class MappedRegions {
    private final int rank;
    private final MemorySegment heap;
    private final MemorySegment control;
    private final Announcements announcements;

    /**
     * @param rank the owner, for messages
     * @param heap the owner's heap
     * @param localIndex this process's place among the ranks of its node
     */
    public MappedRegions(int rank, MemorySegment heap, ControlBlock control, int localIndex) {
        this.rank = rank;
        this.heap = heap;
        this.control = control.memory();
        this.announcements = new Announcements(control, localIndex);
    }

    /** See {@link Mapping#enter}. */
    public long enter(long displacement, long length) {
        announcements.begin();
        long descriptor = Ordered.getVolatile(control, ControlBlock.TABLE_OFFSET);
        int mask = (1 << (int) (descriptor & RegionTable.LOG_SLOTS_MASK)) - 1;
        long table = descriptor & ~RegionTable.LOG_SLOTS_MASK;
        long slot = table + (long) Displacements.slotOf(displacement, mask) * RegionTable.SLOT_BYTES;
        long base = Displacements.baseOf(displacement);
        if (descriptor == 0 || base == 0 || Ordered.getVolatile(heap, slot) != base) {
            announcements.end();
            throw Ranges.notAttached(rank, displacement, length);
        }
        long size = Bytes.getLong(heap, slot + RegionTable.SIZE_OFFSET);
        long heapOffset = Bytes.getLong(heap, slot + RegionTable.HEAP_OFFSET_OFFSET);
        if (!Ranges.fits(displacement - base, length, size)) {
            announcements.end();
            throw Ranges.outsideRegion(rank, displacement, length, base, size);
        }
        if (heapOffset < 0) {
            announcements.end();
            return Mapping.UNMAPPED;
        }
        return heapOffset + (displacement - base);
    }

    /** See {@link Mapping#leave}. */
    public void leave() {
        announcements.end();
    }
}
