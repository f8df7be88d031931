package casement.launcher.plan;

/**
 * A host that the user or Slurm has offered.
 *
 * @param user the account to log in to, or empty for ssh's default
 * @param slots its share of the ranks
 * @param maxSlots the most ranks that it may be given
 */
record HostSlots(String name, String user, int slots, int maxSlots) {
    static final int UNLIMITED = Integer.MAX_VALUE;

    HostSlots(String name, int slots) {
        this(name, "", slots, UNLIMITED);
    }

    /** Naming a host again adds to its slots. */
    HostSlots plus(HostSlots again) {
        return new HostSlots(
                name, user.isEmpty() ? again.user : user, sum(slots, again.slots), sum(maxSlots, again.maxSlots));
    }

    private static int sum(int a, int b) {
        return Math.clamp((long) a + b, 0, UNLIMITED);
    }
}
