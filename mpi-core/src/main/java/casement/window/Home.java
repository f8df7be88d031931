package casement.window;

import casement.exposure.ControlBlock;
import casement.exposure.Exposure;
import casement.exposure.Region;
import casement.memory.Block;
import casement.memory.LibraryMemory;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** This rank's own part of a window: the memory that it holds for it, and the user's views of that memory. */
final class Home {
    private static final int NOT_SERVED = -1;

    private final Windows windows;
    private final int rank;
    private @Nullable Block allocated;
    private @Nullable Block controlBlock;
    private @Nullable Exposure exposure;
    private int windowId = NOT_SERVED;

    /** Owns the views of other ranks' memory, which must close before those ranks free it. */
    private @Nullable Block peerViews;

    Home(Windows windows, int rank) {
        this.windows = windows;
        this.rank = rank;
    }

    int rank() {
        return rank;
    }

    /** Allocates memory that lives as long as the window. */
    Block allocate(long bytes) {
        allocated = LibraryMemory.allocate(bytes);
        return allocated;
    }

    /**
     * Starts serving the window. That comes before the others hear of it, since they may use it at once.
     *
     * @param memory null if the window is dynamic
     */
    void expose(@Nullable MemorySegment memory, boolean nativeOrder, int ranks, long controlSize) {
        controlBlock = LibraryMemory.allocate(controlSize);
        Region whole = memory == null ? null : new Region(memory, nativeOrder);
        exposure = new Exposure(rank, new ControlBlock(controlBlock.memory(), ranks), whole, windows.alerts());
        windows.engine().lock();
        try {
            windowId = windows.protocol().serve(exposure);
        } finally {
            windows.engine().unlock();
        }
    }

    Exposure exposure() {
        return Objects.requireNonNull(exposure);
    }

    int windowId() {
        return windowId;
    }

    long controlOffset() {
        return Objects.requireNonNull(controlBlock).offset();
    }

    /** A view for the user that throws once the window is freed. */
    synchronized MemorySegment viewOf(MemorySegment memory, boolean allocatedHere) {
        if (allocatedHere && allocated != null) {
            return allocated.viewOf(memory);
        }
        if (peerViews == null) {
            peerViews = LibraryMemory.allocate(0);
        }
        return peerViews.viewOf(memory);
    }

    synchronized void closePeerViews() {
        if (peerViews != null) {
            peerViews.free();
            peerViews = null;
        }
    }

    /** Needs the engine's lock. */
    void withdraw() {
        if (windowId != NOT_SERVED) {
            windows.protocol().withdraw(windowId);
        }
    }

    /** Gives back whatever has been taken, once no rank uses the window and it is withdrawn. */
    void release() {
        closePeerViews();
        if (exposure != null) {
            exposure.release();
        }
        if (controlBlock != null) {
            controlBlock.free();
        }
        if (allocated != null) {
            allocated.free();
        }
    }
}
