package casement.memory;

import casement.error.ErrorClass;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Objects;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/**
 * The memory that the library hands out: a heap that on-node ranks map if a module provides one, else private memory.
 * It works before {@code Init} and after {@code Finalize}, from any thread, with or without the engine's lock.
 *
 * <p>With private memory the heap is empty, every offset is -1, and the process {@link #shares} with no rank, not even
 * itself.
 */
public final class LibraryMemory {
    /** The fewest bytes of a blocking call that are worth a pin. A peer must not be lent fewer without one. */
    public static final int SMALLEST_LOAN = 1024;

    private static volatile @Nullable SharedMemory source;

    private LibraryMemory() {}

    /** The provider's heap or the private memory, made on first use. A failure to make it is thrown on every use. */
    public static SharedMemory source() {
        SharedMemory opened = source;
        return opened != null ? opened : open();
    }

    /**
     * Allocates a zeroed block, aligned to 64 bytes and, above 16 KiB, to a page. A negative size is {@code ERR_SIZE};
     * memory that cannot be had is {@code ERR_NO_MEM}.
     */
    public static Block allocate(long bytes) {
        return source().allocate(checkedSize(bytes));
    }

    /** As {@link #allocate}, for a user who will give the segment to {@link #freeMem}. */
    public static MemorySegment allocMem(long bytes) {
        return allocate(bytes).giveToUser();
    }

    /** Frees what {@link #allocMem} returned. Anything else, or memory that is freed or pinned, is {@code ERR_BASE}. */
    public static void freeMem(MemorySegment memory) {
        if (!memory.scope().isAlive()) {
            throw ErrorClass.BASE.error("the memory is already freed: bytes=%d", memory.byteSize());
        }
        Block block = blockOf(memory);
        if (block == null || !block.isGivenAs(memory)) {
            throw ErrorClass.BASE.error(
                    "the memory is not a segment that MPI.allocMem returned: bytes=%d", memory.byteSize());
        }
        if (!block.freeByUser()) {
            throw ErrorClass.BASE.error(
                    "a window or a pending operation still uses the memory: bytes=%d; free the window, detach the"
                            + " region or complete the operation first",
                    block.size());
        }
    }

    /** Allocates a zeroed, direct buffer in native order, which the garbage collector reclaims. */
    public static ByteBuffer newBuffer(int bytes) {
        checkedSize(bytes);
        return source().newBuffer(bytes).order(ByteOrder.nativeOrder());
    }

    /** Where a segment starts in this process's heap, or -1 if it lies elsewhere. Pin it before a peer uses this. */
    public static long offsetOf(MemorySegment memory) {
        MemorySegment heap = heap();
        long offset = memory.address() - heap.address();
        return memory.isNative() && offset >= 0 && offset < heap.byteSize() ? offset : -1;
    }

    /**
     * Keeps the block under a segment from being reused until {@link Block#unpin}, whoever frees or drops it.
     *
     * @return the block, or null if the segment is empty or is not library memory
     * @throws casement.error.MpiError {@code ERR_BUFFER} if the memory is freed
     */
    public static @Nullable Block pin(MemorySegment memory) {
        Block block = memory.byteSize() == 0 ? null : blockOf(memory);
        boolean pinned;
        try {
            pinned = block != null && block.tryPin();
        } finally {
            Reference.reachabilityFence(memory);
        }
        // Asked last: a segment that is still alive proves that the pinned block is its own, not a later one.
        if (memory.scope().isAlive() && (pinned || block == null)) {
            return block;
        }
        if (block != null && pinned) {
            block.unpin();
        }
        throw ErrorClass.BUFFER.error("the memory is freed: bytes=%d", memory.byteSize());
    }

    /** As {@link #pin}, for a caller that keeps the segment reachable. That alone keeps what the collector frees. */
    public static @Nullable Block pinHeld(MemorySegment memory) {
        return RawAccess.isCollected(memory) ? null : pin(memory);
    }

    /**
     * Whether a blocking call that moves so many bytes must {@link #pin} its memory, against a free by another thread.
     * Fewer bytes are touched only through the user's segment, which then throws.
     */
    public static boolean needsPinWhileBlocked(MemorySegment memory, long bytes) {
        return bytes >= SMALLEST_LOAN && !RawAccess.staysOpen(memory);
    }

    /** Keeps the block at a heap offset from ever being reused, since a peer may read it at any later time. */
    public static void forfeit(long heapOffset) {
        Objects.requireNonNull(source().blockAt(heap().address() + heapOffset)).forfeit();
    }

    /** As {@link #pin}, for the container of a word that arrives later. The caller keeps it reachable meanwhile. */
    public static @Nullable Block pinResult(@Nullable Object container) {
        // A buffer whose address is vouched for cannot be freed, and is spared the garbage of a segment.
        boolean mayBeFreed =
                container instanceof MemorySegment
                        || (container instanceof Buffer buffer
                                && Containers.address(buffer, 0, false) == Containers.NO_ADDRESS
                                && buffer.isDirect());
        return mayBeFreed ? pin(Buffers.segment(container)) : null;
    }

    /** This process's whole heap, as one segment that is never closed. Only allocated blocks may be touched. */
    public static MemorySegment heap() {
        return source().heap();
    }

    /** Whether this process and a rank have mapped each other's heaps. Both get the same answer, after {@code Init}. */
    public static boolean shares(int worldRank) {
        return source().heapOf(worldRank) != null;
    }

    /** The whole heap of a rank that this process {@link #shares} with. It stays mapped after that rank has exited. */
    public static MemorySegment peerHeap(int worldRank) {
        MemorySegment heap = source().heapOf(worldRank);
        if (heap == null) {
            throw ErrorClass.INTERN.error("this rank shares no memory with rank %d", worldRank);
        }
        return heap;
    }

    private static @Nullable Block blockOf(MemorySegment memory) {
        return memory.isNative() ? source().blockAt(memory.address()) : null;
    }

    private static long checkedSize(long bytes) {
        if (bytes < 0) {
            throw ErrorClass.SIZE.error("the size is negative: bytes=%d", bytes);
        }
        return bytes;
    }

    private static synchronized SharedMemory open() {
        SharedMemory opened = source;
        if (opened == null) {
            opened = provided();
            source = opened;
        }
        return opened;
    }

    private static SharedMemory provided() {
        for (SharedMemory.Provider provider :
                ServiceLoader.load(SharedMemory.Provider.class, LibraryMemory.class.getClassLoader())) {
            SharedMemory shared = provider.open();
            if (shared != null) {
                return shared;
            }
        }
        return new PrivateMemory();
    }
}
