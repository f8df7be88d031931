/*
 * The cases of suite/Headline.java in C, measured as suite/Harness.java does.
 *
 * Usage: headline [REGEX]. Prints "case,bytes,ns" for each case whose name matches.
 */
#include <limits.h>
#include <mpi.h>
#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { ORIGIN = 0, LARGEST = 1 << 20, BURST = 64, WARM_UP_ROUNDS = 24, ROUNDS = 9, MAX_GROWTH = 8 };
enum { ROUND_NANOS = 10000000, BUSY_NANOS = 10000000, HEAD_START_NANOS = 1000000 };

/* Each list ends with -1. */
static const int SIZES[] = {8, 512, 4096, 65536, LARGEST, -1};
static const int BURST_SIZES[] = {8, 4096, -1};
static const int WORD[] = {8, -1};
static const int EMPTY[] = {0, -1};

/* Runs a case so many times. Returns the nanoseconds that count, or WALL if all do. */
typedef long loop(int bytes, int times);
enum { WALL = -1 };

static regex_t wanted;
static int rank, target;
static char *data, *result;
static long expected;
static MPI_Win win;
static MPI_Aint base;

static long now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1000000000L + time.tv_nsec;
}

/* Sets most[0] to the slowest rank's time on the wall, and most[1] to the time that counts. */
static void run_round(loop *run, int bytes, int times, long most[2]) {
    MPI_Barrier(MPI_COMM_WORLD);
    long start = now();
    long nanos = run(bytes, times);
    most[0] = now() - start;
    most[1] = nanos == WALL ? most[0] : nanos;
    MPI_Allreduce(MPI_IN_PLACE, most, 2, MPI_LONG, MPI_MAX, MPI_COMM_WORLD);
}

static long clamp(long value, long least, long most) {
    return value < least ? least : value > most ? most : value;
}

static int ascending(const void *a, const void *b) {
    return (*(const long *) a > *(const long *) b) - (*(const long *) a < *(const long *) b);
}

static double median_nanos(loop *run, int bytes) {
    long most[2], nanos[ROUNDS], times = 1;
    for (int round = 0; round < WARM_UP_ROUNDS;) {
        run_round(run, bytes, times, most);
        round += most[0] >= ROUND_NANOS / 2 || times == INT_MAX;
        times = clamp(clamp((double) times * ROUND_NANOS / most[0], times / 2, times * MAX_GROWTH), 1, INT_MAX);
    }
    for (int round = 0; round < ROUNDS; round++) {
        run_round(run, bytes, times, most);
        nanos[round] = most[1];
    }
    qsort(nanos, ROUNDS, sizeof *nanos, ascending);
    return (double) nanos[ROUNDS / 2] / times;
}

static void measure(const char *group, const char *call, const int *sizes, int operations, loop *run) {
    for (; *sizes >= 0; sizes++) {
        char name[80];
        snprintf(name, sizeof name, "%s/%s/%d", group, call, *sizes);
        if (regexec(&wanted, name, 0, NULL, 0) == 0) {
            double nanos = median_nanos(run, *sizes) / operations;
            if (rank == ORIGIN) {
                printf("%s,%d,%.2f\n", name, *sizes, nanos);
                fflush(stdout);
            }
        }
    }
}

/* Defines a case in which the origin issues COUNT operations, numbered k, and flushes. */
#define FLUSHED(name, COUNT, OPERATION)                       \
    static long name(int bytes, int times) {                  \
        for (int i = 0; i < times && rank == ORIGIN; i++) {   \
            for (int k = 0; k < COUNT; k++) {                 \
                MPI_Aint at = base + (MPI_Aint) k * bytes;    \
                OPERATION;                                    \
            }                                                 \
            MPI_Win_flush(target, win);                       \
        }                                                     \
        return WALL;                                          \
    }

FLUSHED(put, 1, MPI_Put(data, bytes, MPI_BYTE, target, at, bytes, MPI_BYTE, win))
FLUSHED(get, 1, MPI_Get(result, bytes, MPI_BYTE, target, at, bytes, MPI_BYTE, win))
FLUSHED(sum, 1, MPI_Accumulate(data, bytes / 8, MPI_DOUBLE, target, at, bytes / 8, MPI_DOUBLE, MPI_SUM, win))
FLUSHED(fetch_add, 1, MPI_Fetch_and_op(data, result, MPI_LONG, target, at, MPI_SUM, win))
FLUSHED(compare_swap, 1, MPI_Compare_and_swap(data, &expected, result, MPI_LONG, target, at, win))
FLUSHED(put_burst, BURST, MPI_Put(data, bytes, MPI_BYTE, target, at, bytes, MPI_BYTE, win))
FLUSHED(get_burst, BURST, MPI_Get(result + k * bytes, bytes, MPI_BYTE, target, at, bytes, MPI_BYTE, win))
FLUSHED(sum_burst, BURST, MPI_Accumulate(data, 1, MPI_LONG, target, at, 1, MPI_LONG, MPI_SUM, win))

static long lock_put(int bytes, int times) {
    for (int i = 0; i < times && rank == ORIGIN; i++) {
        MPI_Win_lock(MPI_LOCK_EXCLUSIVE, target, 0, win);
        MPI_Put(data, bytes, MPI_BYTE, target, base, bytes, MPI_BYTE, win);
        MPI_Win_unlock(target, win);
    }
    return WALL;
}

static long busy_target(int bytes, int times) {
    long nanos = 0;
    for (int i = 0; i < times; i++) {
        MPI_Barrier(MPI_COMM_WORLD);
        long end = now() + (rank == target ? BUSY_NANOS : HEAD_START_NANOS);
        while (now() < end) {
        }
        if (rank == ORIGIN) {
            long start = now();
            lock_put(bytes, 1);
            nanos += now() - start;
        }
    }
    return nanos;
}

static long ping_pong(int bytes, int times) {
    for (int i = 0; i < times; i++) {
        if (rank == ORIGIN) {
            MPI_Send(data, bytes, MPI_BYTE, target, 0, MPI_COMM_WORLD);
            MPI_Recv(result, bytes, MPI_BYTE, target, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        } else if (rank == target) {
            MPI_Recv(result, bytes, MPI_BYTE, ORIGIN, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
            MPI_Send(data, bytes, MPI_BYTE, ORIGIN, 0, MPI_COMM_WORLD);
        }
    }
    return WALL;
}

static long message_burst(int bytes, int times) {
    MPI_Request requests[BURST];
    MPI_Status statuses[BURST];
    for (int i = 0; i < times && (rank == ORIGIN || rank == target); i++) {
        for (int k = 0; k < BURST; k++) {
            if (rank == ORIGIN) {
                MPI_Isend(data, bytes, MPI_BYTE, target, 0, MPI_COMM_WORLD, &requests[k]);
            } else {
                MPI_Irecv(result + k * bytes, bytes, MPI_BYTE, ORIGIN, 0, MPI_COMM_WORLD, &requests[k]);
            }
        }
        MPI_Waitall(BURST, requests, statuses);
        ping_pong(0, 1);
    }
    return WALL;
}

static long barrier(int bytes, int times) {
    (void) bytes;
    for (int i = 0; i < times; i++) {
        MPI_Barrier(MPI_COMM_WORLD);
    }
    return WALL;
}

static long allreduce(int bytes, int times) {
    for (int i = 0; i < times; i++) {
        MPI_Allreduce(data, result, bytes / 8, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    }
    return WALL;
}

static char *zeros(MPI_Aint bytes) {
    char *memory;
    MPI_Alloc_mem(bytes, MPI_INFO_NULL, &memory);
    return memset(memory, 0, bytes);
}

static void measure_window(const char *flavour) {
    MPI_Win_lock_all(0, win);
    measure(flavour, "put", SIZES, 1, put);
    measure(flavour, "get", SIZES, 1, get);
    measure(flavour, "sum", SIZES, 1, sum);
    measure(flavour, "fetch_add", WORD, 1, fetch_add);
    measure(flavour, "compare_swap", WORD, 1, compare_swap);
    measure(flavour, "put_burst", BURST_SIZES, BURST, put_burst);
    measure(flavour, "get_burst", BURST_SIZES, BURST, get_burst);
    measure(flavour, "sum_burst", WORD, BURST, sum_burst);
    MPI_Win_unlock_all(win);
    measure(flavour, "lock_put", WORD, 1, lock_put);
    measure(flavour, "busy_target", WORD, 1, busy_target);
    MPI_Barrier(MPI_COMM_WORLD);
}

static void measure_windows(void) {
    MPI_Aint own = rank == target ? LARGEST : 0;
    char *memory;
    MPI_Win_allocate(own, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &memory, &win);
    memset(memory, 0, own);
    measure_window("allocate");
    MPI_Win_free(&win);

    memory = zeros(LARGEST);
    MPI_Win_create(memory, own, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
    measure_window("create");
    MPI_Win_free(&win);

    MPI_Win_create_dynamic(MPI_INFO_NULL, MPI_COMM_WORLD, &win);
    if (rank == target) {
        MPI_Win_attach(win, memory, LARGEST);
        MPI_Get_address(memory, &base);
    }
    MPI_Bcast(&base, 1, MPI_AINT, target, MPI_COMM_WORLD);
    measure_window("dynamic");
    if (rank == target) {
        MPI_Win_detach(win, memory);
    }
    MPI_Win_free(&win);
    MPI_Free_mem(memory);
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &target);
    target--;
    if (target == ORIGIN || regcomp(&wanted, argc > 1 ? argv[1] : ".", REG_EXTENDED | REG_NOSUB) != 0) {
        fprintf(stderr, "headline needs at least 2 ranks, and its argument must be an extended regular expression\n");
        MPI_Abort(MPI_COMM_WORLD, 2);
    }
    data = zeros(LARGEST);
    result = zeros(LARGEST);
    measure_windows();
    measure("message", "ping_pong", SIZES, 2, ping_pong);
    measure("message", "burst", BURST_SIZES, BURST, message_burst);
    measure("world", "barrier", EMPTY, 1, barrier);
    measure("world", "allreduce", SIZES, 1, allreduce);
    MPI_Free_mem(data);
    MPI_Free_mem(result);
    return MPI_Finalize();
}
