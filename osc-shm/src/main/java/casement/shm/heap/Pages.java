package casement.shm.heap;

import casement.error.ErrorClass;
import casement.error.MpiError;
import casement.memory.MemoryBudget;
import casement.shm.segment.Segment;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.agrona.BitUtil;

/**
 * Hands out zeroed runs of a segment's pages, and gives freed ones back to the system. Not thread-safe.
 *
 * <p>Pages are taken when they are handed out, not when they are first touched. So a shortage is an error from the
 * allocation, never a bus error or the OOM killer at some later store.
 */
final class Pages {
    /** The unit of sizes and offsets: a whole number of pages on x86 and on most Arm systems. */
    static final int GRANULE = 16 << 10;

    /** The most that is kept of recently freed runs, for programs that allocate and free in a loop. */
    static final long MAX_KEPT_BYTES = 32 << 20;

    private static final int MAX_KEPT_RUNS = 64;

    private static final long SHARES_OF_FILE_SYSTEM = 8;

    private record Run(long offset, long bytes) {}

    private final Segment segment;
    private final MemoryBudget budget;
    private final FreeRanges free = new FreeRanges();

    /** Oldest first. */
    private final List<Run> kept = new ArrayList<>();

    private long keptBytes;

    /** What {@link #take} leaves free in the file system, for the runs that the node's ranks have set aside. */
    private long spaceSetAside;

    Pages(Segment segment, MemoryBudget budget) {
        this.segment = segment;
        this.budget = budget;
        free.add(Segment.HEADER_BYTES, segment.memory().byteSize() - Segment.HEADER_BYTES);
    }

    /** The size of the run that holds this many bytes. It saturates, so that an absurd request is still refused. */
    static long runBytes(long bytes) {
        return BitUtil.align(Math.min(bytes, Long.MAX_VALUE / 2), GRANULE);
    }

    /** Returns the offset of a zeroed run of {@link #runBytes} bytes, or throws {@code ERR_NO_MEM}. */
    long take(long wanted) {
        long bytes = runBytes(wanted);
        for (int i = kept.size() - 1; i >= 0; i--) {
            if (kept.get(i).bytes == bytes) {
                long offset = kept.remove(i).offset;
                keptBytes -= bytes;
                segment.memory().asSlice(offset, bytes).fill((byte) 0);
                return offset;
            }
        }
        try {
            return takeFromSystem(bytes, wanted);
        } catch (MpiError shortage) {
            if (kept.isEmpty()) {
                throw shortage;
            }
            keepAtMost(0, 0);
            return takeFromSystem(bytes, wanted);
        }
    }

    /**
     * Returns the offset of a run that has no pages yet, and from now on leaves room for them. Each of so many ranks
     * does the same, and together they hold back at most an eighth of a file system.
     */
    long setAside(long bytes, int ranks) {
        spaceSetAside = Math.min(bytes * ranks, segment.spaceLeft() / SHARES_OF_FILE_SYSTEM);
        return takeRange(bytes, bytes);
    }

    /** Gives pages to a part of a run that was set aside. They come out of the budget's reserve. */
    void populate(long offset, long bytes) {
        try {
            segment.reserve(offset, bytes);
        } catch (IOException refused) {
            throw fileSystemFull(bytes, refused.toString());
        }
    }

    /** Takes back a whole run. */
    void give(long offset, long bytes) {
        if (bytes > MAX_KEPT_BYTES) {
            giveToSystem(offset, bytes);
        } else {
            keepAtMost(MAX_KEPT_RUNS - 1, MAX_KEPT_BYTES - bytes);
            kept.add(new Run(offset, bytes));
            keptBytes += bytes;
        }
    }

    private void keepAtMost(int runs, long bytes) {
        while (kept.size() > runs || keptBytes > bytes) {
            Run oldest = kept.removeFirst();
            keptBytes -= oldest.bytes;
            giveToSystem(oldest.offset, oldest.bytes);
        }
    }

    private void giveToSystem(long offset, long bytes) {
        segment.discard(offset, bytes);
        free.add(offset, bytes);
    }

    private long takeFromSystem(long bytes, long wanted) {
        long firstStep = budget.admit(bytes, wanted);
        if (bytes > segment.spaceLeft() - spaceSetAside) {
            throw fileSystemFull(wanted, "no space left");
        }
        long offset = takeRange(bytes, wanted);
        try {
            segment.reserve(offset, firstStep);
            for (long done = firstStep; done < bytes; ) {
                long step = budget.admit(bytes - done, wanted);
                segment.reserve(offset + done, step);
                done += step;
            }
            return offset;
        } catch (IOException refused) {
            giveToSystem(offset, bytes);
            throw fileSystemFull(wanted, refused.toString());
        } catch (MpiError shortage) {
            giveToSystem(offset, bytes);
            throw shortage;
        }
    }

    private long takeRange(long bytes, long wanted) {
        long offset = free.take(bytes, bytes >= Segment.HUGE_PAGE ? Segment.HUGE_PAGE : GRANULE);
        if (offset == FreeRanges.NONE) {
            throw ErrorClass.NO_MEM.error(
                    "cannot allocate %d bytes: the largest free range of the shared heap has %d of its %d bytes;"
                            + " raise the setting shmem_heap_mib",
                    wanted, free.largest(), segment.memory().byteSize());
        }
        return offset;
    }

    private MpiError fileSystemFull(long wanted, String cause) {
        long left = segment.spaceLeft();
        return left == Long.MAX_VALUE
                ? ErrorClass.NO_MEM.error("cannot allocate %d bytes: %s", wanted, cause)
                : ErrorClass.NO_MEM.error(
                        "cannot allocate %d bytes: the file system of %s has %d bytes left (%s); enlarge it, or change"
                                + " the setting shmem or shmem_directory",
                        wanted, segment.descriptor().path(), Math.max(0, left - spaceSetAside), cause);
    }
}
