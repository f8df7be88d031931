package mpi;

import static mpi.Arguments.present;

import casement.collective.schedule.Neighbours;
import casement.comm.Communicator;
import casement.comm.Dimensions;
import casement.comm.Grid;
import casement.job.Job;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A communicator whose ranks form a grid, numbered with the last coordinate varying fastest. */
public final class CartComm extends Intracomm {
    private final Grid grid;
    private @Nullable Neighbours neighbours;

    CartComm(@Nullable Communicator communicator, ErrorScope errors, Grid grid) {
        super(communicator, errors);
        this.grid = grid;
    }

    static Grid gridOf(int[] dims, boolean[] periods, Communicator ranks) {
        return new Grid(present(dims, "dims"), present(periods, "periods"), ranks.size());
    }

    @Override
    CartComm sibling(@Nullable Communicator communicator, ErrorScope scope) {
        return new CartComm(communicator, scope, grid);
    }

    @Override
    int topology() {
        return MPI.CART;
    }

    @Override
    Neighbours neighbours() {
        if (neighbours == null) {
            neighbours = grid.neighboursOf(communicator().rank());
        }
        return neighbours;
    }

    @Override
    public CartComm dup() {
        return (CartComm) duplicate();
    }

    @Override
    public CartComm dupWithInfo(Info info) {
        return (CartComm) duplicateWith(info);
    }

    @Override
    public CartComm iDup() {
        return (CartComm) startDuplicate();
    }

    @Override
    public CartComm clone() {
        return (CartComm) duplicate();
    }

    /**
     * Replaces the zeros in {@code dims} by falling numbers, as equal as can be, so that the product is {@code nnodes}.
     * Local. If there are none such, it is {@code ERR_DIMS} and changes nothing.
     */
    public static void createDims(int nnodes, int[] dims) {
        try {
            Job.current();
            Dimensions.fill(nnodes, present(dims, "dims"));
        } catch (RuntimeException e) {
            throw ErrorScope.WORLD.raise("CartComm.createDims", e);
        }
    }

    /** Returns the grid's shape and this rank's place in it. */
    public CartParms getTopo() {
        int rank = live("CartComm.getTopo").rank();
        return new CartParms(grid.extents(), grid.periodic(), grid.coordinatesOf(rank));
    }

    /**
     * Returns the rank at some coordinates. They go round in periodic dimensions; outside others is {@code ERR_ARG}.
     */
    public int getRank(int[] coords) {
        try {
            communicator();
            return grid.rankAt(present(coords, "coords"));
        } catch (RuntimeException e) {
            throw errors.raise("CartComm.getRank", e);
        }
    }

    /** Returns the coordinates of a rank, or raises {@code ERR_RANK}. */
    public int[] getCoords(int rank) {
        try {
            communicator();
            return grid.coordinatesOf(rank);
        } catch (RuntimeException e) {
            throw errors.raise("CartComm.getCoords", e);
        }
    }

    /**
     * Returns the ranks {@code disp} behind and ahead of this one along a dimension, or {@code MPI.PROC_NULL} beyond an
     * edge. A direction that is no dimension is {@code ERR_DIMS}.
     */
    public ShiftParms shift(int direction, int disp) {
        try {
            int rank = communicator().rank();
            return new ShiftParms(grid.shifted(rank, direction, -(long) disp), grid.shifted(rank, direction, disp));
        } catch (RuntimeException e) {
            throw errors.raise("CartComm.shift", e);
        }
    }

    /** Returns the grid through this rank that has only some of the dimensions. Collective, with the same argument. */
    public CartComm sub(boolean[] remainDims) {
        try {
            Communicator parent = communicator();
            Grid slice = grid.keeping(present(remainDims, "remainDims"));
            String call = "CartComm.sub" + Arrays.toString(Arrays.copyOf(remainDims, grid.extents().length));
            Communicator made =
                    parent.deriveOwn(call, parent.ranks().select(grid.sliceThrough(parent.rank(), remainDims)));
            return new CartComm(made, scopeFor(made), slice);
        } catch (RuntimeException e) {
            throw errors.raise("CartComm.sub", e);
        }
    }

    /** Returns the rank that {@link #createCart} would give this one in such a grid, or {@code MPI.UNDEFINED}. */
    public int map(int[] dims, boolean[] periods) {
        try {
            Communicator ranks = communicator();
            return ranks.rank() < gridOf(dims, periods, ranks).size() ? ranks.rank() : MPI.UNDEFINED;
        } catch (RuntimeException e) {
            throw errors.raise("CartComm.map", e);
        }
    }
}
