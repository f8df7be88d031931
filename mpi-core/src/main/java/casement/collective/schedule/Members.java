package casement.collective.schedule;

import org.jspecify.annotations.Nullable;

/** The ranks among which one phase of a collective runs. Algorithms work with indexes into it. */
public final class Members {
    private final int @Nullable [] ranks;
    private final int size;
    private final int me;

    /** All ranks of a communicator. */
    Members(int size, int ownRank) {
        this.ranks = null;
        this.size = size;
        this.me = ownRank;
    }

    /** Some ranks of a communicator, which need not include this one. */
    Members(int[] ranks, int ownRank) {
        this.ranks = ranks;
        this.size = ranks.length;
        this.me = indexOf(ownRank);
    }

    /** The number of members. */
    public int size() {
        return size;
    }

    /** This rank's index, or -1. */
    public int me() {
        return me;
    }

    /** The communicator's rank for a member. */
    public int rank(int index) {
        return ranks == null ? index : ranks[index];
    }

    /** The index that lies {@code distance} places after this rank's, going round. */
    int ahead(int distance) {
        return Math.floorMod(me + distance, size);
    }

    int indexOf(int rank) {
        for (int i = 0; i < size; i++) {
            if (rank(i) == rank) {
                return i;
            }
        }
        return -1;
    }

    /** The other members, for a caller that is one of them. */
    Members without(int index) {
        int[] others = new int[size - 1];
        for (int i = 0; i < others.length; i++) {
            others[i] = rank(i < index ? i : i + 1);
        }
        return new Members(others, rank(me));
    }
}
