package casement.memory;

import casement.error.ErrorClass;
import java.util.function.LongSupplier;

/**
 * Refuses growth that the machine or the control group cannot hold, which would otherwise end with the OOM killer.
 * Not thread-safe.
 *
 * <p>Ranks do not coordinate. Each takes its pages at once, in steps that are a small share of what is left, and asks
 * the system again between steps. So every rank sees the others' memory, touched or not, and ranks that grow together
 * overshoot by less than the reserve.
 */
public final class MemoryBudget {
    /** The reserve is left for the JVMs to grow in: this much, or a 32nd of the most that was ever available. */
    private static final long MIN_RESERVE = 64L << 20;

    private static final long RESERVES_IN_HEADROOM = 32;

    /** Blocks this small may use most of the reserve, so that a rank can still take part in a collective call. */
    private static final long MAX_FROM_RESERVE = 512 << 10;

    private static final long MIN_STEP = 2L << 20;
    private static final long STEPS_IN_HEADROOM = 256;

    private final LongSupplier headroom;
    private long reserve = MIN_RESERVE;

    /** How much may be taken before the system is asked again. */
    private long allowance = MIN_STEP;

    /** Measures growth against the bytes that can still be had. */
    public MemoryBudget(LongSupplier headroom) {
        this.headroom = headroom;
    }

    /**
     * Admits the next step of an allocation, or throws {@code ERR_NO_MEM} if what remains of it does not fit.
     *
     * @param remaining the bytes still to be taken
     * @param wanted the size of the whole allocation
     * @return how many bytes to take before asking again: all that remain, or a multiple of 2 MiB
     */
    public long admit(long remaining, long wanted) {
        if (remaining > allowance) {
            long available = headroom.getAsLong();
            reserve = Math.max(reserve, available / RESERVES_IN_HEADROOM);
            long usable = Math.max(0, available - reserve);
            if (remaining > usable) {
                allowance = 0;
                if (wanted <= MAX_FROM_RESERVE && wanted <= available - reserve / 4) {
                    return remaining;
                }
                throw ErrorClass.NO_MEM.error(
                        "cannot allocate %d bytes: the machine and its control groups have %d bytes to spare",
                        wanted, usable + Math.max(0, wanted - remaining));
            }
            allowance = Math.max(MIN_STEP, (usable / STEPS_IN_HEADROOM) & -MIN_STEP);
        }
        long step = Math.min(remaining, allowance);
        allowance -= step;
        return step;
    }
}
