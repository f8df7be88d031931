/* Halo.java in C. Usage: halo [STEPS] */
#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { SIDE = 64, ROW = SIDE + 2, TILE = ROW * ROW };
static const double DIFFUSION = 1e-4;

static int rank, dims[2], place[2], above, below, left, right;
static MPI_Datatype column;
static double *cells;

static double angle(int dimension) {
    return 2 * M_PI / (dims[dimension] * SIDE);
}

static double wave(int y, int x) {
    return sin(angle(0) * (place[0] * SIDE + y) + angle(1) * (place[1] * SIDE + x));
}

static void exchange(MPI_Win win, int tile) {
    double *top = cells + tile + ROW + 1;
    MPI_Put(top, SIDE, MPI_DOUBLE, above, tile + (SIDE + 1) * ROW + 1, SIDE, MPI_DOUBLE, win);
    MPI_Put(top + (SIDE - 1) * ROW, SIDE, MPI_DOUBLE, below, tile + 1, SIDE, MPI_DOUBLE, win);
    MPI_Put(top, 1, column, left, tile + ROW + SIDE + 1, 1, column, win);
    MPI_Put(top + SIDE - 1, 1, column, right, tile + ROW, 1, column, win);
    MPI_Win_fence(0, win);
}

static void relax(const double *from, double *to) {
    double west = from[0], here = from[1];
    for (int x = 1; x <= SIDE; x++) {
        double east = from[x + 1];
        double around = from[x - ROW] + from[x + ROW] + west + east;
        to[x] = (1 - 4 * DIFFUSION) * here + DIFFUSION * around;
        west = here;
        here = east;
    }
}

static void check(int steps) {
    double factor = pow(1 + DIFFUSION * (2 * cos(angle(0)) + 2 * cos(angle(1)) - 4), steps);
    for (int y = 1; y <= SIDE; y++) {
        for (int x = 1; x <= SIDE; x++) {
            if (!(fabs(cells[steps % 2 * TILE + y * ROW + x] - factor * wave(y, x)) < 1e-9)) {
                fprintf(stderr, "cell %d, %d of rank %d is wrong\n", y, x, rank);
                MPI_Abort(MPI_COMM_WORLD, 1);
            }
        }
    }
}

static MPI_Comm make_grid(void) {
    int ranks;
    MPI_Comm grid;
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    MPI_Dims_create(ranks, 2, dims);
    MPI_Cart_create(MPI_COMM_WORLD, 2, dims, (int[]){1, 1}, 0, &grid);
    MPI_Comm_rank(grid, &rank);
    MPI_Cart_coords(grid, rank, 2, place);
    MPI_Cart_shift(grid, 0, 1, &above, &below);
    MPI_Cart_shift(grid, 1, 1, &left, &right);
    return grid;
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    int steps = argc > 1 ? atoi(argv[1]) : 800000;
    MPI_Comm grid = make_grid();
    MPI_Type_vector(SIDE, 1, ROW, MPI_DOUBLE, &column);
    MPI_Type_commit(&column);
    MPI_Alloc_mem(2 * TILE * sizeof *cells, MPI_INFO_NULL, &cells);
    for (int y = 1; y <= SIDE; y++) {
        for (int x = 1; x <= SIDE; x++) {
            cells[y * ROW + x] = wave(y, x);
        }
    }
    MPI_Win win;
    MPI_Win_create(cells, 2 * TILE * sizeof *cells, sizeof *cells, MPI_INFO_NULL, grid, &win);
    MPI_Win_fence(0, win);
    double start = MPI_Wtime();
    for (int step = 0; step < steps; step++) {
        int old = step % 2 * TILE;
        exchange(win, old);
        for (int y = 1; y <= SIDE; y++) {
            relax(cells + old + y * ROW, cells + TILE - old + y * ROW);
        }
    }
    MPI_Barrier(grid);
    double seconds = MPI_Wtime() - start;
    MPI_Win_free(&win);
    check(steps);
    MPI_Barrier(grid);
    if (rank == 0) {
        printf("program/halo,%zu,%.2f\n", 4 * SIDE * sizeof *cells, seconds * 1e9 / steps);
    }
    MPI_Free_mem(cells);
    MPI_Type_free(&column);
    MPI_Comm_free(&grid);
    return MPI_Finalize();
}
