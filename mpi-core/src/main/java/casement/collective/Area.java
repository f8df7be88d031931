package casement.collective;

import casement.memory.Block;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** The memory behind one of a schedule's areas: the user's own, or a block borrowed from the pool. */
final class Area {
    /** A block up to this size stays for the next call, which spares small calls the pool's lock. */
    private static final long KEPT_BYTES = 4096;

    private final ScratchPool pool;
    private MemorySegment memory = MemorySegment.NULL;
    private @Nullable Block block;

    Area(ScratchPool pool) {
        this.pool = pool;
    }

    MemorySegment memory() {
        return memory;
    }

    void use(MemorySegment usersMemory) {
        memory = usersMemory;
    }

    /** Becomes library memory of at least this size. Its contents are kept if it was that already. */
    MemorySegment borrow(long bytes) {
        Block held = block;
        if (held == null || held.size() < bytes) {
            release();
            held = pool.take(bytes);
            block = held;
        }
        memory = held.memory();
        return memory;
    }

    /** Lets go of the user's memory and of a large block. */
    void clear() {
        memory = MemorySegment.NULL;
        if (block != null && block.size() > KEPT_BYTES) {
            release();
        }
    }

    /** Lets go of the block without letting anybody else have it. */
    void forfeit() {
        block = null;
    }

    /** Lets go of everything. */
    void release() {
        memory = MemorySegment.NULL;
        if (block != null) {
            pool.give(block);
            block = null;
        }
    }
}
