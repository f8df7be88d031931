package casement.window;

import static org.agrona.BitUtil.CACHE_LINE_LENGTH;

import casement.comm.Communicator;
import casement.error.ErrorClass;
import casement.error.MpiError;
import casement.exposure.ControlBlock;
import casement.exposure.LockWord;
import casement.exposure.Region;
import casement.memory.Block;
import casement.memory.LibraryMemory;
import java.lang.foreign.MemorySegment;
import java.util.ServiceConfigurationError;
import org.agrona.BitUtil;
import org.jspecify.annotations.Nullable;

/**
 * Makes one window, collectively. A rank that cannot get its memory or its modules still takes part in the exchange,
 * so that the failure is every rank's, and nobody waits for ever.
 */
public final class WindowBuilder {

    private final Windows windows;
    private final String call;
    private final Communicator comm;
    private final Flavor flavor;
    private final Hints hints;
    private final WindowName name;
    private final Home home;
    private final Endpoints endpoints;
    private final Modules modules;
    private @Nullable MpiError failure;

    WindowBuilder(Windows windows, String call, Communicator comm, Flavor flavor, Hints hints, WindowName name) {
        if (comm.size() > LockWord.MAX_RANKS) {
            throw ErrorClass.WIN.error("a window can have %d ranks, not %d", LockWord.MAX_RANKS, comm.size());
        }
        this.windows = windows;
        this.call = call;
        this.comm = comm;
        this.flavor = flavor;
        this.hints = hints;
        this.name = name;
        home = new Home(windows, comm.rank());
        endpoints = new Endpoints(windows, home, comm.ranks(), name);
        modules = new Modules(windows.selector(), comm.ranks());
    }

    /** Finishes a window over the user's memory. */
    public Window over(MemorySegment memory, boolean nativeOrder, int unit) {
        return finish(memory, nativeOrder, unit, -1);
    }

    /** Finishes a dynamic window. */
    public Window dynamic() {
        return finish(null, true, 1, -1);
    }

    /** Finishes a window over memory that each rank allocates. */
    public Window allocate(long bytes, int unit) {
        MemorySegment memory = MemorySegment.NULL;
        try {
            memory = home.allocate(bytes).memory();
        } catch (MpiError noMemory) {
            failure = noMemory;
        }
        return finish(memory, true, unit, -1);
    }

    /** Finishes a window whose parts follow each other in one block of rank 0. */
    public Window allocateShared(long bytes, int unit) {
        Agreement sizes =
                Agreement.reach(call, comm, new long[] {bytes, hints.allowsPadding() ? 1 : 0}, checkSharing());
        boolean padded = true;
        for (int rank = 0; rank < comm.size(); rank++) {
            padded &= sizes.get(rank, 1) != 0;
        }
        long start = 0;
        long total = 0;
        for (int rank = 0; rank < comm.size(); rank++) {
            start = rank == comm.rank() ? total : start;
            // Saturates, so that an absurd size is refused for want of memory.
            long size = Math.min(sizes.get(rank, 0), Long.MAX_VALUE / 4);
            total =
                    Math.min(
                            total + (padded ? BitUtil.align(size, (long) CACHE_LINE_LENGTH) : size),
                            Long.MAX_VALUE / 4);
        }
        Block block = null;
        try {
            block = comm.rank() == 0 ? home.allocate(total) : null;
        } catch (MpiError noMemory) {
            failure = noMemory;
        }
        long offset = agree(new long[] {block == null ? 0 : block.offset()}).get(0, 0);
        MemorySegment all = block != null ? block.memory() : LibraryMemory.peerHeap(comm.worldRank(0)).asSlice(offset);
        return finish(all.asSlice(start, bytes), true, unit, offset + start);
    }

    private @Nullable MpiError checkSharing() {
        if (comm.rank() == 0 || LibraryMemory.shares(comm.worldRank(0))) {
            return null;
        }
        return ErrorClass.RMA_SHARED.error(
                "ranks 0 and %d cannot share memory: make a communicator for each node with"
                        + " splitType(Comm.TYPE_SHARED, ...)",
                comm.rank());
    }

    /** @param sharedOffset where a shared window's memory lies in rank 0's heap */
    private Window finish(@Nullable MemorySegment memory, boolean nativeOrder, int unit, long sharedOffset) {
        long controlSize = ControlBlock.size(comm.size(), memory == null ? windows.localCount() : 0);
        long[] entry = Peers.emptyEntry();
        try {
            if (failure == null) {
                home.expose(memory, nativeOrder, comm.size(), controlSize);
                modules.create(endpoints);
                Region whole = home.exposure().whole();
                long offset = flavor == Flavor.SHARED || whole == null ? sharedOffset : whole.heapOffset();
                long size = memory == null ? 0 : memory.byteSize();
                entry = Peers.entry(size, unit, nativeOrder, offset, home);
            }
        } catch (MpiError refused) {
            failure = refused;
        } catch (RuntimeException | ServiceConfigurationError broken) {
            failure = new MpiError(ErrorClass.WIN, "an OSC module failed: " + broken, broken);
        }
        Peers peers = new Peers(flavor, comm.ranks(), agree(entry), controlSize);
        endpoints.setPeers(peers);
        if (windows.isVerbose()) {
            System.err.print(modules.explain(name.get(), comm.rank()));
        }
        Window window = new Window(flavor, hints, home, peers, endpoints, modules);
        windows.add(window);
        return window;
    }

    private Agreement agree(long[] mine) {
        try {
            return Agreement.reach(call, comm, mine, failure);
        } catch (RuntimeException anyRankFailed) {
            Window.release(home, endpoints, modules);
            throw anyRankFailed;
        }
    }
}
