package casement.shm.link;

import casement.link.Channel;
import casement.link.Engine;
import casement.link.Frame;
import casement.link.Link;
import casement.link.Transport;
import casement.shm.heap.SharedHeap;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Links this rank to the ranks with which it shares memory. It holds no descriptor and no thread of its own. */
final class ShmTransport implements Transport, Inbox.Destinations {
    private final Engine engine;
    private final IntFunction<MemorySegment> rings;
    private final Neighbour self;
    private final @Nullable Neighbour[] neighboursByRank;
    private final int ringCapacity;
    private final Inbox inbox;
    private final Doorbell doorbell;

    /** Remembers a {@link #wake} that came before {@link #arm}, which the doorbell would forget. */
    private final AtomicBoolean wakeRequested = new AtomicBoolean();

    ShmTransport(Engine engine, SharedHeap heap, @Nullable Neighbour[] neighboursBySlot) {
        this.engine = engine;
        neighboursByRank = new Neighbour[engine.size()];
        for (Neighbour neighbour : neighboursBySlot) {
            if (neighbour != null) {
                neighboursByRank[neighbour.rank()] = neighbour;
            }
        }
        self = Objects.requireNonNull(neighboursByRank[engine.rank()]);
        ringCapacity = Ring.capacityFor(neighboursBySlot.length);
        // A rank that is out of memory still needs rings, to tell the others.
        rings = heap.setAside(Ring.bytes(ringCapacity), neighboursBySlot.length);
        inbox = new Inbox(self.mailbox(), neighboursBySlot, ringCapacity, this);
        doorbell = self.mailbox().doorbell();
    }

    @Override
    public boolean reaches(int rank) {
        return neighboursByRank[rank] != null;
    }

    @Override
    public Link connect(int rank) {
        Neighbour receiver = Objects.requireNonNull(neighboursByRank[rank]);
        return new RingLink(rings, ringCapacity, self.slot(), receiver.slot(), receiver.mailbox());
    }

    @Override
    public int poll() {
        return inbox.poll();
    }

    @Override
    public Consumer<Frame> of(int rank) {
        return new Delivery(engine, engine.channel(this, rank));
    }

    @Override
    public void arm() {
        doorbell.arm();
    }

    @Override
    public void await(long nanos) {
        doorbell.await(wakeRequested.getAndSet(false) ? 0 : nanos);
    }

    @Override
    public void wake() {
        wakeRequested.set(true);
        doorbell.ring();
    }

    @Override
    public void alert(int rank) {
        Neighbour neighbour = neighboursByRank[rank];
        if (neighbour != null) {
            neighbour.mailbox().doorbell().ring();
        }
    }

    /** The mailbox and the rings stay until the process ends, since a slower neighbour may still look at them. */
    @Override
    public void close() {}

    private record Delivery(Engine engine, Channel from) implements Consumer<Frame> {
        @Override
        public void accept(Frame frame) {
            engine.deliver(from, frame);
        }
    }
}
