package casement.memory;

import java.lang.foreign.MemorySegment;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Finds the base and address of a user's container for {@link RawAccess}, which spares a small operation the time and
 * the garbage of making a segment for it. It knows the common kinds. The rest, and whatever must be refused, is left to
 * {@link Buffers#segment}.
 */
public final class Containers {
    /** What {@link #address} returns for a container that it does not vouch for. */
    public static final long NO_ADDRESS = 0;

    /** Testing for a class is quicker than for an interface. */
    private static final Class<?> SEGMENT = MemorySegment.NULL.getClass().getSuperclass();

    // These are the writable buffers over an array of their own type. Only those of bytes can have the other order.
    private static final Class<?> BYTE_BUFFER = ByteBuffer.allocate(0).getClass();
    private static final Class<?> DOUBLE_BUFFER = DoubleBuffer.allocate(0).getClass();
    private static final Class<?> LONG_BUFFER = LongBuffer.allocate(0).getClass();
    private static final Class<?> INT_BUFFER = IntBuffer.allocate(0).getClass();
    private static final Class<?> FLOAT_BUFFER = FloatBuffer.allocate(0).getClass();

    // The address of an array's first element depends on the elements' size alone.
    private static final long FIRST_BYTE = firstElement(MemorySegment.ofArray(new byte[0]));
    private static final long FIRST_SHORT = firstElement(MemorySegment.ofArray(new short[0]));
    private static final long FIRST_INT = firstElement(MemorySegment.ofArray(new int[0]));
    private static final long FIRST_LONG = firstElement(MemorySegment.ofArray(new long[0]));

    private Containers() {}

    /**
     * The address of a container that has at least so many bytes, all of which this thread may read and write; or else
     * {@link #NO_ADDRESS}. For {@code arithmetic} it must be in native byte order too.
     */
    public static long address(@Nullable Object container, long bytes, boolean arithmetic) {
        if (!RawAccess.ENABLED || container == null) {
            return NO_ADDRESS;
        } else if (container instanceof Buffer buffer) {
            int elementSize = heapElementSize(buffer);
            return elementSize == 0
                    ? DirectBuffers.addressOf(buffer, bytes, arithmetic)
                    : heapBufferAddress(buffer, elementSize, bytes, arithmetic);
        } else if (SEGMENT.isInstance(container)) {
            MemorySegment memory = (MemorySegment) container;
            return RawAccess.canWrite(memory, 0, bytes) ? RawAccess.address(memory) : NO_ADDRESS;
        }
        return arrayAddress(container, bytes);
    }

    /** The base that goes with a container's {@link #address}. */
    public static @Nullable Object base(@Nullable Object container) {
        if (container instanceof Buffer buffer) {
            return heapElementSize(buffer) == 0 ? null : buffer.array();
        }
        return container != null && SEGMENT.isInstance(container)
                ? RawAccess.base((MemorySegment) container)
                : container;
    }

    /** Returns 0 for a buffer that is not one of the five kinds. */
    private static int heapElementSize(Buffer buffer) {
        Class<?> kind = buffer.getClass();
        if (kind == DOUBLE_BUFFER || kind == LONG_BUFFER) {
            return Long.BYTES;
        }
        return kind == INT_BUFFER || kind == FLOAT_BUFFER ? Integer.BYTES : kind == BYTE_BUFFER ? Byte.BYTES : 0;
    }

    private static long heapBufferAddress(Buffer buffer, int elementSize, long bytes, boolean arithmetic) {
        boolean ordered = !arithmetic || elementSize > 1 || Buffers.isNativeOrder(buffer);
        return ordered ? DirectBuffers.addressField(buffer, elementSize, bytes) : NO_ADDRESS;
    }

    private static long arrayAddress(Object container, long bytes) {
        if (container instanceof double[] array) {
            return ifFits(FIRST_LONG, array.length, Long.BYTES, bytes);
        } else if (container instanceof long[] array) {
            return ifFits(FIRST_LONG, array.length, Long.BYTES, bytes);
        } else if (container instanceof int[] array) {
            return ifFits(FIRST_INT, array.length, Integer.BYTES, bytes);
        } else if (container instanceof byte[] array) {
            return ifFits(FIRST_BYTE, array.length, Byte.BYTES, bytes);
        } else if (container instanceof float[] array) {
            return ifFits(FIRST_INT, array.length, Integer.BYTES, bytes);
        } else if (container instanceof short[] array) {
            return ifFits(FIRST_SHORT, array.length, Short.BYTES, bytes);
        }
        return container instanceof char[] array ? ifFits(FIRST_SHORT, array.length, Short.BYTES, bytes) : NO_ADDRESS;
    }

    private static long ifFits(long address, long length, int elementSize, long bytes) {
        return length * elementSize >= bytes ? address : NO_ADDRESS;
    }

    private static long firstElement(MemorySegment array) {
        return RawAccess.ENABLED ? RawAccess.address(array) : NO_ADDRESS;
    }
}
