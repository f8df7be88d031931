package mpi;

/** An MPI object that can be released, by {@link #free()} or by try-with-resources. */
public interface Freeable extends AutoCloseable {
    /** Releases the object, which becomes a null handle: using it again is an error. */
    void free();

    /** Frees the object unless it is free already. */
    @Override
    void close();
}
