package mpi.junit;

/**
 * Chooses the job that an {@link MpiTest} runs on, in place of the annotation's ranks, nodes and settings. Implement it
 * on an argument of a parameterised test, or on a parameterised test class.
 */
public interface Placed {
    /** The job to run on. */
    Placement placement();
}
