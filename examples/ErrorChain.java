// Makes two mistakes on a window whose errors are logged, recorded and then thrown, and goes on using the window. With
// ERRORS_ARE_FATAL at the end of the chain, the first mistake would be logged and then end the job.
//
//     bin/mpirun -np 2 examples/ErrorChain.java

import mpi.*;

void main(String[] args) {
    MPI.Init(args);
    Intracomm world = MPI.COMM_WORLD;
    int next = (world.getRank() + 1) % world.getSize();

    List<Integer> recorded = new ArrayList<>();
    Errhandler log = Errhandler.of(error -> IO.println("logged: " + error.getMessage()));
    Errhandler record = Errhandler.of(error -> recorded.add(error.getErrorClass()));

    try (Win win = Win.allocate(4 * Long.BYTES, Long.BYTES, MPI.INFO_NULL, world)) {
        win.setName("scores");
        win.setErrhandler(log.andThen(record).andThen(MPI.ERRORS_RETURN));

        mustThrow(() -> win.putLong(next, 0, 42)); // No epoch is open.
        win.lock(MPI.LOCK_EXCLUSIVE, next, 0);
        mustThrow(() -> win.putLong(next, 4, 42)); // The window ends at displacement 3.
        win.putLong(next, 3, 42);
        long stored = win.getLong(next, 3);
        win.unlock(next);

        if (stored != 42 || !recorded.equals(List.of(MPI.ERR_RMA_SYNC, MPI.ERR_RMA_RANGE))) {
            throw new AssertionError("stored " + stored + ", and recorded the classes " + recorded);
        }
    }
    MPI.Finalize();
}

void mustThrow(Runnable mistake) {
    try {
        mistake.run();
    } catch (MPIException expected) {
        return;
    }
    throw new AssertionError("the mistake went unnoticed");
}
