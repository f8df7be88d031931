package casement.type;

import casement.memory.RawBlocks;
import java.lang.foreign.MemorySegment;

/** Copies parts of a leaf {@link Shape} between their places in memory and their packed form, one way or the other. */
enum Direction {
    PACK,
    UNPACK;

    /** Bytes of a repeated table to copy column by column: few enough to stay in the first-level cache meanwhile. */
    private static final long BATCH_BYTES = 8192;

    /** With fewer patterns than this, setting up a loop for each column costs more than it saves. */
    private static final long MIN_BATCH = 8;

    /** Copies whole occurrences of the leaf's pattern, the first of which is at {@code at}. */
    void copyPatterns(Shape leaf, long patterns, MemorySegment memory, long at, MemorySegment packed, long packedAt) {
        long size = leaf.patternBytes;
        if (leaf.isStrided()) {
            copyBlocks(memory, at, leaf.stride, packed, packedAt, size, size, patterns);
            return;
        }
        int runs = leaf.offsets.length;
        long batch = BATCH_BYTES / Math.clamp(Math.abs(leaf.stride), Math.min(size, BATCH_BYTES), BATCH_BYTES);
        for (long done = 0; done < patterns; ) {
            long rows = Math.min(batch, patterns - done);
            long row = at + done * leaf.stride;
            long packedRow = packedAt + done * size;
            if (rows < MIN_BATCH) {
                copyRuns(leaf, 0, runs, memory, row, packed, packedRow);
                done++;
                continue;
            }
            // Within a column every run has the same length, so an array of structs becomes a few tight loops.
            for (int run = 0; run < runs; run++) {
                long column = packedRow + leaf.bytesBefore(run);
                copyBlocks(memory, row + leaf.offsets[run], leaf.stride, packed, column, size, leaf.length(run), rows);
            }
            done += rows;
        }
    }

    /**
     * Copies runs {@code first} to {@code end - 1} of the pattern at {@code at}; the first goes with {@code packedAt}.
     */
    void copyRuns(Shape leaf, int first, int end, MemorySegment memory, long at, MemorySegment packed, long packedAt) {
        long packedStart = packedAt - leaf.bytesBefore(first);
        int rest =
                RawBlocks.tryCopyRuns(
                        this == PACK, leaf.offsets, leaf.ends, first, end, memory, at, packed, packedStart);
        if (rest == end) {
            return;
        }
        if (this == PACK) {
            BlockCopier.between(memory, packed).runs(this, leaf, rest, end, memory, at, packed, packedStart);
        } else {
            BlockCopier.between(packed, memory).runs(this, leaf, rest, end, packed, packedStart, memory, at);
        }
    }

    void copyBlocks(
            MemorySegment memory,
            long at,
            long stride,
            MemorySegment packed,
            long packedAt,
            long packedStride,
            long blockLength,
            long blocks) {
        if (this == PACK) {
            Strided.copy(memory, at, stride, packed, packedAt, packedStride, blockLength, blocks);
        } else {
            Strided.copy(packed, packedAt, packedStride, memory, at, stride, blockLength, blocks);
        }
    }
}
