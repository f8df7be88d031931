package casement.shm.heap;

import casement.memory.MemoryBudget;
import casement.os.Headroom;
import casement.shm.segment.Backend;
import casement.shm.segment.Segment;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.function.LongSupplier;

/** Heaps for tests, apart from the process's own. The test closes each one's segment. */
public final class Heaps {
    private Heaps() {}

    public static SharedHeap of(long bytes) {
        return of(bytes, Headroom.ofThisProcess());
    }

    public static SharedHeap of(long bytes, LongSupplier headroom) {
        try {
            return new SharedHeap(Segment.create(Backend.selected(), bytes), new MemoryBudget(headroom));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
