package casement.memory;

import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import org.agrona.UnsafeApi;
import org.jspecify.annotations.Nullable;

/** Copies many short blocks with few checks, where {@link RawAccess} allows that. */
@SuppressWarnings("ReachabilityFenceUsage") // Nothing touches the memory after an exception.
public final class RawBlocks {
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
        Object source = RawAccess.base(from);
        Object target = RawAccess.base(to);
        long read = RawAccess.address(from) + fromAt;
        long write = RawAccess.address(to) + toAt;
        if (length == Long.BYTES && source == null && target == null) {
            nativeLongs(read, fromStride, write, toStride, (int) blocks);
        } else if (length == Long.BYTES) {
            longs(source, read, fromStride, target, write, toStride, (int) blocks);
        } else if (length == Integer.BYTES) {
            ints(source, read, fromStride, target, write, toStride, (int) blocks);
        } else if (length < Long.BYTES) {
            narrow(source, read, fromStride, target, write, toStride, (int) length, (int) blocks);
        } else {
            wide(source, read, fromStride, target, write, toStride, length, (int) blocks);
        }
        Reference.reachabilityFence(from);
        Reference.reachabilityFence(to);
        return true;
    }

    /**
     * Copies runs {@code first} to {@code end - 1} of a table between their places and their packed form. Run {@code i}
     * starts {@code offsets[i]} after {@code at}, and ends {@code ends[i]} after {@code packedAt}, where the next
     * starts.
     *
     * @return the first run that was not copied, because it needs guarded access or lies outside its segment
     */
    public static int tryCopyRuns(
            boolean pack,
            long[] offsets,
            long[] ends,
            int first,
            int end,
            MemorySegment memory,
            long at,
            MemorySegment packed,
            long packedAt) {
        if (!RawAccess.canRead(pack ? memory : packed, 0, 0) || !RawAccess.canWrite(pack ? packed : memory, 0, 0)) {
            return first;
        }
        Object base = RawAccess.base(memory);
        Object packedBase = RawAccess.base(packed);
        long address = RawAccess.address(memory);
        long packedAddress = RawAccess.address(packed);
        long size = memory.byteSize();
        long packedSize = packed.byteSize();
        long next = packedAt + (first == 0 ? 0 : ends[first - 1]);
        int run = first;
        for (; run < end; run++) {
            long place = at + offsets[run];
            long length = packedAt + ends[run] - next;
            if ((place | length | next) < 0 || place > size - length || next > packedSize - length) {
                break;
            } else if (pack) {
                RawAccess.copy(base, address + place, packedBase, packedAddress + next, length);
            } else {
                RawAccess.copy(packedBase, packedAddress + next, base, address + place, length);
            }
            next += length;
        }
        Reference.reachabilityFence(memory);
        Reference.reachabilityFence(packed);
        return run;
    }

    /** The compiler's own copy of the loops, which has no bases to add. */
    private static void nativeLongs(long read, long fromStride, long write, long toStride, int blocks) {
        longs(null, read, fromStride, null, write, toStride, blocks);
    }

    private static void longs(
            @Nullable Object from,
            long read,
            long fromStride,
            @Nullable Object to,
            long write,
            long toStride,
            int blocks) {
        // One side is nearly always packed, and constant offsets on that side make the loop half again as fast.
        int batched = fromStride == Long.BYTES || toStride == Long.BYTES ? blocks & -BATCH : 0;
        if (fromStride == Long.BYTES) {
            scatterLongs(from, read, read + (long) batched * Long.BYTES, to, write, toStride);
        } else {
            gatherLongs(from, read, fromStride, to, write, write + (long) batched * Long.BYTES);
        }
        for (long block = batched; block < blocks; block++) {
            UnsafeApi.putLong(to, write + block * toStride, UnsafeApi.getLong(from, read + block * fromStride));
        }
    }

    private static void scatterLongs(
            @Nullable Object from, long read, long end, @Nullable Object to, long write, long stride) {
        for (; read != end; read += BATCH * Long.BYTES, write += BATCH * stride) {
            moveBatch(from, read, Long.BYTES, to, write, stride);
        }
    }

    private static void gatherLongs(
            @Nullable Object from, long read, long stride, @Nullable Object to, long write, long end) {
        for (; write != end; read += BATCH * stride, write += BATCH * Long.BYTES) {
            moveBatch(from, read, stride, to, write, Long.BYTES);
        }
    }

    /** Loads first: the compiler may not move a load past a store, and some processors will not either. */
    private static void moveBatch(
            @Nullable Object from, long read, long fromStride, @Nullable Object to, long write, long toStride) {
        long first = UnsafeApi.getLong(from, read);
        long second = UnsafeApi.getLong(from, read + fromStride);
        long third = UnsafeApi.getLong(from, read + 2 * fromStride);
        long fourth = UnsafeApi.getLong(from, read + 3 * fromStride);
        UnsafeApi.putLong(to, write, first);
        UnsafeApi.putLong(to, write + toStride, second);
        UnsafeApi.putLong(to, write + 2 * toStride, third);
        UnsafeApi.putLong(to, write + 3 * toStride, fourth);
    }

    private static void ints(
            @Nullable Object from,
            long read,
            long fromStride,
            @Nullable Object to,
            long write,
            long toStride,
            int blocks) {
        for (int i = 0; i < blocks; i++, read += fromStride, write += toStride) {
            UnsafeApi.putInt(to, write, UnsafeApi.getInt(from, read));
        }
    }

    private static void narrow(
            @Nullable Object from,
            long read,
            long fromStride,
            @Nullable Object to,
            long write,
            long toStride,
            int length,
            int blocks) {
        for (int i = 0; i < blocks; i++, read += fromStride, write += toStride) {
            RawAccess.putNarrow(to, write, length, RawAccess.getNarrow(from, read, length));
        }
    }

    private static void wide(
            @Nullable Object from,
            long read,
            long fromStride,
            @Nullable Object to,
            long write,
            long toStride,
            long length,
            int blocks) {
        for (int i = 0; i < blocks; i++, read += fromStride, write += toStride) {
            RawAccess.copy(from, read, to, write, length);
        }
    }
}
