// Keeps one copy of a table of sines on each node, however many ranks run there. They fill it together, and then each
// reads all of it with plain loads.
//
//     bin/mpirun -np 4 --simulate-nodes 2 examples/SharedTable.java

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import mpi.*;

static final long ENTRIES = 2_000_000;
static final double STEP = Math.PI / ENTRIES;

void main(String[] args) {
    MPI.Init(args);
    Intracomm node = MPI.COMM_WORLD.splitType(Comm.TYPE_SHARED, 0, MPI.INFO_NULL);
    int rank = node.getRank();
    int ranks = node.getSize();

    long bytes = rank == 0 ? ENTRIES * Double.BYTES : 0;
    try (Win win = Win.allocateShared(bytes, Double.BYTES, MPI.INFO_NULL, node)) {
        MemorySegment sines = win.sharedQuery(0);
        for (long i = ENTRIES * rank / ranks; i < ENTRIES * (rank + 1) / ranks; i++) {
            sines.setAtIndex(JAVA_DOUBLE, i, Math.sin(i * STEP));
        }
        win.fence(0); // Every rank now sees every rank's stores.

        double area = 0;
        for (long i = 0; i < ENTRIES; i++) {
            area += sines.getAtIndex(JAVA_DOUBLE, i) * STEP;
        }
        if (Math.abs(area - 2) > 1e-9) {
            throw new AssertionError("the area under the sine is " + area + ", not 2");
        }
    }
    if (rank == 0) {
        IO.println("one table of " + bytes / 1_000_000 + " MB served this node's " + ranks + " rank(s)");
    }
    node.free();
    MPI.Finalize();
}
