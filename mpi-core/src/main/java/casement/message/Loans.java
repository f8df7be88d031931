package casement.message;

import casement.link.Engine;
import casement.link.Poller;
import casement.memory.Block;
import casement.memory.Bytes;
import casement.memory.LibraryMemory;
import casement.memory.Span;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Lets an on-node receiver copy a message of eager size straight from the sender's buffer, without making the sender
 * depend on it. If the receiver has not returned the loan within microseconds, the sender recalls it: it copies the
 * data to a slot in its heap, sets the slot's word, and has its buffer back.
 *
 * <pre>
 * 0                   64
 * +-------------------+--------------------------+
 * | recalled: long    | the data, once recalled  |
 * +-------------------+--------------------------+
 * </pre>
 *
 * <p>The word works as a sequence lock. The receiver copies the buffer and then reads the word; if that is set, the
 * buffer may have changed meanwhile, and it copies the slot instead. Only a recall writes the word, so a prompt loan
 * moves no cache line for it.
 */
final class Loans implements Poller {
    /** Below this, two copies through the link are quicker than waiting for the receiver. */
    static final int MIN_BYTES = 1024;

    static final int DATA_OFFSET = 64;

    private static final int MAX_SLOTS = 16;
    private static final long PATIENCE_NANOS = 2_000;
    private static final long BYTES_COPIED_PER_NANO = 4;

    /** A slot, and the loan that it serves. */
    static final class Slot {
        final int ticket;
        final long offset;
        private final Span memory;
        private @Nullable Peer borrower;

        /** Null once the loan is recalled. */
        private @Nullable Send send;

        private long dataOffset;
        private long bytes;
        private boolean timed;
        private long deadline;

        private Slot(int ticket, Block block) {
            this.ticket = ticket;
            this.offset = block.offset();
            this.memory = new Span(block.memory());
        }
    }

    private final Engine engine;
    private final List<Slot> slots = new ArrayList<>();
    private int taken;
    private int unrecalled;

    Loans(Engine engine) {
        this.engine = engine;
    }

    /** For the receiver, before and after it copies: whether the data must be read from the slot at this offset. */
    static boolean isRecalled(Span lenderHeap, long slotOffset) {
        VarHandle.loadLoadFence();
        return lenderHeap.getAcquire(slotOffset) != 0;
    }

    /**
     * Whether dense data of eager size is worth lending. A peer that has let a loan lapse gets none until it is back.
     */
    boolean suits(Peer receiver, MemorySegment memory, long bytes) {
        return bytes >= MIN_BYTES
                && receiver.runsBeside
                && receiver.lapsedLoans == 0
                && taken < MAX_SLOTS
                && LibraryMemory.offsetOf(memory) >= 0;
    }

    /** A free slot, which exists if {@link #suits} has just said yes. */
    Slot freeSlot() {
        for (int i = 0; i < slots.size(); i++) {
            if (slots.get(i).borrower == null) {
                return slots.get(i);
            }
        }
        // Never freed: a receiver may read it after this rank has finalized.
        Slot slot = new Slot(slots.size() + 1, LibraryMemory.allocate(DATA_OFFSET + Peer.MAX_INLINE));
        slots.add(slot);
        return slot;
    }

    /** Records the loan of a send's pinned data. The send completes when the loan is returned or recalled. */
    void lend(Slot slot, Peer borrower, Send send, long dataOffset, long bytes) {
        slot.borrower = borrower;
        slot.send = send;
        slot.dataOffset = dataOffset;
        slot.bytes = bytes;
        slot.timed = false;
        taken++;
        if (unrecalled++ == 0) {
            engine.addPoller(this);
        }
    }

    void onReturned(Peer borrower, int ticket) {
        MessageFrames.require(
                ticket > 0 && ticket <= slots.size() && borrower.equals(slots.get(ticket - 1).borrower),
                "loan",
                ticket);
        Slot slot = slots.get(ticket - 1);
        slot.borrower = null;
        taken--;
        if (slot.send != null) {
            release(slot, slot.send);
        } else {
            borrower.lapsedLoans--;
            slot.memory.setRelease(0, 0);
        }
    }

    /** Time counts from the first pass, as nobody is held up before somebody waits. */
    @Override
    public int poll() {
        long now = System.nanoTime();
        int recalled = 0;
        for (int i = 0; i < slots.size(); i++) {
            Slot slot = slots.get(i);
            if (slot.send == null || slot.borrower == null) {
                continue;
            }
            if (!slot.timed) {
                slot.timed = true;
                slot.deadline = now + PATIENCE_NANOS + slot.bytes / BYTES_COPIED_PER_NANO;
            } else if (now - slot.deadline > 0) {
                recall(slot, slot.borrower, slot.send);
                recalled++;
            }
        }
        return recalled;
    }

    private void recall(Slot slot, Peer borrower, Send send) {
        Bytes.copy(LibraryMemory.heap(), slot.dataOffset, slot.memory.segment(), DATA_OFFSET, slot.bytes);
        slot.memory.setRelease(0, 1);
        VarHandle.storeStoreFence(); // The program's next stores to its buffer must not overtake the word.
        borrower.lapsedLoans++;
        release(slot, send);
    }

    private void release(Slot slot, Send send) {
        slot.send = null;
        if (--unrecalled == 0) {
            engine.removePoller(this);
        }
        send.finish(null);
    }
}
