package casement.osc;

/**
 * A component's answer about one rank.
 *
 * @param priority the highest wins, and a negative one declines. The built-in {@code self} and {@code shm} offer 100,
 *     and {@code tcp} offers 10
 * @param reason a lower-case phrase, for {@code osc_verbose} and for the error when nothing fits
 */
public record Offer(int priority, String reason) {
    /** Declines the rank. */
    public static Offer declined(String reason) {
        return new Offer(-1, reason);
    }
}
