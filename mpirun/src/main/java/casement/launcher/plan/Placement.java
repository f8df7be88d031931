package casement.launcher.plan;

import casement.launcher.agent.LaunchException;
import java.util.Arrays;
import java.util.List;

/** Decides which host runs which rank. */
final class Placement {
    /** The values of {@code --map-by}. */
    enum Order {
        /** Fill one host's slots, then the next's. */
        SLOT,
        /** Deal one rank to each host in turn. */
        NODE
    }

    private Placement() {}

    /** Returns the index in {@code hosts} of each rank's host. Ranks beyond the slots are shared out evenly. */
    static int[] place(int ranks, List<HostSlots> hosts, Order order) {
        long room = hosts.stream().mapToLong(HostSlots::maxSlots).sum();
        if (ranks > room) {
            throw LaunchException.usage(
                    "cannot place " + ranks + " ranks: -N or max_slots leaves room for " + room + " on these hosts");
        }
        int[] counts = new int[hosts.size()];
        int[] hostOfRank = new int[ranks];
        int placed = 0;
        if (order == Order.SLOT) {
            for (int host = 0; host < counts.length; host++) {
                counts[host] = Math.min(hosts.get(host).slots(), ranks - placed);
                placed += counts[host];
            }
        }
        placed = deal(hosts.stream().mapToInt(HostSlots::slots).toArray(), counts, hostOfRank, placed);
        deal(hosts.stream().mapToInt(HostSlots::maxSlots).toArray(), counts, hostOfRank, placed);
        if (order == Order.SLOT) {
            for (int host = 0, rank = 0; host < counts.length; rank += counts[host++]) {
                Arrays.fill(hostOfRank, rank, rank + counts[host], host);
            }
        }
        return hostOfRank;
    }

    /** Deals ranks from {@code first} on to the hosts that are below their limit, and returns the first rank left. */
    private static int deal(int[] limits, int[] counts, int[] hostOfRank, int first) {
        int rank = first;
        for (int before = -1; rank > before; ) {
            before = rank;
            for (int host = 0; host < counts.length && rank < hostOfRank.length; host++) {
                if (counts[host] < limits[host]) {
                    counts[host]++;
                    hostOfRank[rank++] = host;
                }
            }
        }
        return rank;
    }
}
