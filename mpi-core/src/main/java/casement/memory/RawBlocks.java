package casement.memory;

import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import org.agrona.UnsafeApi;

/** Copies equal blocks at equal distances with one bounds check for them all, where {@link RawAccess} allows that. */
@SuppressWarnings("ReachabilityFenceUsage") // Nothing between taking the addresses and the fences can throw.
public final class RawBlocks {
    /** Longer blocks are worth a call of the bulk copy. */
    private static final int MAX_WORDWISE = 32;

    private static final int BATCH = 4;

    private RawBlocks() {}

    /**
     * Copies {@code blocks} blocks of {@code length} bytes, both positive. Strides may be zero or negative.
     *
     * @return false, having touched nothing, if either side needs guarded access or lies outside its segment
     */
    public static boolean tryCopy(
            MemorySegment from,
            long fromAt,
            long fromStride,
            MemorySegment to,
            long toAt,
            long toStride,
            long length,
            long blocks) {
        // Within these limits no product below can overflow.
        if (length <= 0 || blocks <= 0 || (length | blocks | Math.abs(fromStride) | Math.abs(toStride)) >>> 31 != 0) {
            return false;
        }
        long fromReach = (blocks - 1) * fromStride;
        long toReach = (blocks - 1) * toStride;
        if (!RawAccess.canRead(from, fromAt + Math.min(fromReach, 0), Math.abs(fromReach) + length)
                || !RawAccess.canWrite(to, toAt + Math.min(toReach, 0), Math.abs(toReach) + length)) {
            return false;
        }
        long read = from.address() + fromAt;
        long write = to.address() + toAt;
        if (length == Long.BYTES) {
            longs(read, fromStride, write, toStride, (int) blocks);
        } else if (length == Integer.BYTES) {
            ints(read, fromStride, write, toStride, (int) blocks);
        } else {
            anyLength(read, fromStride, write, toStride, length, (int) blocks);
        }
        Reference.reachabilityFence(from);
        Reference.reachabilityFence(to);
        return true;
    }

    private static void longs(long read, long fromStride, long write, long toStride, int blocks) {
        // One side is nearly always packed, and constant offsets on that side make the loop half again as fast.
        int batched = fromStride == Long.BYTES || toStride == Long.BYTES ? blocks & -BATCH : 0;
        if (fromStride == Long.BYTES) {
            scatterLongs(read, read + (long) batched * Long.BYTES, write, toStride);
        } else {
            gatherLongs(read, fromStride, write, write + (long) batched * Long.BYTES);
        }
        for (long block = batched; block < blocks; block++) {
            UnsafeApi.putLong(write + block * toStride, UnsafeApi.getLong(read + block * fromStride));
        }
    }

    private static void scatterLongs(long read, long end, long write, long stride) {
        for (; read != end; read += BATCH * Long.BYTES, write += BATCH * stride) {
            moveBatch(read, Long.BYTES, write, stride);
        }
    }

    private static void gatherLongs(long read, long stride, long write, long end) {
        for (; write != end; read += BATCH * stride, write += BATCH * Long.BYTES) {
            moveBatch(read, stride, write, Long.BYTES);
        }
    }

    /** Loads first: the compiler may not move a load past a store, and some processors will not either. */
    private static void moveBatch(long read, long fromStride, long write, long toStride) {
        long first = UnsafeApi.getLong(read);
        long second = UnsafeApi.getLong(read + fromStride);
        long third = UnsafeApi.getLong(read + 2 * fromStride);
        long fourth = UnsafeApi.getLong(read + 3 * fromStride);
        UnsafeApi.putLong(write, first);
        UnsafeApi.putLong(write + toStride, second);
        UnsafeApi.putLong(write + 2 * toStride, third);
        UnsafeApi.putLong(write + 3 * toStride, fourth);
    }

    private static void ints(long read, long fromStride, long write, long toStride, int blocks) {
        for (int i = 0; i < blocks; i++, read += fromStride, write += toStride) {
            UnsafeApi.putInt(write, UnsafeApi.getInt(read));
        }
    }

    /** The last word of a block ends where the block does, and so may overlap the one before. */
    private static void anyLength(long read, long fromStride, long write, long toStride, long length, int blocks) {
        for (int i = 0; i < blocks; i++, read += fromStride, write += toStride) {
            if (length > MAX_WORDWISE) {
                UnsafeApi.copyMemory(null, read, null, write, length);
            } else if (length >= Long.BYTES) {
                UnsafeApi.putLong(write, UnsafeApi.getLong(read));
                if (length > 16) {
                    UnsafeApi.putLong(write + 8, UnsafeApi.getLong(read + 8));
                    UnsafeApi.putLong(write + length - 16, UnsafeApi.getLong(read + length - 16));
                }
                UnsafeApi.putLong(write + length - 8, UnsafeApi.getLong(read + length - 8));
            } else if (length >= Integer.BYTES) {
                UnsafeApi.putInt(write, UnsafeApi.getInt(read));
                UnsafeApi.putInt(write + length - 4, UnsafeApi.getInt(read + length - 4));
            } else {
                if (length > 1) {
                    UnsafeApi.putShort(write, UnsafeApi.getShort(read));
                }
                UnsafeApi.putByte(write + length - 1, UnsafeApi.getByte(read + length - 1));
            }
        }
    }
}
