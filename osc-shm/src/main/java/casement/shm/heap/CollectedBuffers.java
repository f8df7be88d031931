package casement.shm.heap;

import casement.error.ErrorClass;
import casement.error.MpiError;
import casement.memory.Block;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.agrona.BitUtil;

/**
 * Buffers whose blocks are freed once the garbage collector finds them, and all their views, unreachable. Thread-safe.
 *
 * <p>The collector cannot see how much memory a small {@code ByteBuffer} object holds, so this class prompts it when
 * buffers have piled up, and when memory runs out.
 */
final class CollectedBuffers {
    /** The most that {@code MemorySegment.asByteBuffer} accepts. */
    private static final int MAX_BUFFER_BYTES = Integer.MAX_VALUE - 8;

    /** Buffers up to this size are slices of a shared chunk, which lives as long as any of them. */
    private static final int MAX_TINY_BYTES = 256;

    private static final int TINY_ALIGNMENT = 16;
    private static final int CHUNK_BYTES = 4096;
    private static final long MIN_GROWTH_PER_COLLECTION = 128L << 20;
    private static final long CLEANER_PAUSE_NANOS = 10_000_000;
    private static final int CLEANER_QUIET_PAUSES = 5;

    private final BlockAllocator allocator;
    private final AtomicLong heldBytes = new AtomicLong();

    /** The least that has been held since the last prompt, which bounds what was live then. */
    private long lowWater;

    private ByteBuffer chunk = ByteBuffer.allocate(0);
    private int chunkUsed;

    CollectedBuffers(BlockAllocator allocator) {
        this.allocator = allocator;
    }

    synchronized ByteBuffer newBuffer(int bytes) {
        if (bytes > MAX_TINY_BYTES) {
            return newCollectedBlock(bytes);
        }
        int taken = BitUtil.align(Math.max(bytes, 1), TINY_ALIGNMENT);
        if (taken > chunk.capacity() - chunkUsed) {
            chunk = newCollectedBlock(CHUNK_BYTES);
            chunkUsed = 0;
        }
        ByteBuffer buffer = chunk.slice(chunkUsed, bytes);
        chunkUsed += taken;
        return buffer;
    }

    /** Allocates any block, after reclaiming dropped buffers if there is no room without that. */
    Block allocateOrReclaim(long bytes) {
        try {
            return allocator.allocate(bytes);
        } catch (MpiError shortage) {
            if (heldBytes.get() == 0) {
                throw shortage;
            }
            collectAndAwaitCleaner();
            return allocator.allocate(bytes);
        }
    }

    @SuppressWarnings("restricted")
    private ByteBuffer newCollectedBlock(int bytes) {
        if (bytes > MAX_BUFFER_BYTES) {
            throw ErrorClass.SIZE.error(
                    "a buffer holds at most %d bytes: bytes=%d; use MPI.allocMem", MAX_BUFFER_BYTES, bytes);
        }
        collectIfPiledUp();
        Block block = allocateOrReclaim(bytes);
        heldBytes.addAndGet(BlockAllocator.slotBytes(bytes));
        return block.memory().reinterpret(Arena.ofAuto(), new Reclaim(block)).asByteBuffer();
    }

    /** A collection costs in proportion to the Java heap, so a larger one is collected less often. */
    private void collectIfPiledUp() {
        long held = heldBytes.get();
        lowWater = Math.min(lowWater, held);
        long growth = held - lowWater;
        if (growth > MIN_GROWTH_PER_COLLECTION && growth > lowWater && growth > javaHeapInUse()) {
            lowWater = held;
            System.gc();
        }
    }

    private static long javaHeapInUse() {
        return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    }

    /** The JDK does not say when its cleaner has caught up, so this waits until nothing more comes back. */
    private void collectAndAwaitCleaner() {
        System.gc();
        for (int quiet = 0; quiet < CLEANER_QUIET_PAUSES; ) {
            long before = heldBytes.get();
            LockSupport.parkNanos(CLEANER_PAUSE_NANOS);
            quiet = heldBytes.get() < before ? 0 : quiet + 1;
        }
    }

    /** Runs on the JDK's cleaner thread. */
    private final class Reclaim implements Consumer<MemorySegment> {
        private final Block block;

        Reclaim(Block block) {
            this.block = block;
        }

        @Override
        public void accept(MemorySegment unreachable) {
            block.free();
            heldBytes.addAndGet(-BlockAllocator.slotBytes(block.size()));
        }
    }
}
