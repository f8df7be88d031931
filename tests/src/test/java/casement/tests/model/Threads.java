package casement.tests.model;

import mpi.MPI;

/** The thread level of a program. The library takes other paths below {@code THREAD_MULTIPLE} than at it. */
enum Threads {
    SINGLE(MPI.THREAD_SINGLE),
    /** Several threads, which take turns. */
    SERIALIZED(MPI.THREAD_SERIALIZED),
    MULTIPLE(MPI.THREAD_MULTIPLE);

    final int level;

    Threads(int level) {
        this.level = level;
    }
}
