package casement.memory;

import java.lang.foreign.MemorySegment;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.agrona.UnsafeApi;
import org.jspecify.annotations.Nullable;

/**
 * Finds the address of a direct buffer for {@link Words} and {@link Containers}, where {@link RawAccess} would allow
 * that of a segment. A buffer's exact class tells its element size and that it is direct and writable, with no virtual
 * call.
 */
final class DirectBuffers {
    private static final ByteBuffer SAMPLE = ByteBuffer.allocateDirect(0).order(ByteOrder.nativeOrder());
    private static final Class<?> BYTES = SAMPLE.getClass();

    // Views in the other byte order have other classes.
    private static final Class<?> DOUBLES = SAMPLE.asDoubleBuffer().getClass();
    private static final Class<?> LONGS = SAMPLE.asLongBuffer().getClass();
    private static final Class<?> INTS = SAMPLE.asIntBuffer().getClass();
    private static final Class<?> FLOATS = SAMPLE.asFloatBuffer().getClass();

    private static final long ADDRESS_FIELD = UnsafeApi.objectFieldOffset(Buffer.class, "address");

    /** The segment that a buffer was made from, whose arena it shares; null if the buffer owns its memory. */
    private static final long SEGMENT_FIELD = UnsafeApi.objectFieldOffset(Buffer.class, "segment");

    private DirectBuffers() {}

    /** Does what {@link Containers#address} does, but only for direct buffers. */
    static long addressOf(Object container, long bytes, boolean arithmetic) {
        Class<?> kind = container.getClass();
        if (kind == BYTES) {
            ByteBuffer buffer = (ByteBuffer) container;
            return buffer.order() == ByteOrder.nativeOrder() || !arithmetic ? ifOpen(buffer, Byte.BYTES, bytes) : 0;
        } else if (kind == DOUBLES || kind == LONGS) {
            return ifOpen((Buffer) container, Long.BYTES, bytes);
        }
        return kind == INTS || kind == FLOATS ? ifOpen((Buffer) container, Integer.BYTES, bytes) : 0;
    }

    /** The segment that a writable direct buffer was made from, if the two have just the same bytes; or else null. */
    static @Nullable MemorySegment wholeSegment(Object container) {
        Class<?> kind = container.getClass();
        long elementSize =
                kind == BYTES
                        ? Byte.BYTES
                        : kind == DOUBLES || kind == LONGS
                                ? Long.BYTES
                                : kind == INTS || kind == FLOATS ? Integer.BYTES : 0;
        if (elementSize == 0) {
            return null;
        }
        // A view never reaches outside its segment, so one of the same size starts where that does.
        MemorySegment source = (MemorySegment) UnsafeApi.getReference(container, SEGMENT_FIELD);
        return source != null && source.byteSize() == ((Buffer) container).capacity() * elementSize ? source : null;
    }

    /** The address of a buffer of at least this size, or else 0. That of a heap buffer has its array as the base. */
    static long addressField(Buffer buffer, long elementSize, long bytes) {
        return buffer.capacity() * elementSize >= bytes ? UnsafeApi.getLong(buffer, ADDRESS_FIELD) : 0;
    }

    private static long ifOpen(Buffer buffer, long elementSize, long bytes) {
        @Nullable Object source = UnsafeApi.getReference(buffer, SEGMENT_FIELD);
        return source == null || RawAccess.staysOpen((MemorySegment) source)
                ? addressField(buffer, elementSize, bytes)
                : 0;
    }
}
