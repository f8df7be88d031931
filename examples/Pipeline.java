// Passes blocks down a line of ranks, each of which adds 1 to every number. A signal that travels with a block tells
// the next rank that it is there, and one that travels back says that its slot is free again.
//
//     bin/mpirun -np 4 examples/Pipeline.java

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import mpi.*;

static final int BLOCKS = 100;
static final int LENGTH = 256;
static final int SLOTS = 4;

// The window, in longs: two counters, and then the slots.
static final long ARRIVED_HERE = 0;
static final long TAKEN_BY_NEXT = 1;
static final long FIRST_SLOT = 2;

void main(String[] args) {
    MPI.Init(args);
    Intracomm world = MPI.COMM_WORLD;
    int rank = world.getRank();
    int stages = world.getSize();
    long[] block = new long[LENGTH];

    try (Win win = Win.allocate((FIRST_SLOT + SLOTS * LENGTH) * Long.BYTES, Long.BYTES, MPI.INFO_NULL, world)) {
        win.lockAll(0);
        for (long number = 0; number < BLOCKS; number++) {
            long slot = FIRST_SLOT + number % SLOTS * LENGTH;
            if (rank == 0) {
                Arrays.fill(block, number);
            } else {
                win.waitUntil(ARRIVED_HERE, Comparison.GT, number);
                MemorySegment.copy(win.memory(), JAVA_LONG, slot * Long.BYTES, block, 0, LENGTH);
                win.putSignal(null, 0, MPI.LONG, rank - 1, 0, 0, MPI.LONG, TAKEN_BY_NEXT, 1, MPI.SUM);
            }

            Arrays.setAll(block, i -> block[i] + 1);

            if (rank < stages - 1) {
                win.waitUntil(TAKEN_BY_NEXT, Comparison.GT, number - SLOTS);
                win.putSignal(block, LENGTH, MPI.LONG, rank + 1, slot, LENGTH, MPI.LONG, ARRIVED_HERE, 1, MPI.SUM);
            } else {
                check(block, number + stages);
            }
        }
        win.unlockAll();
    }
    if (rank == stages - 1) {
        IO.println(BLOCKS + " blocks passed through every stage");
    }
    MPI.Finalize();
}

void check(long[] block, long expected) {
    if (Arrays.stream(block).anyMatch(value -> value != expected)) {
        throw new AssertionError("expected only " + expected + " in " + Arrays.toString(block));
    }
}
