/** Runs JUnit Jupiter tests on the ranks of a real job. Start at {@link mpi.junit.MpiTest}. */
@NullMarked
package mpi.junit;

import org.jspecify.annotations.NullMarked;
