package casement.shm.heap;

import casement.memory.Block;
import casement.memory.MemoryBudget;
import casement.memory.SharedMemory;
import casement.shm.segment.Segment;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * This process's heap, and its mappings of its neighbours' heaps. Neither is ever unmapped: users' buffers outlive
 * {@code Finalize}, and a mapping keeps a heap readable after its owner has exited.
 */
public final class SharedHeap implements SharedMemory {
    private final Segment segment;
    private final MemorySegment memory;
    private final BlockAllocator allocator;
    private final CollectedBuffers buffers;
    private volatile @Nullable MemorySegment[] heapsByRank = new MemorySegment[0];

    /** Makes a heap of a new segment, whose size is a multiple of 16 KiB. */
    SharedHeap(Segment segment, MemoryBudget budget) {
        this.segment = segment;
        memory = segment.memory();
        allocator = new BlockAllocator(segment, budget);
        buffers = new CollectedBuffers(allocator);
    }

    /** The segment that peers attach. */
    public Segment segment() {
        return segment;
    }

    /** Records, by world rank, the heaps that this process shares, its own included. */
    public void share(@Nullable MemorySegment[] heaps) {
        heapsByRank = heaps.clone();
    }

    /**
     * Keeps room for one block for each rank of the node, so that it can be had even after the program has taken all
     * other memory. The function takes a block's pages, once for each index. The blocks are never freed.
     */
    public IntFunction<MemorySegment> setAside(long bytes, int ranks) {
        return allocator.setAside(bytes, ranks);
    }

    @Override
    public Block allocate(long bytes) {
        return buffers.allocateOrReclaim(bytes);
    }

    @Override
    public ByteBuffer newBuffer(int bytes) {
        return buffers.newBuffer(bytes);
    }

    @Override
    public @Nullable Block blockAt(long address) {
        return allocator.blockAt(address);
    }

    @Override
    public MemorySegment heap() {
        return memory;
    }

    @Override
    public @Nullable MemorySegment heapOf(int worldRank) {
        @Nullable MemorySegment[] heaps = heapsByRank;
        return worldRank >= 0 && worldRank < heaps.length ? heaps[worldRank] : null;
    }
}
