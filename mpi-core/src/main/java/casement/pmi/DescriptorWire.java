package casement.pmi;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import casement.os.Libc;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;

/** A wire over a socket's descriptor, such as an inherited one, which Java's own classes cannot adopt. */
final class DescriptorWire extends Wire {
    private final int descriptor;

    DescriptorWire(int descriptor) {
        this.descriptor = descriptor;
    }

    @Override
    protected boolean read(ByteBuffer into) throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment buffer = arena.allocate(into.remaining());
            int count = Libc.read(descriptor, buffer);
            into.put(buffer.asSlice(0, count).asByteBuffer());
            return count > 0;
        }
    }

    @Override
    protected void write(byte[] bytes) throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment rest = arena.allocateFrom(JAVA_BYTE, bytes);
            while (rest.byteSize() > 0) {
                rest = rest.asSlice(Libc.write(descriptor, rest));
            }
        }
    }

    /** Keeps the descriptor's number taken, or a thread that is about to read might read somebody else's file. */
    @Override
    public void close() {
        Libc.shutdown(descriptor);
    }
}
