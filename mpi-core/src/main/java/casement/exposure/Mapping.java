package casement.exposure;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A rank's window memory as this process can load and store it. Any thread may use it. */
public final class Mapping {
    /** What {@link #enter} returns for memory that only its owner can reach. */
    public static final long UNMAPPED = -1;

    private final MemorySegment memory;
    private final @Nullable MappedRegions regions;
    private final Updater updater;

    /**
     * @param memory the window, or if it is dynamic its owner's heap
     * @param regions null unless the window is dynamic
     */
    public Mapping(MemorySegment memory, @Nullable MappedRegions regions, ControlBlock control) {
        this.memory = memory;
        this.regions = regions;
        this.updater = new Updater(control);
    }

    public MemorySegment memory() {
        return memory;
    }

    public Updater updater() {
        return updater;
    }

    /**
     * Returns the offset in {@link #memory()} of {@code length} bytes from a position, and keeps them in the window
     * until {@link #leave}; or returns {@link #UNMAPPED}, after which there is nothing to leave. In between, the thread
     * must not block. The caller has checked the bounds of a window of fixed size.
     *
     * @throws casement.error.MpiError {@code ERR_RMA_RANGE} unless one attached region has all the bytes
     */
    public long enter(long position, long length) {
        return regions == null ? position : regions.enter(position, length);
    }

    /** Applies {@link Updater#updateWord} to bytes that were entered, and leaves them. */
    public long updateAndLeave(Opcode opcode, long offset, long position, int bytes, long operand, long expected) {
        try {
            return updater.updateWord(opcode, memory, offset, position, bytes, operand, expected);
        } finally {
            leave();
        }
    }

    public void leave() {
        if (regions != null) {
            regions.leave();
        }
    }
}
