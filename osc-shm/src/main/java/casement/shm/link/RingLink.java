package casement.shm.link;

import casement.link.Frame;
import casement.link.Link;
import casement.memory.LibraryMemory;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** The link to one neighbour. Its ring is made for the first frame, so a rank that only receives has none. */
final class RingLink implements Link {
    private final IntFunction<MemorySegment> rings;
    private final int receiverSlot;
    private final int capacity;
    private final int ownSlot;
    private final Mailbox receiver;
    private final Doorbell doorbell;
    private @Nullable RingWriter writer;

    /** @param rings gives the memory of the ring to a slot, in this rank's heap */
    RingLink(IntFunction<MemorySegment> rings, int capacity, int ownSlot, int receiverSlot, Mailbox receiver) {
        this.rings = rings;
        this.receiverSlot = receiverSlot;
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

    /** The ring is never freed, since the receiver may read it after this rank has finalized. */
    private RingWriter createRing() {
        MemorySegment ring = rings.apply(receiverSlot);
        receiver.setRingOffset(ownSlot, LibraryMemory.offsetOf(ring));
        writer = new RingWriter(ring);
        return writer;
    }
}
