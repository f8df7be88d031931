package casement.type;

import casement.memory.Bytes;
import java.lang.foreign.MemorySegment;

/** Copies equal blocks at equal distances. */
public final class Strided {
    /** Few enough blocks that their cache lines survive from one column of words to the next. */
    private static final int BATCH = 128;

    private Strided() {}

    /**
     * Copies {@code blocks} blocks of {@code blockLength} bytes. Strides are bytes from one block's start to
     * the next, and may be zero or negative. The target blocks must not overlap each other or the source.
     *
     * @throws IndexOutOfBoundsException on reaching a block that lies outside its segment
     */
    public static void copy(
            MemorySegment from,
            long fromAt,
            long fromStride,
            MemorySegment to,
            long toAt,
            long toStride,
            long blockLength,
            long blocks) {
        if (blocks == 1 || (fromStride == blockLength && toStride == blockLength)) {
            Bytes.copy(from, fromAt, to, toAt, Math.multiplyExact(blockLength, blocks));
            return;
        }
        BlockCopier copier = BlockCopier.between(from, to);
        for (long done = 0; done < blocks; done += BATCH) {
            int batch = (int) Math.min(BATCH, blocks - done);
            copier.strided(
                    from,
                    fromAt + done * fromStride,
                    fromStride,
                    to,
                    toAt + done * toStride,
                    toStride,
                    blockLength,
                    batch);
        }
    }
}
