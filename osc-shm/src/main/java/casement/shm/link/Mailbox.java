package casement.shm.link;

import java.lang.foreign.MemorySegment;
import java.util.BitSet;
import java.util.concurrent.locks.LockSupport;
import org.agrona.BitUtil;
import org.agrona.concurrent.UnsafeBuffer;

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
    private static final int KNOCKS_OFFSET = APART;
    private static final int JOIN_YIELDS = 100;
    private static final long FIRST_JOIN_PAUSE_NANOS = 200_000;

    /**
     * Pauses grow by an eighth up to this, or the waiting ranks of a crowded node would take the cores from the rest.
     */
    private static final long LAST_JOIN_PAUSE_NANOS = 20_000_000;

    private final UnsafeBuffer memory;
    private final int setWords;
    private final int joinedOffset;
    private final int attachedOffset;
    private final int ringsOffset;
    private final Doorbell doorbell;

    /** The mailbox at an offset of a heap, on a node with this many slots. */
    Mailbox(MemorySegment heap, long offset, int slots) {
        memory = new UnsafeBuffer(heap.asSlice(offset, bytes(slots)).address(), bytes(slots));
        setWords = setWords(slots);
        joinedOffset = joinedOffset(slots);
        attachedOffset = joinedOffset + Long.BYTES;
        ringsOffset = attachedOffset + setWords * Long.BYTES;
        doorbell = new Doorbell(memory);
    }

    static int bytes(int slots) {
        return joinedOffset(slots) + (1 + setWords(slots) + slots) * Long.BYTES;
    }

    Doorbell doorbell() {
        return doorbell;
    }

    /** For the owner: publishes the slots whose heaps it has mapped. */
    void join(BitSet attached) {
        long[] words = attached.toLongArray();
        for (int i = 0; i < words.length; i++) {
            memory.putLong(attachedOffset + i * Long.BYTES, words[i]);
        }
        memory.putLongRelease(joinedOffset, 1);
    }

    /** Waits for the owner to {@link #join}. If it dies instead, the launcher ends this process too. */
    BitSet awaitAttached() {
        long pause = FIRST_JOIN_PAUSE_NANOS;
        for (int looks = 0; memory.getLongAcquire(joinedOffset) == 0; looks++) {
            if (looks < JOIN_YIELDS) {
                Thread.yield();
            } else {
                LockSupport.parkNanos(pause);
                pause = Math.min(pause + pause / 8, LAST_JOIN_PAUSE_NANOS);
            }
        }
        long[] words = new long[setWords];
        for (int i = 0; i < words.length; i++) {
            words[i] = memory.getLong(attachedOffset + i * Long.BYTES);
        }
        return BitSet.valueOf(words);
    }

    /** For a sender, before its first knock. */
    void setRingOffset(int slot, long offset) {
        memory.putLongRelease(ringsOffset + slot * Long.BYTES, offset);
    }

    /** For the owner, after that sender's knock. */
    long ringOffset(int slot) {
        return memory.getLongAcquire(ringsOffset + slot * Long.BYTES);
    }

    /** For a sender: asks the owner to poll its ring. Volatile, so the doorbell may be rung next. */
    void knock(int slot) {
        int at = KNOCKS_OFFSET + (slot / Long.SIZE) * Long.BYTES;
        long knocks = 0;
        while (!memory.compareAndSetLong(at, knocks, knocks | (1L << slot))) {
            knocks = memory.getLongVolatile(at);
        }
    }

    /** The number of words that {@link #takeKnocks} can be asked for. */
    int knockWords() {
        return setWords;
    }

    /** For the owner: takes the knocks of the 64 slots in a word. */
    long takeKnocks(int word) {
        int at = KNOCKS_OFFSET + word * Long.BYTES;
        return memory.getLongVolatile(at) == 0 ? 0 : memory.getAndSetLong(at, 0);
    }

    private static int setWords(int slots) {
        return Math.ceilDiv(slots, Long.SIZE);
    }

    private static int joinedOffset(int slots) {
        return KNOCKS_OFFSET + BitUtil.align(setWords(slots) * Long.BYTES, APART);
    }
}
