package casement.collective;

import casement.error.ErrorClass;
import casement.type.Layout;
import org.jspecify.annotations.Nullable;

/**
 * How a caller divides a buffer among ranks or neighbours. The caller's arrays are read only while the call starts, and
 * may be longer than needed. A {@link Turn} has one for each direction, refilled so that a call allocates nothing.
 */
@SuppressWarnings("ReferenceEquality") // Spares the collector's write barrier.
public final class Parts {
    private static final int[] MISSING = {};

    /** Beyond any buffer, yet far from overflowing. */
    private static final double FARTHEST = 0x1p60;

    private boolean even;
    private int evenCount;
    private int[] counts = MISSING;
    private int[] displacements = MISSING;
    private boolean ownLayouts;
    private Layout layout = Layout.BYTES;
    private Layout[] layouts = {};

    Parts() {}

    /** Consecutive parts of {@code count} items each. */
    public Parts even(int count, Layout shared) {
        even = true;
        evenCount = count;
        return withLayout(shared);
    }

    /** The parts of a "v" call, with displacements in extents of the layout. */
    public Parts of(int @Nullable [] newCounts, int @Nullable [] newDisplacements, Layout shared) {
        place(orMissing(newCounts), orMissing(newDisplacements));
        return withLayout(shared);
    }

    /** The parts of a "w" call, with displacements in bytes. Each must then be given its {@link #setLayout layout}. */
    public Parts of(int @Nullable [] newCounts, int @Nullable [] newDisplacements, int parts) {
        place(orMissing(newCounts), orMissing(newDisplacements));
        ownLayouts = true;
        if (layouts.length < parts) {
            layouts = new Layout[parts];
        }
        return this;
    }

    public void setLayout(int part, Layout own) {
        if (layouts[part] != own) {
            layouts[part] = own;
        }
    }

    private void place(int[] newCounts, int[] newDisplacements) {
        even = false;
        if (counts != newCounts || displacements != newDisplacements) {
            counts = newCounts;
            displacements = newDisplacements;
        }
    }

    private Parts withLayout(Layout shared) {
        ownLayouts = false;
        if (layout != shared) {
            layout = shared;
        }
        return this;
    }

    /** Raises {@code ERR_ARG} unless there are counts for {@code parts} parts. */
    void requireCounts(int parts, String role) {
        if (!even) {
            require(counts, parts, role, "counts");
        }
    }

    /** Raises {@code ERR_ARG} unless there are counts and displacements for {@code parts} parts. */
    void requirePlaces(int parts, String role) {
        if (!even) {
            require(counts, parts, role, "counts");
            require(displacements, parts, role, "displacements");
        }
    }

    int count(int part) {
        return even ? evenCount : counts[part];
    }

    Layout layout(int part) {
        return ownLayouts ? layouts[part] : layout;
    }

    /** The byte offset of a part's first item. */
    long origin(int part) {
        long displacement = even ? (long) part * evenCount : displacements[part];
        long scale = ownLayouts ? 1 : layout.extent();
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
