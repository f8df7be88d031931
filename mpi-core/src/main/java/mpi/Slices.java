package mpi;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Views of a buffer from some element to its capacity, sharing its storage. */
final class Slices {
    private Slices() {}

    /**
     * Does the work of {@code MPI.slice}, with Open MPI's side effect, on which programs may rely: the source's limit
     * becomes its capacity, and its position the offset. A slice of bytes is in native order.
     */
    static <B extends Buffer> B slice(B source, int offset) {
        if (offset < 0 || offset > source.capacity()) {
            throw new IllegalArgumentException(
                    "offset " + offset + " is outside a buffer of " + source.capacity() + " elements");
        }
        source.limit(source.capacity()).position(offset);
        B slice = from(source, offset);
        if (slice instanceof ByteBuffer bytes) {
            bytes.order(ByteOrder.nativeOrder());
        }
        return slice;
    }

    /** Returns a view in the source's own byte order, and leaves the source as it is. */
    @SuppressWarnings("unchecked") // Every kind of buffer returns its own kind from duplicate and slice.
    static <B extends Buffer> B from(B source, int offset) {
        Buffer slice = source.duplicate().clear().position(offset).slice();
        if (slice instanceof ByteBuffer bytes && source instanceof ByteBuffer original) {
            bytes.order(original.order());
        }
        return (B) slice;
    }
}
