/* Gups.java in C. Usage: gups [UPDATES_PER_RANK] */
#include <mpi.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ENTRIES_PER_RANK = 1 << 20, BATCH = 1024 };

static int rank, ranks;

static uint64_t seed(int origin) {
    return (origin + 1) * 0x9E3779B97F4A7C15u;
}

static uint64_t next(uint64_t x) {
    x ^= x << 13;
    x ^= x >> 7;
    return x ^ x << 17;
}

static int owner(uint64_t random) {
    return (random >> 32) * ranks >> 32;
}

static int entry(uint64_t random) {
    return random & (ENTRIES_PER_RANK - 1);
}

static uint64_t update(MPI_Win win, uint64_t random) {
    uint64_t slots[BATCH];
    for (int k = 0; k < BATCH; k++) {
        slots[k] = random = next(random);
        MPI_Accumulate(&slots[k], 1, MPI_UINT64_T, owner(random), entry(random), 1, MPI_UINT64_T, MPI_BXOR, win);
    }
    MPI_Win_flush_all(win);
    return random;
}

static void check(uint64_t *table, long updates) {
    for (int origin = 0; origin < ranks; origin++) {
        uint64_t random = seed(origin);
        for (long i = 0; i < updates; i++) {
            random = next(random);
            table[entry(random)] ^= random & -(uint64_t) (owner(random) == rank);
        }
    }
    for (int i = 0; i < ENTRIES_PER_RANK; i++) {
        if (table[i] != 0) {
            fprintf(stderr, "entry %d of rank %d is wrong\n", i, rank);
            MPI_Abort(MPI_COMM_WORLD, 1);
        }
    }
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    long batches = ((argc > 1 ? atol(argv[1]) : 30000000) + BATCH - 1) / BATCH;
    uint64_t *table;
    MPI_Win win;
    MPI_Win_allocate(ENTRIES_PER_RANK * sizeof *table, sizeof *table, MPI_INFO_NULL, MPI_COMM_WORLD, &table, &win);
    MPI_Win_lock_all(0, win);
    memset(table, 0, ENTRIES_PER_RANK * sizeof *table);
    MPI_Win_sync(win);
    MPI_Barrier(MPI_COMM_WORLD);
    double start = MPI_Wtime();
    uint64_t random = seed(rank);
    for (long batch = 0; batch < batches; batch++) {
        random = update(win, random);
    }
    MPI_Barrier(MPI_COMM_WORLD);
    double seconds = MPI_Wtime() - start;
    MPI_Win_sync(win);
    check(table, batches * BATCH);
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 0) {
        printf("program/gups,8,%.2f\n", seconds * 1e9 / (batches * BATCH));
    }
    MPI_Win_unlock_all(win);
    MPI_Win_free(&win);
    return MPI_Finalize();
}
