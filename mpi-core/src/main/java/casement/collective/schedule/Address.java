package casement.collective.schedule;

/**
 * A place in one of a call's three areas, as a {@code long} to which byte offsets can be added. Schedules name memory
 * this way so that one schedule serves any buffers.
 */
public final class Address {
    private static final int AREA_SHIFT = 60;

    /** The start of the data that this rank contributes. */
    public static final long INPUT = 0;

    /** The start of this rank's result. */
    public static final long OUTPUT = 1L << AREA_SHIFT;

    /** The start of the schedule's working memory. */
    public static final long SCRATCH = 2L << AREA_SHIFT;

    private Address() {}

    /** The start of the area that holds {@code address}. */
    public static long area(long address) {
        return address & -OUTPUT;
    }

    /** The distance of {@code address} from the start of its area. */
    public static long offset(long address) {
        return address & (OUTPUT - 1);
    }
}
