import java.nio.DoubleBuffer;
import java.util.Locale;
import mpi.CartComm;
import mpi.Datatype;
import mpi.MPI;
import mpi.ShiftParms;
import mpi.Win;

/**
 * Heat flow on a periodic plane, of which each rank has a square tile. In each step it puts the tile's edges into its
 * four neighbours' halos, on a created window, and updates every cell. Prints the nanoseconds for each step, warm-up
 * included. c/halo.c is the same program.
 *
 * <pre>bin/mpirun -np 2 bench/Halo.java [STEPS]</pre>
 */
public final class Halo {
    private static final int SIDE = 64;

    /** The cells of a row, halo included. */
    private static final int ROW = SIDE + 2;

    private static final int TILE = ROW * ROW;

    /** Small enough that the wave outlasts a million steps. */
    private static final double DIFFUSION = 1e-4;

    private final CartComm grid;
    private final int[] dims;
    private final int[] place;
    private final ShiftParms vertical;
    private final ShiftParms horizontal;
    private final Datatype column = Datatype.createVector(SIDE, 1, ROW, MPI.DOUBLE);

    /** Two tiles, which take turns as the old and the new one. */
    private final DoubleBuffer cells = MPI.newDoubleBuffer(2 * TILE);

    /** The first cell of each tile's top row, bottom row and right column. The left column starts with the top row. */
    private record Edges(DoubleBuffer top, DoubleBuffer bottom, DoubleBuffer right) {}

    private Halo(int[] dims) {
        this.dims = dims;
        grid = MPI.COMM_WORLD.createCart(dims, new boolean[] {true, true}, false);
        place = grid.getCoords(grid.getRank());
        vertical = grid.shift(0, 1);
        horizontal = grid.shift(1, 1);
        column.commit();
    }

    public static void main(String[] args) {
        MPI.Init(args);
        int[] dims = new int[2];
        CartComm.createDims(MPI.COMM_WORLD.getSize(), dims);
        new Halo(dims).run(args.length > 0 ? Integer.parseInt(args[0]) : 800_000);
        MPI.Finalize();
    }

    private void run(int steps) {
        fill();
        Edges[] edges = {edges(0), edges(TILE)};
        double seconds;
        try (Win win = new Win(cells, cells.capacity(), 1, MPI.INFO_NULL, grid)) {
            win.fence(0);
            double start = MPI.wtime();
            for (int step = 0; step < steps; step++) {
                int old = step % 2 * TILE;
                exchange(win, edges[step % 2], old);
                sweep(old);
            }
            grid.barrier();
            seconds = MPI.wtime() - start;
        }
        check(steps);
        grid.barrier();
        if (grid.getRank() == 0) {
            System.out.printf(Locale.ROOT, "program/halo,%d,%.2f%n", 4 * SIDE * Double.BYTES, seconds * 1e9 / steps);
        }
    }

    private void fill() {
        for (int y = 1; y <= SIDE; y++) {
            for (int x = 1; x <= SIDE; x++) {
                cells.put(y * ROW + x, wave(y, x));
            }
        }
    }

    private Edges edges(int tile) {
        return new Edges(
                MPI.slice(cells, tile + ROW + 1),
                MPI.slice(cells, tile + SIDE * ROW + 1),
                MPI.slice(cells, tile + ROW + SIDE));
    }

    /** One fence is enough: a slower neighbour is still reading the other tile's halo. */
    private void exchange(Win win, Edges edges, int tile) {
        win.put(edges.top(), SIDE, MPI.DOUBLE, vertical.getRankSource(), tile + (SIDE + 1) * ROW + 1, SIDE, MPI.DOUBLE);
        win.put(edges.bottom(), SIDE, MPI.DOUBLE, vertical.getRankDest(), tile + 1, SIDE, MPI.DOUBLE);
        win.put(edges.top(), 1, column, horizontal.getRankSource(), tile + ROW + SIDE + 1, 1, column);
        win.put(edges.right(), 1, column, horizontal.getRankDest(), tile + ROW, 1, column);
        win.fence(0);
    }

    private void sweep(int old) {
        for (int y = 1; y <= SIDE; y++) {
            relax(cells, old + y * ROW, TILE - old + y * ROW);
        }
    }

    private static void relax(DoubleBuffer cells, int from, int to) {
        double west = cells.get(from);
        double here = cells.get(from + 1);
        for (int x = 1; x <= SIDE; x++) {
            double east = cells.get(from + x + 1);
            double around = cells.get(from + x - ROW) + cells.get(from + x + ROW) + west + east;
            cells.put(to + x, (1 - 4 * DIFFUSION) * here + DIFFUSION * around);
            west = here;
            here = east;
        }
    }

    /** The wave keeps its shape, and shrinks by a known factor in each step. */
    private void check(int steps) {
        double factor = Math.pow(1 + DIFFUSION * (2 * Math.cos(angle(0)) + 2 * Math.cos(angle(1)) - 4), steps);
        for (int y = 1; y <= SIDE; y++) {
            for (int x = 1; x <= SIDE; x++) {
                if (!(Math.abs(cells.get(steps % 2 * TILE + y * ROW + x) - factor * wave(y, x)) < 1e-9)) {
                    throw new IllegalStateException(
                            "cell " + y + ", " + x + " of rank " + grid.getRank() + " is wrong");
                }
            }
        }
    }

    private double wave(int y, int x) {
        return Math.sin(angle(0) * (place[0] * SIDE + y) + angle(1) * (place[1] * SIDE + x));
    }

    /** The wave's phase from one cell to the next in a dimension. */
    private double angle(int dimension) {
        return 2 * Math.PI / (dims[dimension] * SIDE);
    }
}
