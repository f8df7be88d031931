// A first window. Each rank puts a number into the next rank's memory, and then gets it back from there.
//
//     bin/mpirun -np 4 examples/PutAndGet.java

import static java.lang.foreign.ValueLayout.JAVA_INT;

import mpi.*;

void main(String[] args) {
    MPI.Init(args);
    Intracomm world = MPI.COMM_WORLD;
    int rank = world.getRank();
    int next = (rank + 1) % world.getSize();
    int previous = (rank + world.getSize() - 1) % world.getSize();

    // Every rank offers one int, and displacements count in ints.
    try (Win win = Win.allocate(Integer.BYTES, Integer.BYTES, MPI.INFO_NULL, world)) {
        int[] sent = {100 + rank};
        win.fence(0);
        win.put(sent, 1, MPI.INT, next, 0, 1, MPI.INT);
        win.fence(0); // Every rank's put has landed.
        int received = win.memory().get(JAVA_INT, 0);

        int[] fetched = new int[1];
        win.get(fetched, 1, MPI.INT, next, 0, 1, MPI.INT);
        win.fence(0); // Only now may the result be read.

        if (received != 100 + previous || fetched[0] != sent[0]) {
            throw new AssertionError("received " + received + " and fetched " + fetched[0]);
        }
        System.out.printf("rank %d was given %d, and found %d at rank %d%n", rank, received, fetched[0], next);
    }
    MPI.Finalize();
}
