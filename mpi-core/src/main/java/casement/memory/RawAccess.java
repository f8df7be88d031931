package casement.memory;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.agrona.UnsafeApi;
import org.jspecify.annotations.Nullable;

/**
 * Says when an access may go straight to an address, through Agrona's {@link UnsafeApi}, and makes it: no other thread
 * can close the segment, and the access is within its bounds. A place is a <em>base</em>, which is an array or null,
 * and an <em>address</em> from there. Nothing that takes those checks them, and its caller keeps the segment reachable.
 *
 * <p>The JDK's accessors end in the same instruction, but each is some twenty nested methods and a method handle. They
 * are slow until the optimising compiler has got to them, and a path with a dozen takes it a quarter of a second, on
 * cores that the ranks need. Every other access, and so every refusal, is left to them in {@link GuardedAccess}.
 */
public final class RawAccess {
    /** False under plain {@code java}, where Agrona would need an option that the launcher adds. */
    static final boolean ENABLED =
            Object.class.getModule().isExported("jdk.internal.misc", UnsafeApi.class.getModule());

    /** Longer copies are worth a call of the JVM's. */
    private static final int MAX_WORDWISE = 32;

    private static final boolean LITTLE_ENDIAN = ByteOrder.nativeOrder() == ByteOrder.LITTLE_ENDIAN;
    private static final Class<?> NATIVE = MemorySegment.NULL.getClass();
    private static final Class<?> ON_HEAP = MemorySegment.ofArray(new byte[0]).getClass().getSuperclass();
    private static final long BASE_FIELD = ENABLED ? UnsafeApi.objectFieldOffset(ON_HEAP, "base") : 0;
    private static final long OFFSET_FIELD = ENABLED ? UnsafeApi.objectFieldOffset(ON_HEAP, "offset") : 0;

    private static final MemorySegment.Scope GLOBAL = Arena.global().scope();
    private static final Class<?> AUTOMATIC_SCOPE = Arena.ofAuto().scope().getClass();
    private static final Class<?> CONFINED_SCOPE = Arena.ofConfined().scope().getClass();

    /** That of arrays too. */
    private static final Class<?> BUFFER_SCOPE = MemorySegment.ofBuffer(ByteBuffer.allocate(0)).scope().getClass();

    private RawAccess() {}

    public static boolean canRead(MemorySegment memory, long at, long bytes) {
        return ENABLED && staysOpen(memory) && (at | bytes) >= 0 && at <= memory.byteSize() - bytes;
    }

    public static boolean canWrite(MemorySegment memory, long at, long bytes) {
        return canRead(memory, at, bytes) && !memory.isReadOnly();
    }

    public static @Nullable Object base(MemorySegment memory) {
        return NATIVE.isInstance(memory) ? null : UnsafeApi.getReference(memory, BASE_FIELD);
    }

    public static long address(MemorySegment memory) {
        return NATIVE.isInstance(memory) ? memory.address() : UnsafeApi.getLong(memory, OFFSET_FIELD);
    }

    /** Reads 1 to 8 bytes, as {@link Bytes#getWord} does. */
    public static long getWord(@Nullable Object base, long address, int bytes) {
        return isWord(bytes) ? getWhole(base, address, bytes) : getNarrow(base, address, bytes);
    }

    public static void putWord(@Nullable Object base, long address, int bytes, long word) {
        if (isWord(bytes)) {
            putWhole(base, address, bytes, word);
        } else {
            putNarrow(base, address, bytes, word);
        }
    }

    /** Copies any number of bytes. The two ranges may overlap. */
    public static void copy(@Nullable Object fromBase, long from, @Nullable Object toBase, long to, long bytes) {
        if (bytes > MAX_WORDWISE) {
            UnsafeApi.copyMemory(fromBase, from, toBase, to, bytes);
            return;
        } else if (bytes < Long.BYTES) {
            copyOther(fromBase, from, toBase, to, (int) bytes);
            return;
        }
        // Four words, which overlap unless there are 32 bytes. That costs less than a branch on the length.
        long last = bytes - Long.BYTES;
        long second = Math.min(Long.BYTES, last);
        long third = last - second;
        long a = UnsafeApi.getLongUnaligned(fromBase, from);
        long b = UnsafeApi.getLongUnaligned(fromBase, from + second);
        long c = UnsafeApi.getLongUnaligned(fromBase, from + third);
        long d = UnsafeApi.getLongUnaligned(fromBase, from + last);
        UnsafeApi.putLongUnaligned(toBase, to, a);
        UnsafeApi.putLongUnaligned(toBase, to + second, b);
        UnsafeApi.putLongUnaligned(toBase, to + third, c);
        UnsafeApi.putLongUnaligned(toBase, to + last, d);
    }

    /** Whether {@link #getWhole} and {@link #putWhole} take this width. */
    static boolean isWord(int bytes) {
        return bytes == Long.BYTES || bytes == Integer.BYTES;
    }

    static long getWhole(@Nullable Object base, long address, int bytes) {
        return bytes == Long.BYTES
                ? UnsafeApi.getLongUnaligned(base, address)
                : Integer.toUnsignedLong(UnsafeApi.getIntUnaligned(base, address));
    }

    static void putWhole(@Nullable Object base, long address, int bytes, long word) {
        if (bytes == Long.BYTES) {
            UnsafeApi.putLongUnaligned(base, address, word);
        } else {
            UnsafeApi.putIntUnaligned(base, address, (int) word);
        }
    }

    /** Where the {@code width} bytes at an offset lie in a word of so many bytes. */
    public static int shift(int offset, int width, int bytes) {
        return Byte.SIZE * (LITTLE_ENDIAN ? offset : bytes - width - offset);
    }

    /** Whether all of the segment may be written by its address alone, even while the segment is unreachable. */
    static boolean isPermanent(MemorySegment memory) {
        return memory.isNative() && canWrite(memory, 0, memory.byteSize()) && memory.scope().equals(GLOBAL);
    }

    /** Whether any thread may write all of the segment by its address, for as long as the segment is reachable. */
    public static boolean lastsWhileReachable(MemorySegment memory) {
        return memory.isNative()
                && canWrite(memory, 0, memory.byteSize())
                && memory.scope().getClass() != CONFINED_SCOPE;
    }

    /** Whether only the garbage collector can free the memory. */
    static boolean isCollected(MemorySegment memory) {
        return memory.scope().getClass() == AUTOMATIC_SCOPE;
    }

    /** Whether this thread may touch the memory, and nobody else can close it. */
    @SuppressWarnings("ReferenceEquality")
    public static boolean staysOpen(MemorySegment memory) {
        MemorySegment.Scope scope = memory.scope();
        Class<?> kind = scope.getClass();
        return scope == GLOBAL
                || kind == AUTOMATIC_SCOPE
                || kind == BUFFER_SCOPE
                || (kind == CONFINED_SCOPE && memory.isAccessibleBy(Thread.currentThread()) && scope.isAlive());
    }

    /** Reads 1 to 7 bytes. An odd width is two pieces that overlap: the first bytes and the last. */
    static long getNarrow(@Nullable Object base, long address, int bytes) {
        if (bytes == Byte.BYTES) {
            return Byte.toUnsignedLong(UnsafeApi.getByte(base, address));
        }
        int width = Integer.highestOneBit(bytes);
        int last = bytes - width;
        return (getPiece(base, address, width) << shift(0, width, bytes))
                | (getPiece(base, address + last, width) << shift(last, width, bytes));
    }

    static void putNarrow(@Nullable Object base, long address, int bytes, long word) {
        if (bytes == Byte.BYTES) {
            UnsafeApi.putByte(base, address, (byte) word);
            return;
        }
        int width = Integer.highestOneBit(bytes);
        int last = bytes - width;
        putPiece(base, address, width, word >>> shift(0, width, bytes));
        if (last > 0) {
            putPiece(base, address + last, width, word >>> shift(last, width, bytes));
        }
    }

    private static long getPiece(@Nullable Object base, long address, int width) {
        return width == Short.BYTES
                ? Short.toUnsignedLong(UnsafeApi.getShortUnaligned(base, address))
                : getWhole(base, address, Integer.BYTES);
    }

    private static void putPiece(@Nullable Object base, long address, int width, long piece) {
        if (width == Short.BYTES) {
            UnsafeApi.putShortUnaligned(base, address, (short) piece);
        } else {
            putWhole(base, address, Integer.BYTES, piece);
        }
    }

    private static void copyOther(@Nullable Object fromBase, long from, @Nullable Object toBase, long to, int bytes) {
        if (bytes > 0) {
            putNarrow(toBase, to, bytes, getNarrow(fromBase, from, bytes));
        }
    }
}
