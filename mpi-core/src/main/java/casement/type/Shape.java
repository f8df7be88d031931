package casement.type;

/**
 * Where the bytes of a layout lie, in the order in which they are packed.
 *
 * <p>A shape is a pattern that starts at {@code origin} and occurs {@code repeats} times, {@code stride} bytes apart.
 * The pattern of a leaf is a table of runs; that of any other shape is a list of children. Repetition is never written
 * out, so a shape is as large as the arguments that described it. Shapes are immutable and share their arrays.
 */
final class Shape {
    private static final long[] NO_RUNS = {};
    private static final long[] AT_ORIGIN = {0};
    private static final Shape[] NO_CHILDREN = {};

    /** A leaf of at most this many runs is written out inside its parent's table, where copying is fastest. */
    private static final int INLINE_RUNS = 8;

    static final Shape EMPTY = run(0, 0);

    final long origin;
    final long repeats;
    final long stride;

    /** Where each run starts, from the start of the pattern. The first is 0. */
    final long[] offsets;

    /** The total length of the runs up to and including each one. */
    final long[] ends;

    final Shape[] children;
    final long patternBytes;

    /** The number of runs in one occurrence of the pattern. */
    final long patternRuns;

    /** The number of levels above the deepest leaf. */
    final int depth;

    private Shape(long origin, long[] offsets, long[] ends, Shape[] children, long patternBytes, int depth) {
        this.origin = origin;
        this.repeats = 1;
        this.stride = 0;
        this.offsets = offsets;
        this.ends = ends;
        this.children = children;
        this.patternBytes = patternBytes;
        long runs = offsets.length;
        for (Shape child : children) {
            runs += child.repeats * child.patternRuns;
        }
        this.patternRuns = runs;
        this.depth = depth;
    }

    private Shape(Shape pattern, long origin, long repeats, long stride) {
        this.origin = origin;
        this.repeats = repeats;
        this.stride = stride;
        this.offsets = pattern.offsets;
        this.ends = pattern.ends;
        this.children = pattern.children;
        this.patternBytes = pattern.patternBytes;
        this.patternRuns = pattern.patternRuns;
        this.depth = pattern.depth;
    }

    static Shape run(long offset, long length) {
        return table(offset, AT_ORIGIN, new long[] {length});
    }

    static Shape table(long origin, long[] offsets, long[] ends) {
        return new Shape(origin, offsets, ends, NO_CHILDREN, ends[ends.length - 1], 0);
    }

    static Shape parentOf(Shape... children) {
        long bytes = 0;
        int depth = 0;
        for (Shape child : children) {
            bytes = Math.addExact(bytes, child.bytes());
            depth = Math.max(depth, child.depth);
        }
        return new Shape(0, NO_RUNS, NO_RUNS, children, bytes, depth + 1);
    }

    long bytes() {
        return repeats * patternBytes;
    }

    boolean isLeaf() {
        return depth == 0;
    }

    /** Returns whether this is equal runs at equal distances. */
    boolean isStrided() {
        return offsets.length == 1;
    }

    boolean isRun() {
        return isStrided() && repeats == 1;
    }

    boolean isSmallLeaf() {
        return isLeaf() && repeats <= INLINE_RUNS / offsets.length;
    }

    /** Returns how many of the pattern's bytes precede a run. */
    long bytesBefore(int run) {
        return run == 0 ? 0 : ends[run - 1];
    }

    long length(int run) {
        return ends[run] - bytesBefore(run);
    }

    Shape shift(long distance) {
        return distance == 0 ? this : new Shape(this, origin + distance, repeats, stride);
    }

    /** Returns {@code count} copies of this shape, {@code distance} bytes apart, in the flattest form available. */
    Shape repeat(long count, long distance) {
        if (count == 1) {
            return this;
        }
        long total = Math.multiplyExact(bytes(), count);
        if (total == 0) {
            return EMPTY;
        }
        if (isRun() && distance == patternBytes) {
            return run(origin, total);
        }
        if (repeats == 1) {
            return new Shape(this, origin, count, distance);
        }
        if (repeats * stride == distance) {
            return new Shape(this, origin, repeats * count, stride);
        }
        Shape pattern = isSmallLeaf() ? ShapeBuilder.writtenOut(this) : parentOf(this);
        return new Shape(pattern, pattern.origin, count, distance);
    }
}
