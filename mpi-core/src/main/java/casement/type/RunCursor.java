package casement.type;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Walks the bytes of a layout in packing order, as groups of equal blocks at equal distances. It can stop after any
 * byte and resume, and walks the same layout again without allocating. One thread may use it at a time.
 */
public final class RunCursor {
    /** The path from the root to the current leaf is on the heap, since a shape may be deeper than the stack. */
    private static final class Level {
        final @Nullable Level parent;

        @Nullable Level child;

        Shape shape = Shape.EMPTY;
        long patternAt;
        long repeatsLeft;
        int nextChild;

        Level(@Nullable Level parent) {
            this.parent = parent;
        }

        /** Returns the level below this one, at the start of a shape. */
        Level descend(Shape inner, long at) {
            Level below = child;
            if (below == null) {
                below = new Level(this);
                child = below;
            }
            if (below.shape != inner) { // Spares the collector's write barrier.
                below.shape = inner;
            }
            below.patternAt = at + inner.origin;
            below.repeatsLeft = inner.repeats;
            below.nextChild = 0;
            return below;
        }
    }

    /** Stands above the root. */
    private final Level top = new Level(null);

    private Level level = top;
    private long remaining;

    // The position: `skip` bytes into run `run` of the leaf's pattern that starts at `patternAt`.
    private Shape leaf = Shape.EMPTY;
    private long patternAt;
    private long repeatsLeft;
    private int run;
    private long skip;

    private long offset;
    private long blockLength;
    private long stride;
    private long blocks;

    /** Goes to the first byte of {@code count} items. */
    public RunCursor start(Layout layout, long count) {
        return start(layout.shapeOf(count));
    }

    RunCursor start(Shape root) {
        if (level != top) {
            level = top;
        }
        remaining = root.bytes();
        repeatsLeft = 0;
        run = 0;
        skip = 0;
        enter(root, 0);
        return this;
    }

    /**
     * Moves to the next group, of at most {@code maxBytes}. A block is split only if it is longer than that, so a limit
     * that is a multiple of an element's extent never splits an element.
     *
     * @return false if nothing remains or {@code maxBytes} is not positive
     */
    public boolean next(long maxBytes) {
        if (!seek(maxBytes)) {
            return false;
        }
        long rest = leaf.length(run) - skip;
        offset = patternAt + leaf.offsets[run] + skip;
        blockLength = Math.min(rest, maxBytes);
        stride = blockLength;
        blocks = 1;
        if (blockLength < rest) {
            skip += blockLength;
        } else if (skip == 0 && leaf.isStrided()) {
            blocks = patternsWithin(maxBytes);
            stride = blocks > 1 ? leaf.stride : blockLength;
            passPatterns(blocks);
        } else {
            passRuns(skip == 0 ? groupRuns(maxBytes) : run + 1);
        }
        remaining -= blocks * blockLength;
        return true;
    }

    /** Returns where the group's first block starts, from the origin of the first item. */
    public long offset() {
        return offset;
    }

    /** Returns the bytes in each block of the group. */
    public long blockLength() {
        return blockLength;
    }

    /** Returns the distance from one block's start to the next. It may be zero or negative. */
    public long stride() {
        return stride;
    }

    /** Returns the number of blocks in the group, at least 1. */
    public long blocks() {
        return blocks;
    }

    /** Returns the bytes that follow the current group. */
    public long remaining() {
        return remaining;
    }

    /** Packs the next bytes of the items whose origin is given, and returns how many: at most {@code maxBytes}. */
    public long pack(MemorySegment memory, long origin, MemorySegment packed, long at, long maxBytes) {
        return copy(Direction.PACK, memory, origin, packed, at, maxBytes);
    }

    /** The reverse of {@link #pack}. */
    public long unpack(MemorySegment memory, long origin, MemorySegment packed, long at, long maxBytes) {
        return copy(Direction.UNPACK, memory, origin, packed, at, maxBytes);
    }

    /**
     * Copies the next bytes, at most {@code maxBytes}, between their places in {@code memory} and {@code packed}. It
     * takes whole patterns or whole stretches of a table at a time, where {@link #next} would yield single runs.
     *
     * @return the bytes copied
     */
    long copy(Direction direction, MemorySegment memory, long origin, MemorySegment packed, long at, long maxBytes) {
        long done = 0;
        while (seek(maxBytes - done)) {
            long room = maxBytes - done;
            long bytes;
            if (run == 0 && skip == 0 && room >= leaf.patternBytes) {
                long patterns = patternsWithin(room);
                bytes = patterns * leaf.patternBytes;
                direction.copyPatterns(leaf, patterns, memory, origin + patternAt, packed, at + done);
                passPatterns(patterns);
                remaining -= bytes;
            } else if (skip == 0 && room >= leaf.length(run)) {
                int end = runsWithin(room);
                bytes = leaf.bytesBefore(end) - leaf.bytesBefore(run);
                direction.copyRuns(leaf, run, end, memory, origin + patternAt, packed, at + done);
                passRuns(end);
                remaining -= bytes;
            } else {
                next(room);
                bytes = blockLength;
                direction.copyBlocks(memory, origin + offset, 0, packed, at + done, 0, bytes, 1);
            }
            done += bytes;
        }
        return done;
    }

    /** Returns whether bytes remain and are wanted, having moved to the leaf that holds the next one. */
    private boolean seek(long maxBytes) {
        if (remaining == 0 || maxBytes <= 0) {
            return false;
        }
        while (repeatsLeft == 0 && level.parent != null) {
            if (level.nextChild < level.shape.children.length) {
                enter(level.shape.children[level.nextChild++], level.patternAt);
            } else if (--level.repeatsLeft > 0) {
                level.patternAt += level.shape.stride;
                level.nextChild = 0;
            } else {
                level = level.parent;
            }
        }
        return true;
    }

    private void enter(Shape shape, long at) {
        if (shape.isLeaf()) {
            if (leaf != shape) {
                leaf = shape;
            }
            patternAt = at + shape.origin;
            repeatsLeft = shape.repeats;
        } else {
            level = level.descend(shape, at);
        }
    }

    private long patternsWithin(long bytes) {
        return repeatsLeft * leaf.patternBytes <= bytes ? repeatsLeft : bytes / leaf.patternBytes;
    }

    /** Returns the first run of the table that does not fit in {@code bytes} from the current one. */
    private int runsWithin(long bytes) {
        long before = leaf.bytesBefore(run);
        int found = Arrays.binarySearch(leaf.ends, run, leaf.ends.length, before + Math.min(bytes, remaining));
        return found >= 0 ? found + 1 : -found - 1;
    }

    /** Extends the group over the runs of the table that continue it, and returns the first that does not. */
    private int groupRuns(long maxBytes) {
        long[] offsets = leaf.offsets;
        int end = run + 1;
        for (long room = maxBytes - blockLength; end < offsets.length && room >= blockLength; room -= blockLength) {
            long distance = offsets[end] - offsets[end - 1];
            if (leaf.length(end) != blockLength || (blocks > 1 && distance != stride)) {
                break;
            }
            stride = distance;
            blocks++;
            end++;
        }
        return end;
    }

    private void passRuns(int end) {
        skip = 0;
        run = end;
        if (end == leaf.offsets.length) {
            run = 0;
            passPatterns(1);
        }
    }

    private void passPatterns(long patterns) {
        patternAt += patterns * leaf.stride;
        repeatsLeft -= patterns;
    }
}
