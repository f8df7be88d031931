package casement.memory;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Where the library's memory comes from: a heap of this process that the other ranks on the node map. Any thread may
 * call any method. The rest of the library goes through {@link LibraryMemory}.
 */
public interface SharedMemory {
    /** The service that a module registers with {@link java.util.ServiceLoader}. */
    interface Provider {
        /** Creates this process's heap, or returns null if the process is to use private memory. Called once. */
        @Nullable SharedMemory open();
    }

    /** Allocates a zeroed block of a size that is not negative, or throws {@code ERR_NO_MEM}. */
    Block allocate(long bytes);

    /** Allocates a zeroed direct buffer that the garbage collector reclaims, or throws {@code ERR_NO_MEM}. */
    ByteBuffer newBuffer(int bytes);

    /** The block that holds a native address, if any does. It may be one that has just been freed. */
    @Nullable Block blockAt(long address);

    /** This process's whole heap. It is never closed, and is empty if the memory is private. */
    MemorySegment heap();

    /** The whole heap of a rank, or null if this process does not share memory with it. It is never closed. */
    @Nullable MemorySegment heapOf(int worldRank);
}
