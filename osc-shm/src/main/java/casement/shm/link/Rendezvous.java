package casement.shm.link;

import casement.error.ErrorClass;
import casement.link.Build;
import casement.settings.Setting;
import casement.shm.heap.SharedHeap;
import casement.shm.segment.Mapping;
import casement.shm.segment.SegmentDescriptor;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * Finds out with which ranks of its node this one really shares memory. The launcher's word is not enough: containers
 * may have one host name and nothing else in common, and one user may be able to map another's heap but not the
 * reverse.
 *
 * <p>Each rank hands out a card, tries to attach the heap on every other card, and publishes in its mailbox the set
 * that it attached, itself included. Two ranks are neighbours if they attached each other and their sets are equal.
 * That relation is symmetric and transitive, and needs no second barrier, because a rank waits only for sets that it
 * can read.
 *
 * <pre>
 * card: build "\n" mailbox offset "\n" segment descriptor
 * </pre>
 */
final class Rendezvous {
    /** The card of a rank that has no shared heap. */
    static final String NO_CARD = "";

    static final String BUILD = Build.identity(Rendezvous.class);

    private final SharedHeap heap;
    private final int[] ranks;
    private final int ownSlot;
    private final long mailboxOffset;

    /** Prepares a rank's part, given the ranks of its node in ascending order. */
    Rendezvous(SharedHeap heap, int[] ranks, int ownRank) {
        this.heap = heap;
        this.ranks = ranks;
        ownSlot = Arrays.binarySearch(ranks, ownRank);
        mailboxOffset = heap.allocate(Mailbox.bytes(ranks.length)).offset();
    }

    String card() {
        return BUILD + "\n" + mailboxOffset + "\n" + heap.segment().descriptor().encode();
    }

    /** Takes the cards by slot, and returns the neighbours by slot. Every rank with a card must call this. */
    @Nullable Neighbour[] meet(String[] cards) {
        Neighbour self = neighbour(ownSlot, heap.heap(), mailboxOffset);
        @Nullable Neighbour[] neighbours = new Neighbour[ranks.length];
        BitSet attached = new BitSet();
        for (int slot = 0; slot < ranks.length; slot++) {
            neighbours[slot] = slot == ownSlot ? self : attach(slot, cards[slot]);
            attached.set(slot, neighbours[slot] != null);
        }
        self.mailbox().join(attached);
        for (int slot = 0; slot < ranks.length; slot++) {
            Neighbour candidate = neighbours[slot];
            if (candidate != null && !candidate.mailbox().awaitAttached().equals(attached)) {
                explain(slot, "the two cannot map the same ranks' heaps");
                neighbours[slot] = null;
            }
        }
        // Every rank that could become a neighbour has attached by now.
        heap.segment().unlink();
        return neighbours;
    }

    private @Nullable Neighbour attach(int slot, String card) {
        if (card.equals(NO_CARD)) {
            explain(slot, "it has no shared heap");
            return null;
        }
        String[] fields = card.split("\n", 3);
        if (!fields[0].equals(BUILD)) {
            throw ErrorClass.OTHER.error(
                    "rank %d runs Casement %s, but rank %d runs %s; give every rank the same jars",
                    ranks[slot], fields[0], ranks[ownSlot], BUILD);
        }
        try {
            MemorySegment memory = Mapping.attach(SegmentDescriptor.decode(fields[2])).memory();
            return neighbour(slot, memory, Long.parseLong(fields[1]));
        } catch (IOException unreachable) {
            explain(slot, String.valueOf(unreachable.getMessage()));
            return null;
        }
    }

    private Neighbour neighbour(int slot, MemorySegment memory, long mailbox) {
        return new Neighbour(ranks[slot], slot, memory, new Mailbox(memory, mailbox, ranks.length));
    }

    private void explain(int slot, String reason) {
        if (Setting.OSC_VERBOSE.enabled()) {
            System.err.println(
                    "casement: rank " + ranks[ownSlot] + " shares no memory with rank " + ranks[slot] + ": " + reason);
        }
    }
}
