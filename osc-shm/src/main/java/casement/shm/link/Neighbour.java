package casement.shm.link;

import java.lang.foreign.MemorySegment;

/** A rank with which this one shares memory, or this rank itself. Its slot is its index among the node's ranks. */
record Neighbour(int rank, int slot, MemorySegment heap, Mailbox mailbox) {}
