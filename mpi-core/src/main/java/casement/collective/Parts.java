package casement.collective;

import casement.error.ErrorClass;
import casement.type.Layout;
import org.jspecify.annotations.Nullable;

/**
 * How a caller divides a buffer among ranks or neighbours. The caller's arrays are read only while the call starts, and
 * may be longer than needed.
 */
public final class Parts {
    private static final int[] MISSING = {};

    /** Beyond any buffer, yet far from overflowing. */
    private static final double FARTHEST = 0x1p60;

    private final int @Nullable [] counts;
    private final int evenCount;
    private final int[] displacements;
    private final Layout layout;
    private final Layout @Nullable [] layouts;

    private Parts(
            int @Nullable [] counts, int evenCount, int[] displacements, Layout layout, Layout @Nullable [] layouts) {
        this.counts = counts;
        this.evenCount = evenCount;
        this.displacements = displacements;
        this.layout = layout;
        this.layouts = layouts;
    }

    /** Consecutive parts of {@code count} items each. */
    public static Parts even(int count, Layout layout) {
        return new Parts(null, count, MISSING, layout, null);
    }

    /** The parts of a "v" call, with displacements in extents of the layout. */
    public static Parts of(int @Nullable [] counts, int @Nullable [] displacements, Layout layout) {
        return new Parts(orMissing(counts), 0, orMissing(displacements), layout, null);
    }

    /** The parts of a "w" call, each with a layout of its own and a displacement in bytes. */
    public static Parts of(int @Nullable [] counts, int @Nullable [] displacements, Layout[] layouts) {
        return new Parts(orMissing(counts), 0, orMissing(displacements), layouts[0], layouts);
    }

    /** Raises {@code ERR_ARG} unless there are counts for {@code parts} parts. */
    void requireCounts(int parts, String role) {
        if (counts != null) {
            require(counts, parts, role, "counts");
        }
    }

    /** Raises {@code ERR_ARG} unless there are counts and displacements for {@code parts} parts. */
    void requirePlaces(int parts, String role) {
        if (counts != null) {
            require(counts, parts, role, "counts");
            require(displacements, parts, role, "displacements");
        }
    }

    int count(int part) {
        return counts == null ? evenCount : counts[part];
    }

    Layout layout(int part) {
        return layouts == null ? layout : layouts[part];
    }

    /** The byte offset of a part's first item. */
    long origin(int part) {
        long displacement = counts == null ? (long) part * evenCount : displacements[part];
        long scale = layouts == null ? layout.extent() : 1;
        if (Math.abs((double) displacement * scale) > FARTHEST) {
            throw ErrorClass.BUFFER.error(
                    "part %d lies outside any buffer: its displacement is %d times %d bytes",
                    part, displacement, scale);
        }
        return displacement * scale;
    }

    private static int[] orMissing(int @Nullable [] entries) {
        return entries == null ? MISSING : entries;
    }

    private static void require(int[] entries, int needed, String role, String what) {
        if (entries.length < needed) {
            throw ErrorClass.ARG.error("the call needs %d %s %s, but got %d", needed, role, what, entries.length);
        }
    }
}
