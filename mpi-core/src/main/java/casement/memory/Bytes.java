package casement.memory;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;

/**
 * Plain, unaligned, native-order access to segments, at a cost that does not depend on the rest of the program.
 *
 * <p>The JDK's accessors share one type profile per JVM. Once a program has used a few kinds of heap segment, every
 * access through them makes virtual calls. Testing for the exact class of native segments first gives the compiler
 * the type, so the two branches of each method below compile to different code although they read the same.
 */
@SuppressWarnings("DuplicateBranches")
public final class Bytes {
    private static final Class<?> NATIVE = MemorySegment.NULL.getClass();
    private static final boolean LITTLE_ENDIAN = ByteOrder.nativeOrder() == ByteOrder.LITTLE_ENDIAN;

    private Bytes() {}

    public static byte getByte(MemorySegment memory, long at) {
        return memory.getClass() == NATIVE ? memory.get(JAVA_BYTE, at) : memory.get(JAVA_BYTE, at);
    }

    public static short getShort(MemorySegment memory, long at) {
        return memory.getClass() == NATIVE
                ? memory.get(JAVA_SHORT_UNALIGNED, at)
                : memory.get(JAVA_SHORT_UNALIGNED, at);
    }

    public static int getInt(MemorySegment memory, long at) {
        return memory.getClass() == NATIVE ? memory.get(JAVA_INT_UNALIGNED, at) : memory.get(JAVA_INT_UNALIGNED, at);
    }

    public static long getLong(MemorySegment memory, long at) {
        return memory.getClass() == NATIVE ? memory.get(JAVA_LONG_UNALIGNED, at) : memory.get(JAVA_LONG_UNALIGNED, at);
    }

    public static void putByte(MemorySegment memory, long at, byte value) {
        if (memory.getClass() == NATIVE) {
            memory.set(JAVA_BYTE, at, value);
        } else {
            memory.set(JAVA_BYTE, at, value);
        }
    }

    public static void putShort(MemorySegment memory, long at, short value) {
        if (memory.getClass() == NATIVE) {
            memory.set(JAVA_SHORT_UNALIGNED, at, value);
        } else {
            memory.set(JAVA_SHORT_UNALIGNED, at, value);
        }
    }

    public static void putInt(MemorySegment memory, long at, int value) {
        if (memory.getClass() == NATIVE) {
            memory.set(JAVA_INT_UNALIGNED, at, value);
        } else {
            memory.set(JAVA_INT_UNALIGNED, at, value);
        }
    }

    public static void putLong(MemorySegment memory, long at, long value) {
        if (memory.getClass() == NATIVE) {
            memory.set(JAVA_LONG_UNALIGNED, at, value);
        } else {
            memory.set(JAVA_LONG_UNALIGNED, at, value);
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
        if (bytes >= Long.BYTES && bytes <= 2 * Long.BYTES) {
            long head = getLong(from, fromAt);
            long tail = getLong(from, fromAt + bytes - Long.BYTES);
            putLong(to, toAt + bytes - Long.BYTES, tail);
            putLong(to, toAt, head);
        } else if (from.getClass() == NATIVE && to.getClass() == NATIVE) {
            MemorySegment.copy(from, fromAt, to, toAt, bytes);
        } else {
            MemorySegment.copy(from, fromAt, to, toAt, bytes);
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
