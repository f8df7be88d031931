package casement.collective;

import casement.memory.Block;
import casement.memory.LibraryMemory;
import java.util.ArrayList;
import java.util.List;

/** Keeps the working memory of finished calls for the next ones, since fresh pages cost more than filling them. */
final class ScratchPool {
    private static final long SMALLEST_BYTES = 1024;
    private static final long MOST_BYTES = 64 << 20;
    private static final int MOST_BLOCKS = 8;

    /** Oldest first. */
    private final List<Block> idle = new ArrayList<>();

    private long idleBytes;

    /** A block of at least this size, with any contents. */
    synchronized Block take(long bytes) {
        long size = bytes > MOST_BYTES ? bytes : Long.highestOneBit(2 * Math.max(bytes, SMALLEST_BYTES) - 1);
        for (int i = idle.size() - 1; i >= 0; i--) {
            if (idle.get(i).size() == size) {
                idleBytes -= size;
                return idle.remove(i);
            }
        }
        return LibraryMemory.allocate(size);
    }

    synchronized void give(Block block) {
        if (block.size() > MOST_BYTES) {
            block.free();
            return;
        }
        idle.add(block);
        idleBytes += block.size();
        while (idle.size() > MOST_BLOCKS || idleBytes > MOST_BYTES) {
            dropOldest();
        }
    }

    synchronized void close() {
        while (!idle.isEmpty()) {
            dropOldest();
        }
    }

    private void dropOldest() {
        Block oldest = idle.removeFirst();
        idleBytes -= oldest.size();
        oldest.free();
    }
}
