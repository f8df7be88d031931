package casement.memory;

import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import org.agrona.UnsafeApi;

/**
 * Plain, unaligned, native-order access to any segment, with all of the JDK's checks and exceptions, at a cost that
 * does not depend on the rest of the program. See {@link RawAccess} for why it is not simply the JDK's.
 */
@SuppressWarnings("ReachabilityFenceUsage") // A raw access cannot throw, so its fence needs no finally.
public final class Bytes {
    private Bytes() {}

    public static byte getByte(MemorySegment memory, long at) {
        if (!RawAccess.canRead(memory, at, Byte.BYTES)) {
            return GuardedAccess.getByte(memory, at);
        }
        byte value = UnsafeApi.getByte(RawAccess.base(memory), RawAccess.address(memory) + at);
        Reference.reachabilityFence(memory);
        return value;
    }

    public static void putByte(MemorySegment memory, long at, byte value) {
        if (RawAccess.canWrite(memory, at, Byte.BYTES)) {
            UnsafeApi.putByte(RawAccess.base(memory), RawAccess.address(memory) + at, value);
            Reference.reachabilityFence(memory);
        } else {
            GuardedAccess.putByte(memory, at, value);
        }
    }

    private static int getInt(MemorySegment memory, long at) {
        if (!RawAccess.canRead(memory, at, Integer.BYTES)) {
            return GuardedAccess.getInt(memory, at);
        }
        int value = UnsafeApi.getIntUnaligned(RawAccess.base(memory), RawAccess.address(memory) + at);
        Reference.reachabilityFence(memory);
        return value;
    }

    private static void putInt(MemorySegment memory, long at, int value) {
        if (RawAccess.canWrite(memory, at, Integer.BYTES)) {
            UnsafeApi.putIntUnaligned(RawAccess.base(memory), RawAccess.address(memory) + at, value);
            Reference.reachabilityFence(memory);
        } else {
            GuardedAccess.putInt(memory, at, value);
        }
    }

    public static long getLong(MemorySegment memory, long at) {
        if (!RawAccess.canRead(memory, at, Long.BYTES)) {
            return GuardedAccess.getLong(memory, at);
        }
        long value = UnsafeApi.getLongUnaligned(RawAccess.base(memory), RawAccess.address(memory) + at);
        Reference.reachabilityFence(memory);
        return value;
    }

    public static void putLong(MemorySegment memory, long at, long value) {
        if (RawAccess.canWrite(memory, at, Long.BYTES)) {
            UnsafeApi.putLongUnaligned(RawAccess.base(memory), RawAccess.address(memory) + at, value);
            Reference.reachabilityFence(memory);
        } else {
            GuardedAccess.putLong(memory, at, value);
        }
    }

    /** Reads 1 to 8 bytes as an unsigned native-order integer of that width. */
    public static long getWord(MemorySegment memory, long at, int bytes) {
        return bytes == Long.BYTES ? getLong(memory, at) : getNarrowWord(memory, at, bytes);
    }

    /** Writes what {@link #getWord} reads. Higher bits of the word are ignored. */
    public static void putWord(MemorySegment memory, long at, int bytes, long word) {
        if (bytes == Long.BYTES) {
            putLong(memory, at, word);
        } else {
            putNarrowWord(memory, at, bytes, word);
        }
    }

    /** Copies any number of bytes. The two ranges may overlap. */
    public static void copy(MemorySegment from, long fromAt, MemorySegment to, long toAt, long bytes) {
        if (bytes == Long.BYTES) {
            putLong(to, toAt, getLong(from, fromAt));
        } else if (RawAccess.canRead(from, fromAt, bytes) && RawAccess.canWrite(to, toAt, bytes)) {
            RawAccess.copy(
                    RawAccess.base(from),
                    RawAccess.address(from) + fromAt,
                    RawAccess.base(to),
                    RawAccess.address(to) + toAt,
                    bytes);
            Reference.reachabilityFence(from);
            Reference.reachabilityFence(to);
        } else {
            GuardedAccess.copy(from, fromAt, to, toAt, bytes);
        }
    }

    private static long getNarrowWord(MemorySegment memory, long at, int bytes) {
        if (bytes == Integer.BYTES) {
            return Integer.toUnsignedLong(getInt(memory, at));
        }
        if (RawAccess.canRead(memory, at, bytes)) {
            long word = RawAccess.getNarrow(RawAccess.base(memory), RawAccess.address(memory) + at, bytes);
            Reference.reachabilityFence(memory);
            return word;
        }
        long word = 0;
        for (int i = 0; i < bytes; i++) {
            word |= Byte.toUnsignedLong(GuardedAccess.getByte(memory, at + i)) << RawAccess.shift(i, 1, bytes);
        }
        return word;
    }

    private static void putNarrowWord(MemorySegment memory, long at, int bytes, long word) {
        if (bytes == Integer.BYTES) {
            putInt(memory, at, (int) word);
            return;
        }
        if (RawAccess.canWrite(memory, at, bytes)) {
            RawAccess.putNarrow(RawAccess.base(memory), RawAccess.address(memory) + at, bytes, word);
            Reference.reachabilityFence(memory);
            return;
        }
        // Last byte first, so that a range that is too short is refused before anything is written.
        for (int i = bytes - 1; i >= 0; i--) {
            GuardedAccess.putByte(memory, at + i, (byte) (word >>> RawAccess.shift(i, 1, bytes)));
        }
    }
}
