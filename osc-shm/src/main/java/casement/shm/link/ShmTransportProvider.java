package casement.shm.link;

import casement.error.ErrorClass;
import casement.link.Engine;
import casement.link.Transport;
import casement.link.TransportProvider;
import casement.memory.LibraryMemory;
import casement.pmi.Bootstrap;
import casement.shm.heap.SharedHeap;
import java.lang.foreign.MemorySegment;
import org.agrona.BitUtil;
import org.jspecify.annotations.Nullable;

/** Offers the transport between the ranks of one node. */
public final class ShmTransportProvider implements TransportProvider {
    private static final String KEY = Bootstrap.NODE_KEYS + "shm";

    /** For {@link java.util.ServiceLoader}. */
    public ShmTransportProvider() {}

    @Override
    public String name() {
        return "shm";
    }

    @Override
    public int priority() {
        return 100;
    }

    @Override
    public @Nullable Transport open(Bootstrap bootstrap, Engine engine) {
        if (bootstrap.nodeCount() == bootstrap.size()) {
            return null;
        }
        int[] ranks = bootstrap.localRanks();
        if (!(LibraryMemory.source() instanceof SharedHeap heap)) {
            bootstrap.put(KEY, Rendezvous.NO_CARD);
            bootstrap.barrier();
            return null;
        }
        requireAgronaAccess();
        Rendezvous rendezvous = new Rendezvous(heap, ranks, bootstrap.rank());
        bootstrap.put(KEY, rendezvous.card());
        bootstrap.barrier();
        String[] cards = new String[ranks.length];
        for (int slot = 0; slot < ranks.length; slot++) {
            cards[slot] = bootstrap.get(ranks[slot], KEY);
        }
        @Nullable Neighbour[] neighbours = rendezvous.meet(cards);

        @Nullable MemorySegment[] heapsByRank = new MemorySegment[bootstrap.size()];
        for (Neighbour neighbour : neighbours) {
            if (neighbour != null) {
                heapsByRank[neighbour.rank()] = neighbour.heap();
            }
        }
        heap.share(heapsByRank);
        return new ShmTransport(engine, heap, neighbours);
    }

    /** Otherwise the first frame would fail with an {@code IllegalAccessError} from inside Agrona. */
    private static void requireAgronaAccess() {
        if (!Object.class.getModule().isExported("jdk.internal.misc", BitUtil.class.getModule())) {
            throw ErrorClass.OTHER.error(
                    "ranks on one node need the JVM option --add-opens=java.base/jdk.internal.misc=ALL-UNNAMED;"
                            + " bin/mpirun and bin/mpijava add it");
        }
    }
}
