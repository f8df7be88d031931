package casement.exposure;

import casement.memory.Span;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A rank's window memory as this process can load and store it. Any thread may use it. */
public class Mapping extends Span {
    /** What {@link #enter} returns for memory that only its owner can reach. */
    public static final long UNMAPPED = -1;

    private static final Stripes NO_STRIPES = new Stripes(new ControlBlock(MemorySegment.NULL, 0));

    /** The mapping of a window that this process does not map. */
    public static final Mapping NONE = new Mapping(MemorySegment.NULL, null, NO_STRIPES, false);

    private final @Nullable MappedRegions regions;
    private final Stripes stripes;
    private final boolean whole;

    /** Maps a window of fixed size. */
    public Mapping(MemorySegment memory, ControlBlock control) {
        this(memory, null, new Stripes(control), true);
    }

    /** Maps those regions of a dynamic window that lie in their owner's heap. */
    public Mapping(MemorySegment heap, MappedRegions regions, ControlBlock control) {
        this(heap, regions, new Stripes(control), false);
    }

    protected Mapping(Mapping other) {
        this(other.segment(), other.regions, other.stripes, other.whole);
    }

    private Mapping(MemorySegment memory, @Nullable MappedRegions regions, Stripes stripes, boolean whole) {
        super(memory);
        this.regions = regions;
        this.stripes = stripes;
        this.whole = whole;
    }

    /** Whether this process can load and store the window, or at least some of its regions. */
    public final boolean isMapped() {
        return whole || regions != null;
    }

    /** Whether all of the window is mapped, so that positions are offsets and need no {@link #enter}. */
    public final boolean isWhole() {
        return whole;
    }

    public final Stripes stripes() {
        return stripes;
    }

    /**
     * Returns the offset in {@link #segment()} of {@code length} bytes from a position, and keeps them in the window
     * until {@link #leave}; or returns {@link #UNMAPPED}, after which there is nothing to leave. In between, the thread
     * must not block. The caller has checked the bounds of a window of fixed size.
     *
     * @throws casement.error.MpiError {@code ERR_RMA_RANGE} unless one attached region has all the bytes
     */
    public final long enter(long position, long length) {
        if (whole) {
            return position;
        }
        return regions == null ? UNMAPPED : regions.enter(this, position, length);
    }

    public final void leave() {
        if (regions != null) {
            regions.end();
        }
    }
}
