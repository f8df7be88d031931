/** The profiling interface. An {@link mpi.tools.Interceptor} sees every MPI call that a program makes. */
@NullMarked
package mpi.tools;

import org.jspecify.annotations.NullMarked;
