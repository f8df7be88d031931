package casement.exposure;

/** The numbering of a {@link ControlBlock}'s signals. Ranks are those of the window's group. */
public final class Signals {
    private static final int BARRIER_SLOTS = 2 * Integer.SIZE;

    private Signals() {}

    /** The signal for one round of a barrier. Barriers alternate between two, as a peer may be one barrier ahead. */
    public static int barrier(int round, long sequence) {
        return 2 * round + (int) (sequence & 1);
    }

    /** How many exposure epochs {@code target} has opened to the owner. */
    public static int posted(int target) {
        return BARRIER_SLOTS + 2 * target;
    }

    /** How many access epochs {@code origin} has completed at the owner. */
    public static int completed(int origin) {
        return posted(origin) + 1;
    }

    static int count(int ranks) {
        return posted(ranks);
    }
}
