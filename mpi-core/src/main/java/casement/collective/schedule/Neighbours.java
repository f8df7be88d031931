package casement.collective.schedule;

/** The ranks that one rank hears from and talks to in a neighbourhood collective. A negative rank is nobody. */
public final class Neighbours {
    private final int[] sources;
    private final int[] destinations;
    private final boolean onGrid;

    private Neighbours(int[] sources, int[] destinations, boolean onGrid) {
        this.sources = sources;
        this.destinations = destinations;
        this.onGrid = onGrid;
    }

    /** Neighbours in a graph. Parallel edges are matched in order. Keeps the arrays. */
    public static Neighbours inGraph(int[] sources, int[] destinations) {
        return new Neighbours(sources, destinations, false);
    }

    /** The lower and the upper neighbour in each dimension of a grid. Keeps the array. */
    public static Neighbours onGrid(int[] lowerAndUpper) {
        return new Neighbours(lowerAndUpper, lowerAndUpper, true);
    }

    /** The number of blocks received. */
    public int inDegree() {
        return sources.length;
    }

    /** The number of blocks sent. */
    public int outDegree() {
        return destinations.length;
    }

    /** The rank that fills a block. */
    int source(int block) {
        return sources[block];
    }

    /** The rank that gets a block. */
    int destination(int block) {
        return destinations[block];
    }

    /**
     * The block for the message that is received {@code nth}. In a periodic dimension of one or two ranks both
     * neighbours are the same rank, and what it sends first, downwards, arrives from above.
     */
    int blockOfArrival(int nth) {
        return onGrid ? nth ^ 1 : nth;
    }
}
