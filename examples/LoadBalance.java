// Counts primes in tasks of unequal cost. A rank that is free draws the next task from a counter in rank 0's window. No
// rank is set aside to hand out work: rank 0 computes like the others.
//
//     bin/mpirun -np 4 examples/LoadBalance.java

import mpi.*;

static final long TASKS = 200;
static final long NUMBERS_PER_TASK = 5_000;
static final long PRIMES_BELOW_A_MILLION = 78_498;

void main(String[] args) {
    MPI.Init(args);
    Intracomm world = MPI.COMM_WORLD;
    long[] primes = {0};
    int done = 0;

    try (Win counter = Win.allocate(Long.BYTES, Long.BYTES, MPI.INFO_NULL, world)) {
        counter.lockAll(0);
        for (long task = counter.fetchAndAdd(0, 0, 1); task < TASKS; task = counter.fetchAndAdd(0, 0, 1)) {
            primes[0] +=
                    LongStream.range(task * NUMBERS_PER_TASK, (task + 1) * NUMBERS_PER_TASK)
                            .filter(this::isPrime)
                            .count();
            done++;
        }
        counter.unlockAll();
    }
    IO.println("rank " + world.getRank() + " did " + done + " tasks");

    world.allReduce(primes, 1, MPI.LONG, MPI.SUM);
    if (primes[0] != PRIMES_BELOW_A_MILLION) {
        throw new AssertionError("counted " + primes[0] + " primes");
    }
    if (world.getRank() == 0) {
        IO.println("there are " + primes[0] + " primes below a million");
    }
    MPI.Finalize();
}

boolean isPrime(long number) {
    for (long divisor = 2; divisor * divisor <= number; divisor++) {
        if (number % divisor == 0) {
            return false;
        }
    }
    return number >= 2;
}
