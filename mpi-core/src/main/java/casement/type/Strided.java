package casement.type;

import casement.memory.Bytes;
import casement.memory.RawBlocks;
import casement.type.BlockCopier.Packed;
import java.lang.foreign.MemorySegment;

/** Copies equal blocks at equal distances. */
public final class Strided {
    /** The most blocks for one call of a copier, whose loop is faster with an {@code int} index. */
    private static final int BATCH = 1 << 16;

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
        if (blocks == 1 || blockLength <= 0 || (fromStride == blockLength && toStride == blockLength)) {
            Bytes.copy(from, fromAt, to, toAt, Math.multiplyExact(blockLength, blocks));
            return;
        }
        if (RawBlocks.tryCopy(from, fromAt, fromStride, to, toAt, toStride, blockLength, blocks)) {
            return;
        }
        BlockCopier copier =
                blockLength > BlockCopier.MAX_FIXED_LENGTH
                        ? BlockCopier.between(from, to)
                        : BlockCopier.between(
                                from, to, (int) blockLength, packedSide(fromStride, toStride, blockLength));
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

    private static Packed packedSide(long fromStride, long toStride, long blockLength) {
        if (fromStride == blockLength) {
            return Packed.SOURCE;
        }
        return toStride == blockLength ? Packed.TARGET : Packed.NEITHER;
    }
}
