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
    private final int ringBytes;
    private final int ownSlot;
    private final Mailbox receiver;
    private final Doorbell doorbell;
    private @Nullable RingWriter writer;
    private boolean unannounced;

    RingLink(SharedMemory heap, int ringBytes, int ownSlot, Mailbox receiver) {
        this.heap = heap;
        this.ringBytes = ringBytes;
        this.ownSlot = ownSlot;
        this.receiver = receiver;
        doorbell = receiver.doorbell();
    }

    @Override
    public int maxFrame() {
        return Ring.maxFrame(ringBytes);
    }

    @Override
    public @Nullable Frame claim(int length) {
        return writer().claim(length);
    }

    @Override
    public void commit() {
        unannounced = true;
        if (writer().commit()) {
            flush();
        }
    }

    @Override
    public void flush() {
        if (unannounced) {
            unannounced = false;
            RingWriter ring = writer();
            ring.publish();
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
        Block block = heap.allocate(ringBytes);
        receiver.setRingOffset(ownSlot, block.offset());
        writer = new RingWriter(block.memory());
        return writer;
    }
}
