package casement.memory;

import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import java.nio.ByteOrder;
import org.agrona.UnsafeApi;

/**
 * Plain, unaligned, native-order access to any segment, with all of the JDK's checks and exceptions, at a cost that does
 * not depend on the rest of the program. See {@link RawAccess} for why it is not simply the JDK's.
 */
@SuppressWarnings("ReachabilityFenceUsage") // A raw access cannot throw, so its fence needs no finally.
public final class Bytes {
    private static final boolean LITTLE_ENDIAN = ByteOrder.nativeOrder() == ByteOrder.LITTLE_ENDIAN;

    private Bytes() {}

    public static byte getByte(MemorySegment memory, long at) {
        if (!RawAccess.canRead(memory, at, Byte.BYTES)) {
            return GuardedAccess.getByte(memory, at);
        }
        byte value = UnsafeApi.getByte(null, memory.address() + at);
        Reference.reachabilityFence(memory);
        return value;
    }

    public static void putByte(MemorySegment memory, long at, byte value) {
        if (RawAccess.canWrite(memory, at, Byte.BYTES)) {
            UnsafeApi.putByte(null, memory.address() + at, value);
            Reference.reachabilityFence(memory);
        } else {
            GuardedAccess.putByte(memory, at, value);
        }
    }

    public static short getShort(MemorySegment memory, long at) {
        if (!RawAccess.canRead(memory, at, Short.BYTES)) {
            return GuardedAccess.getShort(memory, at);
        }
        short value = UnsafeApi.getShortUnaligned(null, memory.address() + at);
        Reference.reachabilityFence(memory);
        return value;
    }

    public static void putShort(MemorySegment memory, long at, short value) {
        if (RawAccess.canWrite(memory, at, Short.BYTES)) {
            UnsafeApi.putShortUnaligned(null, memory.address() + at, value);
            Reference.reachabilityFence(memory);
        } else {
            GuardedAccess.putShort(memory, at, value);
        }
    }

    public static int getInt(MemorySegment memory, long at) {
        if (!RawAccess.canRead(memory, at, Integer.BYTES)) {
            return GuardedAccess.getInt(memory, at);
        }
        int value = UnsafeApi.getIntUnaligned(null, memory.address() + at);
        Reference.reachabilityFence(memory);
        return value;
    }

    public static void putInt(MemorySegment memory, long at, int value) {
        if (RawAccess.canWrite(memory, at, Integer.BYTES)) {
            UnsafeApi.putIntUnaligned(null, memory.address() + at, value);
            Reference.reachabilityFence(memory);
        } else {
            GuardedAccess.putInt(memory, at, value);
        }
    }

    public static long getLong(MemorySegment memory, long at) {
        if (!RawAccess.canRead(memory, at, Long.BYTES)) {
            return GuardedAccess.getLong(memory, at);
        }
        long value = UnsafeApi.getLongUnaligned(null, memory.address() + at);
        Reference.reachabilityFence(memory);
        return value;
    }

    public static void putLong(MemorySegment memory, long at, long value) {
        if (RawAccess.canWrite(memory, at, Long.BYTES)) {
            UnsafeApi.putLongUnaligned(null, memory.address() + at, value);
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
            UnsafeApi.copyMemory(null, from.address() + fromAt, null, to.address() + toAt, bytes);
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
        long word = 0;
        for (int i = 0; i < bytes; i++) {
            word |= Byte.toUnsignedLong(getByte(memory, at + i)) << shiftOfByte(i, bytes);
        }
        return word;
    }

    private static void putNarrowWord(MemorySegment memory, long at, int bytes, long word) {
        if (bytes == Integer.BYTES) {
            putInt(memory, at, (int) word);
            return;
        }
        // Last byte first, so that a range that is too short is refused before anything is written.
        for (int i = bytes - 1; i >= 0; i--) {
            putByte(memory, at + i, (byte) (word >>> shiftOfByte(i, bytes)));
        }
    }

    private static int shiftOfByte(int index, int bytes) {
        return Byte.SIZE * (LITTLE_ENDIAN ? index : bytes - 1 - index);
    }
}
