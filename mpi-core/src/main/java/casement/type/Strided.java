package casement.type;

import casement.memory.Bytes;
import java.lang.foreign.MemorySegment;

/** Copies equal blocks at equal distances. */
public final class Strided {
    private Strided() {}

    /**
     * Copies {@code blocks} blocks of {@code blockLength} bytes, in order. Strides are bytes from one block's start to
     * the next, and may be zero or negative.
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
        for (long block = 0; block < blocks; block++) {
            Bytes.copy(from, fromAt + block * fromStride, to, toAt + block * toStride, blockLength);
        }
    }
}
