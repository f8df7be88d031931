package casement.collective.schedule;

import java.util.Arrays;

/** Where each rank's share lies in an area, in bytes. An instance can be refilled, so that a call allocates nothing. */
public final class Blocks {
    private long[] starts = {};
    private long[] lengths = {};
    private int count;

    /** {@code count} blocks of {@code each} bytes, back to back. */
    static Blocks even(int count, long each) {
        return split(count * each, 1, count);
    }

    /** Cuts {@code bytes} into {@code count} nearly equal blocks of whole {@code unit}s. */
    static Blocks split(long bytes, long unit, int count) {
        Blocks blocks = new Blocks();
        blocks.resize(count);
        long units = bytes / unit;
        for (int i = 0; i < count; i++) {
            blocks.set(i, 0, (units / count + (i < units % count ? 1 : 0)) * unit);
        }
        blocks.closeGaps();
        return blocks;
    }

    /** Makes room for {@code newCount} blocks, which must then be {@link #set}. */
    public void resize(int newCount) {
        if (starts.length < newCount) {
            starts = new long[newCount];
            lengths = new long[newCount];
        }
        count = newCount;
    }

    /** Places one block. */
    public void set(int index, long start, long length) {
        starts[index] = start;
        lengths[index] = length;
    }

    /** Moves the blocks so that they lie back to back from offset 0. */
    public void closeGaps() {
        long next = 0;
        for (int i = 0; i < count; i++) {
            starts[i] = next;
            next += lengths[i];
        }
    }

    /** Whether each block starts where the one before it ends. */
    public boolean areAdjacent() {
        for (int i = 1; i < count; i++) {
            if (starts[i] != starts[i - 1] + lengths[i - 1]) {
                return false;
            }
        }
        return true;
    }

    /** The number of blocks. */
    public int count() {
        return count;
    }

    /** The offset of a block. */
    public long start(int index) {
        return starts[index];
    }

    /** The size of a block. */
    public long length(int index) {
        return lengths[index];
    }

    /** The size of all blocks together. */
    public long total() {
        long total = 0;
        for (int i = 0; i < count; i++) {
            total = Math.addExact(total, lengths[i]);
        }
        return total;
    }

    /** The size of the adjacent blocks from {@code first} up to, but not including, {@code end}. */
    long span(int first, int end) {
        return starts[end - 1] + lengths[end - 1] - starts[first];
    }

    /** A copy of the blocks from {@code first} up to, but not including, {@code end}. */
    Blocks slice(int first, int end) {
        Blocks slice = new Blocks();
        slice.starts = Arrays.copyOfRange(starts, first, end);
        slice.lengths = Arrays.copyOfRange(lengths, first, end);
        slice.count = end - first;
        return slice;
    }

    /** Whether {@code other} holds the same blocks. */
    boolean sameAs(Blocks other) {
        return Arrays.equals(starts, 0, count, other.starts, 0, other.count)
                && Arrays.equals(lengths, 0, count, other.lengths, 0, other.count);
    }
}
