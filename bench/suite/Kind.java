package suite;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Locale;
import mpi.MPI;

/** What a program can pass as a buffer. */
enum Kind {
    LIBRARY,
    DIRECT,
    HEAP_BUFFER,
    BYTE_ARRAY,
    DOUBLE_ARRAY,
    CONFINED_SEGMENT,
    SHARED_SEGMENT;

    /** The arenas of one case's segments. */
    static final class Arenas implements AutoCloseable {
        private final Arena confined = Arena.ofConfined();
        private final Arena shared = Arena.ofShared();

        @Override
        public void close() {
            confined.close();
            shared.close();
        }
    }

    /** Zeros, in pages that have been written. */
    Object allocate(int bytes, Arenas arenas) {
        return switch (this) {
            case LIBRARY -> library(bytes);
            case DIRECT -> ByteBuffer.allocateDirect(bytes).order(ByteOrder.nativeOrder());
            case HEAP_BUFFER -> ByteBuffer.allocate(bytes).order(ByteOrder.nativeOrder());
            case BYTE_ARRAY -> new byte[bytes];
            case DOUBLE_ARRAY -> new double[Math.ceilDiv(bytes, Double.BYTES)];
            case CONFINED_SEGMENT -> arenas.confined.allocate(bytes, Long.BYTES);
            case SHARED_SEGMENT -> arenas.shared.allocate(bytes, Long.BYTES);
        };
    }

    static ByteBuffer library(int bytes) {
        ByteBuffer buffer = MPI.newByteBuffer(bytes);
        MemorySegment.ofBuffer(buffer).fill((byte) 0);
        return buffer;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
