package casement.memory;

import static org.agrona.BitUtil.CACHE_LINE_LENGTH;

import casement.error.ErrorClass;
import casement.os.Headroom;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.concurrent.ConcurrentNavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import org.jspecify.annotations.Nullable;

/** Memory that no other process can map, straight from the JDK. It needs no JVM option and no restricted method. */
final class PrivateMemory implements SharedMemory {
    private static final long PAGE = 4096;

    private final ConcurrentNavigableMap<Long, Block> blocksByAddress = new ConcurrentSkipListMap<>();
    private final MemoryBudget budget = new MemoryBudget(Headroom.ofThisProcess());

    @Override
    public synchronized Block allocate(long bytes) {
        budget.admit(bytes, bytes);
        @SuppressWarnings("MustBeClosedChecker") // the block closes it
        Arena arena = Arena.ofShared();
        MemorySegment memory;
        try {
            // An empty block still needs an address of its own.
            memory = arena.allocate(Math.max(bytes, 1), bytes < PAGE ? CACHE_LINE_LENGTH : PAGE);
        } catch (OutOfMemoryError | IllegalArgumentException refused) {
            throw ErrorClass.NO_MEM.error("cannot allocate %d bytes: the system refused them", bytes);
        }
        Block block = new PrivateBlock(arena, memory.asSlice(0, bytes));
        blocksByAddress.put(memory.address(), block);
        return block;
    }

    @Override
    public ByteBuffer newBuffer(int bytes) {
        try {
            return ByteBuffer.allocateDirect(bytes);
        } catch (OutOfMemoryError refused) {
            throw ErrorClass.NO_MEM.error("%s; raise -XX:MaxDirectMemorySize", refused.getMessage());
        }
    }

    @Override
    public @Nullable Block blockAt(long address) {
        Map.Entry<Long, Block> below = blocksByAddress.floorEntry(address);
        if (below == null) {
            return null;
        }
        Block block = below.getValue();
        return address - below.getKey() < Math.max(block.size(), 1) ? block : null;
    }

    @Override
    public MemorySegment heap() {
        return MemorySegment.NULL;
    }

    @Override
    public @Nullable MemorySegment heapOf(int worldRank) {
        return null;
    }

    /** Changing a segment's lifetime is restricted, so the user's view is the library's, and ends with the last pin. */
    private final class PrivateBlock extends Block {
        private final Arena arena;

        PrivateBlock(Arena arena, MemorySegment memory) {
            super(-1, memory);
            this.arena = arena;
        }

        @Override
        protected void release() {
            // Held so that an allocation cannot reuse the address before its entry has gone.
            synchronized (PrivateMemory.this) {
                close(arena);
                blocksByAddress.remove(memory().address());
            }
        }

        @Override
        protected MemorySegment confine(MemorySegment libraryMemory, Arena lifetime) {
            return libraryMemory;
        }
    }
}
