package casement.tests.p2p;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import mpi.MPI;

/** The kinds of buffer that take different paths. */
enum Container {
    ARRAY,
    HEAP_SLICE,
    DIRECT,
    LIBRARY,
    CONFINED;

    /** What a call is given, and the same memory for the test to look at. */
    record Filled(Object buffer, MemorySegment memory) {}

    /** A buffer with these contents. A {@code ByteBuffer} has its position at its end, which calls must ignore. */
    Filled of(byte[] contents, Arena confined) {
        int length = contents.length;
        Object buffer =
                switch (this) {
                    case ARRAY -> new long[Math.ceilDiv(length, Long.BYTES)];
                    case HEAP_SLICE -> MPI.slice(new byte[length + 3], 3);
                    case DIRECT -> ByteBuffer.allocateDirect(length);
                    case LIBRARY -> MPI.slice(MPI.newByteBuffer(length + 5), 5);
                    case CONFINED -> confined.allocate(length);
                };
        MemorySegment memory =
                switch (buffer) {
                    case long[] array -> MemorySegment.ofArray(array);
                    case ByteBuffer bytes -> MemorySegment.ofBuffer(bytes);
                    default -> (MemorySegment) buffer;
                };
        if (buffer instanceof ByteBuffer bytes) {
            bytes.position(length);
        }
        return new Filled(buffer, memory.copyFrom(MemorySegment.ofArray(contents)));
    }
}
