package casement.comm;

import casement.collective.schedule.Neighbours;
import casement.error.ErrorClass;
import casement.message.Messenger;
import java.util.Arrays;
import java.util.stream.IntStream;

/** A Cartesian topology. Ranks are numbered with the last coordinate varying fastest. Immutable. */
public final class Grid {
    private final int[] extents;
    private final boolean[] periodic;
    private final int size;

    /** Checks and copies the description of a grid of at most {@code ranks} ranks. */
    public Grid(int[] extents, boolean[] periodic, int ranks) {
        if (periodic.length < extents.length) {
            throw ErrorClass.ARG.error("%d dimensions need as many periods, not %d", extents.length, periodic.length);
        }
        this.extents = extents.clone();
        this.periodic = Arrays.copyOf(periodic, extents.length);
        long product = 1;
        for (int extent : this.extents) {
            if (extent <= 0) {
                throw ErrorClass.DIMS.error("the dimensions %s are not all positive", Arrays.toString(extents));
            }
            product = Math.min(product * extent, ranks + 1L);
        }
        if (product > ranks) {
            throw ErrorClass.ARG.error("a grid of %s needs more than the %d ranks", Arrays.toString(extents), ranks);
        }
        size = (int) product;
    }

    /** The number of ranks. */
    public int size() {
        return size;
    }

    /** The number of ranks along each dimension. */
    public int[] extents() {
        return extents.clone();
    }

    /** Whether each dimension goes round. */
    public boolean[] periodic() {
        return periodic.clone();
    }

    /** The coordinates of a rank, or {@code ERR_RANK}. */
    public int[] coordinatesOf(int rank) {
        if (rank < 0 || rank >= size) {
            throw ErrorClass.RANK.error("rank %d is not among the ranks 0 to %d", rank, size - 1);
        }
        int[] coordinates = new int[extents.length];
        int rest = rank;
        for (int dimension = extents.length - 1; dimension >= 0; dimension--) {
            coordinates[dimension] = rest % extents[dimension];
            rest /= extents[dimension];
        }
        return coordinates;
    }

    /** The rank at some coordinates, or {@code ERR_ARG} if one is outside a dimension that is not periodic. */
    public int rankAt(int[] coordinates) {
        requireOnePerDimension(coordinates.length, "coordinates");
        int rank = 0;
        for (int dimension = 0; dimension < extents.length; dimension++) {
            if (!contains(dimension, coordinates[dimension])) {
                throw ErrorClass.ARG.error("%s lies outside the grid %s", Arrays.toString(coordinates), this);
            }
            rank = rank * extents[dimension] + Math.floorMod(coordinates[dimension], extents[dimension]);
        }
        return rank;
    }

    /** The rank that lies {@code distance} from {@code rank} along a dimension, or {@code PROC_NULL}. */
    public int shifted(int rank, int dimension, long distance) {
        if (dimension < 0 || dimension >= extents.length) {
            throw ErrorClass.DIMS.error("direction %d is not among the %d dimensions", dimension, extents.length);
        }
        int[] coordinates = coordinatesOf(rank);
        long target = coordinates[dimension] + distance;
        if (!contains(dimension, target)) {
            return Messenger.PROC_NULL;
        }
        coordinates[dimension] = Math.floorMod(target, extents[dimension]);
        return rankAt(coordinates);
    }

    /** The lower and the upper neighbour of a rank in each dimension. */
    public Neighbours neighboursOf(int rank) {
        int[] neighbours = new int[2 * extents.length];
        Arrays.setAll(neighbours, i -> shifted(rank, i / 2, i % 2 == 0 ? -1 : 1));
        return Neighbours.onGrid(neighbours);
    }

    /** The grid of the dimensions that are {@code kept}. */
    public Grid keeping(boolean[] kept) {
        requireOnePerDimension(kept.length, "flags");
        int[] dimensions = IntStream.range(0, extents.length).filter(i -> kept[i]).toArray();
        int[] keptExtents = new int[dimensions.length];
        boolean[] keptPeriodic = new boolean[dimensions.length];
        for (int i = 0; i < dimensions.length; i++) {
            keptExtents[i] = extents[dimensions[i]];
            keptPeriodic[i] = periodic[dimensions[i]];
        }
        return new Grid(keptExtents, keptPeriodic, size);
    }

    /** The ranks, in order, whose coordinates differ from those of {@code rank} only in the dimensions {@code kept}. */
    public int[] sliceThrough(int rank, boolean[] kept) {
        Grid slice = keeping(kept);
        int[] coordinates = coordinatesOf(rank);
        int[] ranks = new int[slice.size];
        for (int i = 0; i < ranks.length; i++) {
            int[] inSlice = slice.coordinatesOf(i);
            for (int dimension = 0, next = 0; dimension < extents.length; dimension++) {
                if (kept[dimension]) {
                    coordinates[dimension] = inSlice[next++];
                }
            }
            ranks[i] = rankAt(coordinates);
        }
        return ranks;
    }

    private boolean contains(int dimension, long coordinate) {
        return periodic[dimension] || (coordinate >= 0 && coordinate < extents[dimension]);
    }

    private void requireOnePerDimension(int given, String what) {
        if (given < extents.length) {
            throw ErrorClass.ARG.error("%d dimensions need as many %s, not %d", extents.length, what, given);
        }
    }

    @Override
    public String toString() {
        return Arrays.toString(extents) + " with periods " + Arrays.toString(periodic);
    }
}
