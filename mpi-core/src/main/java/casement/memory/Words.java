package casement.memory;

import casement.error.ErrorClass;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes the first 1 to 8 bytes of a user's container as one word, as {@link Bytes#getWord} defines it.
 * Going straight to the container spares small operations the garbage and the time of wrapping it in a segment.
 */
public final class Words {
    private static final ByteOrder NATIVE = ByteOrder.nativeOrder();
    private static final VarHandle LONG = MethodHandles.byteBufferViewVarHandle(long[].class, NATIVE);
    private static final VarHandle INT = MethodHandles.byteBufferViewVarHandle(int[].class, NATIVE);

    private Words() {}

    /** Throws {@code ERR_BUFFER} if it is no buffer, or too short */
    public static long read(@Nullable Object buffer, int bytes) {
        if (bytes == Long.BYTES && buffer instanceof ByteBuffer source && source.limit() >= Long.BYTES) {
            return (long) LONG.get(source, 0);
        }
        return bytes == Long.BYTES ? readLong(buffer) : readNarrow(buffer, bytes);
    }

    /** Throws {@code ERR_BUFFER} if it is no buffer, too short or read-only */
    public static void write(@Nullable Object buffer, int bytes, long word) {
        if (bytes == Long.BYTES && buffer instanceof ByteBuffer to && takes(to, Long.BYTES)) {
            LONG.set(to, 0, word);
        } else if (bytes == Long.BYTES) {
            writeLong(buffer, word);
        } else {
            writeNarrow(buffer, bytes, word);
        }
    }

    /** Throws what {@link #write} would, so that a call can refuse its result buffer before it changes anything. */
    public static void requireWritable(@Nullable Object buffer, int bytes) {
        if (bytes == Long.BYTES && buffer instanceof ByteBuffer to && takes(to, Long.BYTES)) {
            // Only an access tells whether the buffer's arena is still open.
            long unused = (long) LONG.get(to, 0);
        } else {
            writeItself(buffer, bytes);
        }
    }

    private static void writeItself(@Nullable Object buffer, int bytes) {
        write(buffer, bytes, read(buffer, bytes));
    }

    private static boolean takes(ByteBuffer buffer, int bytes) {
        return buffer.limit() >= bytes && !buffer.isReadOnly();
    }

    private static long readLong(@Nullable Object buffer) {
        if (buffer instanceof long[] array && array.length > 0) {
            return array[0];
        } else if (buffer instanceof double[] array && array.length > 0) {
            return Double.doubleToRawLongBits(array[0]);
        } else if (buffer instanceof LongBuffer source && source.limit() > 0 && source.order() == NATIVE) {
            return source.get(0);
        } else if (buffer instanceof DoubleBuffer source && source.limit() > 0 && source.order() == NATIVE) {
            return Double.doubleToRawLongBits(source.get(0));
        }
        return readAny(buffer, Long.BYTES);
    }

    private static long readNarrow(@Nullable Object buffer, int bytes) {
        if (bytes == Integer.BYTES) {
            if (buffer instanceof int[] array && array.length > 0) {
                return Integer.toUnsignedLong(array[0]);
            } else if (buffer instanceof IntBuffer source && source.limit() > 0 && source.order() == NATIVE) {
                return Integer.toUnsignedLong(source.get(0));
            } else if (buffer instanceof ByteBuffer source && source.limit() >= Integer.BYTES) {
                return Integer.toUnsignedLong((int) INT.get(source, 0));
            } else if (buffer instanceof FloatBuffer source && source.limit() > 0 && source.order() == NATIVE) {
                return Integer.toUnsignedLong(Float.floatToRawIntBits(source.get(0)));
            }
        }
        return readAny(buffer, bytes);
    }

    private static long readAny(@Nullable Object buffer, int bytes) {
        if (buffer instanceof boolean[] flags) {
            requireSize(flags.length, bytes);
            return Bytes.getWord(BooleanArrays.toBytes(flags, bytes), 0, bytes);
        }
        MemorySegment source = Buffers.segment(buffer);
        requireSize(source.byteSize(), bytes);
        return Bytes.getWord(source, 0, bytes);
    }

    private static void writeLong(@Nullable Object buffer, long word) {
        if (buffer instanceof long[] array && array.length > 0) {
            array[0] = word;
        } else if (buffer instanceof double[] array && array.length > 0) {
            array[0] = Double.longBitsToDouble(word);
        } else if (buffer instanceof LongBuffer to && to.limit() > 0 && to.order() == NATIVE && !to.isReadOnly()) {
            to.put(0, word);
        } else if (buffer instanceof DoubleBuffer to && to.limit() > 0 && to.order() == NATIVE && !to.isReadOnly()) {
            to.put(0, Double.longBitsToDouble(word));
        } else {
            writeAny(buffer, Long.BYTES, word);
        }
    }

    private static void writeNarrow(@Nullable Object buffer, int bytes, long word) {
        if (bytes != Integer.BYTES) {
            writeAny(buffer, bytes, word);
        } else if (buffer instanceof int[] array && array.length > 0) {
            array[0] = (int) word;
        } else if (buffer instanceof IntBuffer to && to.limit() > 0 && to.order() == NATIVE && !to.isReadOnly()) {
            to.put(0, (int) word);
        } else if (buffer instanceof ByteBuffer to && takes(to, Integer.BYTES)) {
            INT.set(to, 0, (int) word);
        } else {
            writeAny(buffer, bytes, word);
        }
    }

    private static void writeAny(@Nullable Object buffer, int bytes, long word) {
        if (buffer instanceof boolean[] flags) {
            requireSize(flags.length, bytes);
            MemorySegment staged = MemorySegment.ofArray(new byte[bytes]);
            Bytes.putWord(staged, 0, bytes, word);
            BooleanArrays.fromBytes(staged, flags);
            return;
        }
        MemorySegment target = Buffers.segment(buffer);
        requireSize(target.byteSize(), bytes);
        if (target.isReadOnly()) {
            throw ErrorClass.BUFFER.error("the buffer is read-only, but the call writes %d bytes to it", bytes);
        }
        Bytes.putWord(target, 0, bytes, word);
    }

    private static void requireSize(long size, int bytes) {
        if (size < bytes) {
            throw ErrorClass.BUFFER.error("the buffer holds %d bytes, but the call needs %d", size, bytes);
        }
    }
}
