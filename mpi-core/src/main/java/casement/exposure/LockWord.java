package casement.exposure;

import casement.memory.Span;

/**
 * The passive-target lock of one rank's window, for origins on its node and, through its owner, for remote ones.
 *
 * <pre>
 *  63        48 47        32  31    29       15 14        0
 * | next ticket | serving    | phase | waiting   | readers   |
 * </pre>
 *
 * Writers take tickets, and the one being served holds the lock once the readers have left. Readers that find a writer
 * ahead wait for the phase to change, which the next writer to leave does while admitting them all. So each side gets
 * past a stream of the other. Every change is an atomic update with volatile ordering. Nothing here blocks: a caller
 * that is not granted the lock keeps a claim, and polls it.
 */
public class LockWord extends Span {
    /** The most ranks that can hold or want one lock. */
    public static final int MAX_RANKS = (1 << 15) - 1;

    /** What {@link #request} returns when the lock is held at once. */
    public static final int GRANTED = -1;

    private static final long READER = 1;
    private static final long READERS = MAX_RANKS;
    private static final int WAITING_SHIFT = 15;
    private static final long WAITER = 1L << WAITING_SHIFT;
    private static final long WAITING = READERS << WAITING_SHIFT;
    private static final int PHASE_SHIFT = 31;
    private static final int SERVING_SHIFT = 32;
    private static final int NEXT_SHIFT = 48;
    private static final long TICKETS = 0xFFFF;

    public LockWord(ControlBlock control) {
        super(control.segment());
    }

    /** Takes the lock, or joins its queue. Returns {@link #GRANTED}, or a claim for {@link #poll}. */
    public final int request(boolean exclusive) {
        while (true) {
            long word = read();
            boolean noWriters = next(word) == serving(word);
            if (exclusive) {
                boolean free = noWriters && (word & READERS) == 0;
                if (replace(word, word + (1L << NEXT_SHIFT))) {
                    return free ? GRANTED : next(word);
                }
            } else if (replace(word, word + (noWriters ? READER : WAITER))) {
                return noWriters ? GRANTED : phase(word);
            }
        }
    }

    /** Whether the claim's turn has come, so that the lock is held. */
    public final boolean poll(boolean exclusive, int claim) {
        long word = read();
        return exclusive ? serving(word) == claim && (word & READERS) == 0 : phase(word) != claim;
    }

    /**
     * Lets a waiting reader join the readers that hold the lock, ahead of the writers, and says whether it did. MPI
     * promises that an epoch finishes unless a conflicting lock is <em>held</em>, and the present readers may be
     * waiting for this one. It is unfair to writers, so it is for readers that have waited long.
     */
    public final boolean overtake(int claim) {
        for (long word = read(); phase(word) == claim && (word & READERS) != 0; word = read()) {
            if (replace(word, word - WAITER + READER)) {
                return true;
            }
        }
        return false;
    }

    /** Releases the lock. Returns whether somebody can now go on, and should be woken. */
    public final boolean release(boolean exclusive) {
        if (!exclusive) {
            long before = getAndAdd(ControlBlock.LOCK_OFFSET, -READER);
            return (before & READERS) == READER && next(before) != serving(before);
        }
        while (true) {
            long word = read();
            long admitted = (word & WAITING) >>> WAITING_SHIFT;
            long serving = (serving(word) + 1) & TICKETS;
            long phase = phase(word) ^ 1;
            long tickets = (long) next(word) << NEXT_SHIFT | serving << SERVING_SHIFT;
            if (replace(word, tickets | phase << PHASE_SHIFT | admitted)) {
                return admitted != 0 || next(word) != serving;
            }
        }
    }

    private long read() {
        return getVolatile(ControlBlock.LOCK_OFFSET);
    }

    private boolean replace(long expected, long word) {
        return compareAndSet(ControlBlock.LOCK_OFFSET, expected, word);
    }

    private static int next(long word) {
        return (int) (word >>> NEXT_SHIFT);
    }

    private static int serving(long word) {
        return (int) (word >>> SERVING_SHIFT & TICKETS);
    }

    private static int phase(long word) {
        return (int) (word >>> PHASE_SHIFT & 1);
    }
}
