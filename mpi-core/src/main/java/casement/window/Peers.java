package casement.window;

import casement.exposure.ControlBlock;
import casement.group.RankSet;
import casement.memory.LibraryMemory;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** What every rank of a window told the others when it was made. Ranks are those of the window's group. */
final class Peers {
    private static final int SIZE = 0;
    private static final int UNIT = 1;
    private static final int NATIVE_ORDER = 2;
    private static final int MEMORY_OFFSET = 3;
    private static final int CONTROL_OFFSET = 4;
    private static final int WINDOW_ID = 5;
    private static final int MAY_REFUSE = 6;
    private static final int FIELDS = 7;

    private final Flavor flavor;
    private final RankSet ranks;
    private final Agreement table;
    private final long controlSize;

    Peers(Flavor flavor, RankSet ranks, Agreement table, long controlSize) {
        this.flavor = flavor;
        this.ranks = ranks;
        this.table = table;
        this.controlSize = controlSize;
    }

    /** One rank's entry. Offsets are in its heap, or for a shared window's memory in rank 0's; -1 if private. */
    static long[] entry(long size, int unit, boolean nativeOrder, long memoryOffset, Home home) {
        return new long[] {
            size,
            unit,
            nativeOrder ? 1 : 0,
            memoryOffset,
            home.controlOffset(),
            home.windowId(),
            home.exposure().mayRefuse() ? 1 : 0
        };
    }

    static long[] emptyEntry() {
        return new long[FIELDS];
    }

    RankSet ranks() {
        return ranks;
    }

    long size(int rank) {
        return table.get(rank, SIZE);
    }

    int unit(int rank) {
        return (int) table.get(rank, UNIT);
    }

    boolean isNativeOrder(int rank) {
        return table.get(rank, NATIVE_ORDER) != 0;
    }

    int windowId(int rank) {
        return (int) table.get(rank, WINDOW_ID);
    }

    boolean mayRefuse(int rank) {
        return table.get(rank, MAY_REFUSE) != 0;
    }

    boolean sharesMemoryWith(int rank) {
        return LibraryMemory.shares(ranks.worldRank(rank));
    }

    /** The control block of a rank with which this one shares memory. */
    ControlBlock control(int rank) {
        return new ControlBlock(heap(rank).asSlice(table.get(rank, CONTROL_OFFSET), controlSize), ranks.size());
    }

    /** The memory of such a rank, unless it is dynamic, empty or not from the library. */
    @Nullable MemorySegment memory(int rank) {
        long offset = table.get(rank, MEMORY_OFFSET);
        return offset < 0 ? null : heap(flavor == Flavor.SHARED ? 0 : rank).asSlice(offset, size(rank));
    }

    MemorySegment heap(int rank) {
        return LibraryMemory.peerHeap(ranks.worldRank(rank));
    }
}
