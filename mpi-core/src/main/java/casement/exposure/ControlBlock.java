package casement.exposure;

import casement.memory.Span;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.agrona.BitUtil;

/**
 * The words by which ranks synchronise on one rank's part of a window. It lies in that rank's library memory, where
 * ranks of the same node map it. Each part that is written independently has a pair of cache lines to itself.
 *
 * <pre>
 *    0  the lock                                        {@link LockWord}
 *  128  the region table's descriptor                   {@link RegionTable}
 *  256  16 locks that make accumulates atomic           {@link Stripes}
 * 2304  signals, 8 bytes each, with one writer each:    {@link Signals}
 *       2 per round of the barrier, 2 per rank
 *    …  128 bytes per rank of the node (dynamic only)   {@link Announcements}
 * </pre>
 */
public final class ControlBlock extends Span {
    static final int LINE_PAIR = 128;
    static final long LOCK_OFFSET = 0;
    static final long TABLE_OFFSET = LINE_PAIR;
    static final long STRIPES_OFFSET = 2 * LINE_PAIR;
    private static final long SIGNALS_OFFSET = STRIPES_OFFSET + Stripes.COUNT * LINE_PAIR;

    private final int signals;

    /** Views the control block of a window with this many ranks. */
    public ControlBlock(MemorySegment memory, int ranks) {
        super(memory);
        this.signals = Signals.count(ranks);
    }

    /** The bytes needed, where {@code announcers} ranks may map the attached regions. */
    public static long size(int ranks, int announcers) {
        return announcementsOffset(Signals.count(ranks)) + (long) announcers * LINE_PAIR;
    }

    /** Sets a signal, with a full fence: earlier stores are seen first, and a sleeping owner is seen afterwards. */
    public void signal(int slot, long value) {
        setVolatile(signalOffset(slot), value);
    }

    /** Reads a signal, and with it everything that its writer stored before. */
    public long readSignal(int slot) {
        return getAcquire(signalOffset(slot));
    }

    long announcementsOffset() {
        return announcementsOffset(signals);
    }

    private long signalOffset(int slot) {
        return SIGNALS_OFFSET + (long) Long.BYTES * Objects.checkIndex(slot, signals);
    }

    private static long announcementsOffset(int signals) {
        return BitUtil.align(SIGNALS_OFFSET + (long) Long.BYTES * signals, LINE_PAIR);
    }
}
