package casement.shm.heap;

import casement.error.ErrorClass;
import casement.memory.MemoryBudget;
import casement.memory.SharedMemory;
import casement.os.Headroom;
import casement.os.Platform;
import casement.pmi.Bootstrap;
import casement.settings.Setting;
import casement.shm.segment.Backend;
import casement.shm.segment.Segment;
import java.io.IOException;
import org.agrona.BitUtil;
import org.jspecify.annotations.Nullable;

/** Gives the library a shared heap, unless the process is a plain {@code java} that would warn about native access. */
public final class SharedHeapProvider implements SharedMemory.Provider {
    /** Every rank maps every heap of its node, and 500 of these still fit into 47 bits of address space. */
    private static final long MAX_DEFAULT_BYTES = 256L << 30;

    /** For {@link java.util.ServiceLoader}. */
    public SharedHeapProvider() {}

    @Override
    public @Nullable SharedMemory open() {
        if (!Platform.isUnix() || !(Platform.hasNativeAccess() || Bootstrap.isLaunched())) {
            return null;
        }
        Headroom headroom = Headroom.ofThisProcess();
        long bytes = heapBytes(headroom);
        try {
            return new SharedHeap(Segment.create(Backend.selected(), bytes), new MemoryBudget(headroom));
        } catch (IOException e) {
            throw ErrorClass.NO_MEM.error(
                    "cannot create a shared heap with %d bytes of address space (%s); see the settings shmem,"
                            + " shmem_directory and shmem_heap_mib",
                    bytes, e);
        }
    }

    /** Twice the machine's memory, so that memory runs out before fragmented address space does. */
    private static long heapBytes(Headroom headroom) {
        long chosen = Setting.SHMEM_HEAP_MIB.longValue() << 20;
        return chosen > 0
                ? chosen
                : BitUtil.align(2 * Math.min(headroom.totalBytes(), MAX_DEFAULT_BYTES / 2), Segment.HUGE_PAGE);
    }
}
