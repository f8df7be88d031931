package casement.exposure;

import casement.memory.Block;
import casement.memory.LibraryMemory;
import casement.memory.RawAccess;
import casement.memory.Span;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A stretch of window memory as its owner sees it: a whole window, or one attached region of a dynamic window. */
public final class Region extends Span {
    private final MemorySegment given;
    private final long size;
    private final @Nullable Block pinned;
    private final long heapOffset;
    private final boolean nativeOrder;
    private long base;
    private int transfers;

    /**
     * Takes memory into a window. It stays reachable, and if it is library memory it is not reused, until {@link
     * #release}, whoever frees or drops it meanwhile.
     */
    public Region(MemorySegment given, boolean nativeOrder) {
        Block block = LibraryMemory.pinHeld(given);
        long offset = given.byteSize() == 0 ? -1 : LibraryMemory.offsetOf(given);
        // Through the heap, as its peers do, the owner needs no check that the user has not freed it.
        MemorySegment served = block == null ? given : throughHeap(given, offset);
        // A region is served only while its window holds it.
        super(served, RawAccess.lastsWhileReachable(served));
        this.given = given;
        this.size = given.byteSize();
        this.nativeOrder = nativeOrder;
        this.pinned = block;
        this.heapOffset = offset;
    }

    /** The memory as the user gave it. */
    public MemorySegment given() {
        return given;
    }

    /** The memory for this process's own {@link Mapping} of it. */
    public MemorySegment mapped() {
        return throughHeap(given, heapOffset);
    }

    public long size() {
        return size;
    }

    /** Where the memory lies in this process's shared heap, or -1 if peers cannot map it. */
    public long heapOffset() {
        return heapOffset;
    }

    public boolean isNativeOrder() {
        return nativeOrder;
    }

    /** The position of the first byte. */
    public long base() {
        return base;
    }

    /** Whether the region has all of {@code length} bytes from a position. */
    public boolean contains(long position, long length) {
        return Ranges.fits(position - base, length, size);
    }

    /** Counts a transfer that a link makes to or from the memory, outside the handler that started it. */
    public void beginTransfer() {
        transfers++;
    }

    public void endTransfer() {
        transfers--;
    }

    public boolean hasTransfers() {
        return transfers > 0;
    }

    /** Gives the memory back to the user. Nothing may touch it through the window any more. */
    public void release() {
        if (pinned != null) {
            pinned.unpin();
        }
    }

    void placeAt(long base) {
        this.base = base;
    }

    private static MemorySegment throughHeap(MemorySegment memory, long heapOffset) {
        return heapOffset < 0 ? memory : LibraryMemory.heap().asSlice(heapOffset, memory.byteSize());
    }
}
