package casement.tests.conformance;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.function.Consumer;
import mpi.MPI;

/** The kinds of memory that a program can put under a window. Peers can map only the first two. */
public enum Memory {
    LIBRARY,
    LIBRARY_BUFFER,
    DIRECT_BUFFER,
    ARRAY,
    ARENA,
    MAPPED_FILE;

    /** Zeroed memory. What must be done to release it goes to {@code cleanUp}. */
    public MemorySegment allocate(long bytes, Consumer<Runnable> cleanUp) {
        return switch (this) {
            case LIBRARY -> {
                MemorySegment memory = MPI.allocMem(bytes);
                cleanUp.accept(() -> MPI.freeMem(memory));
                yield memory;
            }
            case LIBRARY_BUFFER -> MemorySegment.ofBuffer(MPI.newByteBuffer(Math.toIntExact(bytes)));
            case DIRECT_BUFFER -> MemorySegment.ofBuffer(ByteBuffer.allocateDirect(Math.toIntExact(bytes)));
            case ARRAY -> MemorySegment.ofArray(new byte[Math.toIntExact(bytes)]);
            case ARENA -> arena(cleanUp).allocate(bytes);
            case MAPPED_FILE -> map(bytes, arena(cleanUp));
        };
    }

    private static Arena arena(Consumer<Runnable> cleanUp) {
        @SuppressWarnings("MustBeClosedChecker") // the clean-up closes it
        Arena arena = Arena.ofShared();
        cleanUp.accept(arena::close);
        return arena;
    }

    private static MemorySegment map(long bytes, Arena arena) {
        try (FileChannel file = FileChannel.open(Files.createTempFile("window", null), READ, WRITE, DELETE_ON_CLOSE)) {
            return file.map(FileChannel.MapMode.READ_WRITE, 0, bytes, arena);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
