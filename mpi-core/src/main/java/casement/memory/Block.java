package casement.memory;

import casement.error.ErrorClass;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * One allocation of library memory. Any thread may call any method.
 *
 * <p>Peers reach a block through their own mappings, where no arena protects it. So whatever may still touch a block
 * holds a pin on it, and its memory is reused only once it is both freed and unpinned.
 */
public abstract class Block {
    private static final int FREED = Integer.MIN_VALUE;
    private static final AtomicIntegerFieldUpdater<Block> STATE =
            AtomicIntegerFieldUpdater.newUpdater(Block.class, "state");

    private final long offset;
    private final MemorySegment memory;

    /** The number of pins, with {@link #FREED} as its top bit. */
    private volatile int state;

    private volatile boolean forfeited;

    /** The lifetime of the user's views. Closing one takes tens of microseconds, so it is made only when asked for. */
    private @Nullable Arena views;

    /** The scope of the segment that {@code allocMem} returned, if that is where this block came from. */
    private MemorySegment.@Nullable Scope userScope;

    /** Describes memory at an offset of this process's heap, or at -1 if it is private. */
    protected Block(long offset, MemorySegment memory) {
        this.offset = offset;
        this.memory = memory;
    }

    /** Gives the memory back to its allocator. Called once, when the block is freed and has no pins. */
    protected abstract void release();

    /** The same memory with an arena's lifetime. */
    protected abstract MemorySegment confine(MemorySegment libraryMemory, Arena lifetime);

    /** Where the block starts in this process's heap, or -1 if it is private memory. */
    public final long offset() {
        return offset;
    }

    /** The size that was asked for, in bytes. */
    public final long size() {
        return memory.byteSize();
    }

    /** The library's own view. Nothing stops its use after {@link #free}, so it must never reach a user. */
    public final MemorySegment memory() {
        return memory;
    }

    /** A view for the user, which throws when it is used after {@link #free}. */
    public final MemorySegment view() {
        return viewOf(memory);
    }

    /** A view for the user of a slice of a peer's heap, which throws when it is used after this block's free. */
    @SuppressWarnings("MustBeClosedChecker") // free() closes the views
    public final synchronized MemorySegment viewOf(MemorySegment libraryMemory) {
        if (state < 0) {
            throw new IllegalStateException("the block is freed");
        }
        if (views == null) {
            views = Arena.ofShared();
        }
        return confine(libraryMemory, views);
    }

    /**
     * Closes the user's views now, and gives the memory back once the last pin has gone. Idempotent. It is
     * {@code ERR_BASE}, and changes nothing, while a channel or a native call is using a view.
     */
    public final void free() {
        int before;
        synchronized (this) {
            closeViews();
            do {
                before = state;
            } while (!STATE.compareAndSet(this, before, before | FREED));
        }
        if (before == 0) {
            releaseUnlessForfeited();
        }
    }

    /** Drops a pin taken by {@link LibraryMemory#pin}. */
    public final void unpin() {
        if (STATE.decrementAndGet(this) == FREED) {
            releaseUnlessForfeited();
        }
    }

    /** Takes a pin, unless the block is freed. */
    final boolean tryPin() {
        for (int before = state; before >= 0; before = state) {
            if (STATE.compareAndSet(this, before, before + 1)) {
                return true;
            }
        }
        return false;
    }

    /** Makes the user the block's owner, and returns the segment that {@link #freeByUser} takes back. */
    final synchronized MemorySegment giveToUser() {
        MemorySegment view = view();
        userScope = view.scope();
        return view;
    }

    /** Whether a segment is the one that {@link #giveToUser} returned, or another view of the same start. */
    final synchronized boolean isGivenAs(MemorySegment segment) {
        return segment.scope().equals(userScope) && segment.address() == memory.address() && state >= 0;
    }

    /** Frees the block unless it is pinned or freed, and says whether it did. */
    final synchronized boolean freeByUser() {
        if (!STATE.compareAndSet(this, 0, FREED)) {
            return false;
        }
        try {
            closeViews();
            releaseUnlessForfeited();
            return true;
        } catch (RuntimeException inUse) {
            state = 0;
            throw inUse;
        }
    }

    /** Lets the block be freed as usual, but never gives its memory back. */
    final void forfeit() {
        forfeited = true;
    }

    private void releaseUnlessForfeited() {
        if (!forfeited) {
            release();
        }
    }

    private void closeViews() {
        if (views != null) {
            close(views);
            views = null;
        }
    }

    /** Closes an arena that users hold segments of. */
    final void close(Arena arena) {
        try {
            arena.close();
        } catch (IllegalStateException acquired) {
            throw ErrorClass.BASE.error("a channel or a native call is still using the memory: bytes=%d", size());
        }
    }
}
