package casement.shm.link;

import casement.memory.Bytes;
import casement.memory.Ordered;
import java.lang.foreign.MemorySegment;
import java.util.BitSet;
import java.util.concurrent.locks.LockSupport;
import org.agrona.BitUtil;

/**
 * The block of a rank's heap through which its neighbours reach it. A neighbour's <em>slot</em> is its index among the
 * ranks of the node, and each set has one bit per slot.
 *
 * <pre>
 * 0          128            next multiple of 128
 * +----------+--------------+--------+----------+---------------------+
 * | doorbell | knocks: set  | joined | attached | ring offset by slot |
 * +----------+--------------+--------+----------+---------------------+
 * </pre>
 *
 * <p>A rank polls only the rings that have been busy lately, and its knocks. The sender on any other ring knocks after
 * publishing, having first left the ring's offset in its own heap here. So idle neighbours cost one bit each.
 *
 * <p>{@code attached} holds the slots whose heaps the owner has mapped, and is valid once {@code joined} is 1.
 */
final class Mailbox {
    private static final int APART = 128;
    private static final long KNOCKS_OFFSET = APART;
    private static final int JOIN_YIELDS = 100;
    private static final long JOIN_PAUSE_NANOS = 200_000;

    private final MemorySegment memory;
    private final int setWords;
    private final long joinedOffset;
    private final long attachedOffset;
    private final long ringsOffset;
    private final Doorbell doorbell;

    /** The mailbox at an offset of a heap, on a node with this many slots. */
    Mailbox(MemorySegment heap, long offset, int slots) {
        memory = heap.asSlice(offset, bytes(slots));
        setWords = setWords(slots);
        joinedOffset = joinedOffset(slots);
        attachedOffset = joinedOffset + Long.BYTES;
        ringsOffset = attachedOffset + (long) setWords * Long.BYTES;
        doorbell = new Doorbell(memory.asSlice(0, Long.BYTES));
    }

    static long bytes(int slots) {
        return joinedOffset(slots) + (1L + setWords(slots) + slots) * Long.BYTES;
    }

    Doorbell doorbell() {
        return doorbell;
    }

    /** For the owner: publishes the slots whose heaps it has mapped. */
    void join(BitSet attached) {
        long[] words = attached.toLongArray();
        for (int i = 0; i < words.length; i++) {
            Bytes.putLong(memory, attachedOffset + (long) i * Long.BYTES, words[i]);
        }
        Ordered.setRelease(memory, joinedOffset, 1);
    }

    /** Waits for the owner to {@link #join}. If it dies instead, the launcher ends this process too. */
    BitSet awaitAttached() {
        for (int looks = 0; Ordered.getAcquire(memory, joinedOffset) == 0; looks++) {
            if (looks < JOIN_YIELDS) {
                Thread.yield();
            } else {
                LockSupport.parkNanos(JOIN_PAUSE_NANOS);
            }
        }
        long[] words = new long[setWords];
        for (int i = 0; i < words.length; i++) {
            words[i] = Bytes.getLong(memory, attachedOffset + (long) i * Long.BYTES);
        }
        return BitSet.valueOf(words);
    }

    /** For a sender, before its first knock. */
    void setRingOffset(int slot, long offset) {
        Ordered.setRelease(memory, ringsOffset + (long) slot * Long.BYTES, offset);
    }

    /** For the owner, after that sender's knock. */
    long ringOffset(int slot) {
        return Ordered.getAcquire(memory, ringsOffset + (long) slot * Long.BYTES);
    }

    /** For a sender: asks the owner to poll its ring. Volatile, so the doorbell may be rung next. */
    void knock(int slot) {
        Ordered.getAndOr(memory, KNOCKS_OFFSET + (long) (slot / Long.SIZE) * Long.BYTES, 1L << slot);
    }

    /** The number of words that {@link #takeKnocks} can be asked for. */
    int knockWords() {
        return setWords;
    }

    /** For the owner: takes the knocks of the 64 slots in a word. */
    long takeKnocks(int word) {
        long at = KNOCKS_OFFSET + (long) word * Long.BYTES;
        return Ordered.getVolatile(memory, at) == 0 ? 0 : Ordered.getAndSet(memory, at, 0);
    }

    private static int setWords(int slots) {
        return Math.ceilDiv(slots, Long.SIZE);
    }

    private static long joinedOffset(int slots) {
        return KNOCKS_OFFSET + BitUtil.align(setWords(slots) * Long.BYTES, APART);
    }
}
