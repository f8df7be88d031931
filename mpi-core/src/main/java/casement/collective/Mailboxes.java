package casement.collective;

import casement.collective.schedule.Members;
import casement.error.MpiError;
import casement.link.Engine;
import casement.memory.Block;
import casement.memory.LibraryMemory;
import casement.memory.Span;
import java.lang.invoke.VarHandle;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One rank's lanes of {@link Letters} to and from the other ranks of its node, for one communicator. Its blocking
 * collectives come one after another, so these need no lock and no matching.
 */
final class Mailboxes {
    /** What a rank that has no block tells the others. */
    static final long NO_BLOCK = -1;

    private static final long LARGEST_PIECE = 16 << 10;

    /** Bounds the trays of all lanes together at 2 MiB. */
    private static final long PIECE_BUDGET = (2 << 20) / Letters.SLOTS;

    /** The two lanes that join this rank with one other. */
    static final class Peer {
        final Outgoing out;
        final Incoming in;
        private final int worldRank;
        private final Span waiting;
        private boolean touched;

        private Peer(Outgoing out, Incoming in, int worldRank, long block) {
            this.out = out;
            this.in = in;
            this.worldRank = worldRank;
            this.waiting = new Span(in.heap.asSlice(block + Letters.WAITING_OFFSET, Long.BYTES));
        }
    }

    private final Engine engine;
    private final Block block;
    private final Span header;
    private final @Nullable Peer[] peers;
    private final int[] touched;
    private int touchedCount;

    /** @param blocks the heap offset of the block of each rank on the node, or {@link #NO_BLOCK} */
    Mailboxes(Circle circle, Block block, long[] blocks) {
        Members node = circle.placement().onThisNode();
        this.engine = circle.services.engine;
        this.block = block;
        this.header = new Span(block.memory());
        this.peers = new Peer[circle.size()];
        this.touched = new int[node.size()];
        long largestPiece = Math.min(LARGEST_PIECE, Long.highestOneBit(PIECE_BUDGET / node.size()));
        for (int lane = 0; lane < node.size(); lane++) {
            int worldRank = circle.worldRank(node.rank(lane));
            if (lane != node.me() && blocks[lane] != NO_BLOCK && LibraryMemory.shares(worldRank)) {
                Outgoing out = new Outgoing(block.offset() + Letters.laneOffset(lane), largestPiece);
                Incoming in =
                        new Incoming(LibraryMemory.peerHeap(worldRank), blocks[lane] + Letters.laneOffset(node.me()));
                peers[node.rank(lane)] = new Peer(out, in, worldRank, blocks[lane]);
            }
        }
    }

    /** A block for this rank's letters, or null if it must do with messages. */
    static @Nullable Block allocateBlock(Circle circle) {
        if (!LibraryMemory.shares(circle.services.engine.rank())) {
            return null;
        }
        try {
            return LibraryMemory.allocate(Letters.blockBytes(circle.placement().onThisNode().size()));
        } catch (MpiError outOfMemory) {
            return null;
        }
    }

    /** The lanes to a rank of the communicator, or null if messages must serve. */
    @Nullable Peer peer(int rank) {
        return peers[rank];
    }

    /** The lanes to a rank that has some. */
    Peer lanesTo(int rank) {
        return Objects.requireNonNull(peers[rank]);
    }

    /** Notes that something was written for a rank, which {@link #alertTouched} must follow. */
    void touch(int rank, Peer peer) {
        if (!peer.touched) {
            peer.touched = true;
            touched[touchedCount++] = rank;
        }
    }

    /** Wakes those of the touched ranks that may be asleep. One fence serves all, after the stores are under way. */
    void alertTouched() {
        if (touchedCount == 0) {
            return;
        }
        VarHandle.fullFence();
        while (touchedCount > 0) {
            Peer peer = lanesTo(touched[--touchedCount]);
            peer.touched = false;
            if (peer.waiting.getAcquire(0) != 0) {
                engine.alert(peer.worldRank);
            }
        }
    }

    /** Says whether peers must alert this rank. After setting it, look at the lanes once more. */
    void setWaiting(boolean waiting) {
        header.setRelease(Letters.WAITING_OFFSET, waiting ? 1 : 0);
        if (waiting) {
            VarHandle.fullFence();
        }
    }

    /** See {@link Outgoing#abandon}. */
    void abandonLoans() {
        for (Peer peer : peers) {
            if (peer != null) {
                peer.out.abandon();
            }
        }
    }

    /** Frees the memory, unless a peer has yet to read from it. */
    boolean tryFree() {
        for (Peer peer : peers) {
            if (peer != null && !peer.out.isDrained()) {
                return false;
            }
        }
        for (Peer peer : peers) {
            if (peer != null) {
                peer.out.freeTray();
            }
        }
        block.free();
        return true;
    }
}
