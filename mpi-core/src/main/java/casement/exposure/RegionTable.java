package casement.exposure;

import casement.error.ErrorClass;
import casement.memory.Block;
import casement.memory.LibraryMemory;
import casement.memory.Span;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The owner's table of a dynamic window's regions by displacement, with a copy in shared memory for {@link
 * MappedRegions}. It is a hash table without collisions: a new region gets a displacement whose slot is free. One
 * thread may change it at a time, and except for {@link #add} needs the engine's lock.
 *
 * <pre>
 * descriptor, in the control block:  the table's offset in the heap | log2 of its slots; 0 before the first attach
 * slot, 32 bytes:   0  the region's base, or 0 if the slot is free; stored last
 *                   8  its size
 *                  16  its offset in the heap, or -1 if only the owner can serve it
 * </pre>
 */
public final class RegionTable {
    static final int SLOT_BYTES = 32;
    static final int SIZE_OFFSET = 8;
    static final int HEAP_OFFSET_OFFSET = 16;

    /** The descriptor's bits that are free because blocks are aligned. */
    static final long LOG_SLOTS_MASK = 63;

    private static final int FIRST_SLOTS = 16;
    private static final int MAX_SLOTS = 1 << 30;

    private final ControlBlock control;
    private final Announcements announcements;
    private final long[] lastSerials = new long[Displacements.CLASSES];

    /** Every table so far, since an origin may look into an earlier one. Those are empty, and smaller than the latest. */
    private final List<Block> blocks = new ArrayList<>();

    private @Nullable Region[] slots = new Region[1];
    private Span sharedSlots = new Span(MemorySegment.NULL);
    private int count;

    public RegionTable(ControlBlock control) {
        this.control = control;
        this.announcements = new Announcements(control, 0);
    }

    /** Whether the table must {@link #grow} before another region is added. */
    public boolean isFull() {
        return 2 * (count + 1) > slots.length;
    }

    /**
     * Gives a region a base that has never been used, and publishes it. Frames may be served meanwhile: none can name
     * the base before the caller has passed it on, which orders the two.
     */
    public void add(Region region) {
        region.placeAt(newBase(region.size()));
        VarHandle.storeStoreFence(); // A frame with a stale displacement may look at the slot, and compare the base.
        publish(region, slots, sharedSlots);
        VarHandle.storeStoreFence(); // The caller may pass the base on with a plain put.
        count++;
    }

    /** Withdraws a region. When this returns, no origin touches it through a mapping any more. */
    public void remove(Region region) {
        int slot = Displacements.slotOf(region.base(), slots.length - 1);
        slots[slot] = null;
        count--;
        sharedSlots.setVolatile((long) slot * SLOT_BYTES, 0);
        announcements.awaitNone(region.base());
    }

    /** The region that holds {@code length} bytes from a displacement, or else {@code ERR_RMA_RANGE}. */
    Region find(int ownRank, long displacement, long length) {
        Region region = slotOf(displacement);
        if (region == null || region.base() != Displacements.baseOf(displacement)) {
            throw Ranges.notAttached(ownRank, displacement, length);
        }
        if (!region.contains(displacement, length)) {
            throw Ranges.outsideRegion(ownRank, displacement, length, region.base(), region.size());
        }
        return region;
    }

    /** The one region that can hold a displacement, though it need not. */
    @Nullable Region slotOf(long displacement) {
        return slots[Displacements.slotOf(displacement, slots.length - 1)];
    }

    /** The regions that are attached now. */
    public List<Region> regions() {
        List<Region> regions = new ArrayList<>(count);
        for (Region region : slots) {
            if (region != null) {
                regions.add(region);
            }
        }
        return regions;
    }

    /** Releases the regions and the table. No origin may use the window any more. */
    public void release() {
        for (Region region : regions()) {
            region.release();
        }
        slots = new Region[1];
        for (Block block : blocks) {
            block.free();
        }
        blocks.clear();
    }

    private long newBase(long size) {
        for (int sizeClass = Displacements.classFor(size); sizeClass < Displacements.CLASSES; sizeClass++) {
            while (lastSerials[sizeClass] < Displacements.lastSerial(sizeClass)) {
                long base = Displacements.base(sizeClass, ++lastSerials[sizeClass]);
                if (slots[Displacements.slotOf(base, slots.length - 1)] == null) {
                    return base;
                }
            }
        }
        throw ErrorClass.RMA_ATTACH.error("the window has no displacement left for a region of %d bytes", size);
    }

    /** Doubles the table. */
    public void grow() {
        if (slots.length == MAX_SLOTS) {
            throw ErrorClass.RMA_ATTACH.error("the window has %d regions, and can have no more", count);
        }
        @Nullable Region[] larger = new Region[Math.max(FIRST_SLOTS, 2 * slots.length)];
        Block block = LibraryMemory.allocate((long) larger.length * SLOT_BYTES);
        Span largerShared = new Span(block.memory());
        for (Region region : regions()) {
            publish(region, larger, largerShared);
        }
        long descriptor = block.offset() | Integer.numberOfTrailingZeros(larger.length);
        control.setVolatile(ControlBlock.TABLE_OFFSET, descriptor);
        for (long at = 0; at < sharedSlots.segment().byteSize(); at += SLOT_BYTES) {
            sharedSlots.setRelease(at, 0);
        }
        slots = larger;
        blocks.add(block);
        sharedSlots = largerShared;
    }

    private static void publish(Region region, @Nullable Region[] slots, Span sharedSlots) {
        int slot = Displacements.slotOf(region.base(), slots.length - 1);
        slots[slot] = region;
        long at = (long) slot * SLOT_BYTES;
        sharedSlots.putWord(at + SIZE_OFFSET, Long.BYTES, region.size());
        // The owner is the one that refuses arithmetic on the wrong byte order, so such memory is not offered.
        sharedSlots.putWord(at + HEAP_OFFSET_OFFSET, Long.BYTES, region.isNativeOrder() ? region.heapOffset() : -1);
        sharedSlots.setRelease(at, region.base());
    }
}
