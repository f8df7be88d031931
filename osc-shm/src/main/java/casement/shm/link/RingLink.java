package casement.shm.link;

import casement.link.Frame;
import casement.link.Link;
import casement.memory.Block;
import casement.memory.SharedMemory;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/** The link to one neighbour. Its ring is made for the first frame, so a rank that only receives has none. */
final class RingLink implements Link {
    private final SharedMemory heap;
    private final int capacity;
    private final int ownSlot;
    private final Mailbox receiver;
    private final Doorbell doorbell;
    private @Nullable RingWriter writer;

    RingLink(SharedMemory heap, int capacity, int ownSlot, Mailbox receiver) {
        this.heap = heap;
        this.capacity = capacity;
        this.ownSlot = ownSlot;
        this.receiver = receiver;
        doorbell = receiver.doorbell();
    }

    @Override
    public int maxFrame() {
        return Ring.maxFrame(capacity);
    }

    @Override
    public @Nullable Frame claim(int length) {
        RingWriter ring = writer();
        Frame frame = ring.claim(length);
        announce(ring);
        return frame;
    }

    @Override
    public void commit() {
        RingWriter ring = writer();
        ring.commit();
        announce(ring);
    }

    @Override
    public void flush() {
        RingWriter ring = writer;
        if (ring != null) {
            ring.flush();
            announce(ring);
        }
    }

    private void announce(RingWriter ring) {
        if (ring.takeNews()) {
            // The receiver stores its watched or sleeping word, fences, and looks at the ring again.
            VarHandle.fullFence();
            if (!ring.isWatched()) {
                receiver.knock(ownSlot);
            }
            doorbell.ring();
        }
    }

    private RingWriter writer() {
        RingWriter existing = writer;
        return existing != null ? existing : createRing();
    }

    /** The block is never freed, since the receiver may read it after this rank has finalized. */
    private RingWriter createRing() {
        Block block = heap.allocate(Ring.bytes(capacity));
        receiver.setRingOffset(ownSlot, block.offset());
        writer = new RingWriter(block.memory());
        return writer;
    }
}
