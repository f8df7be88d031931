/**
 * MPI for Java: one-sided communication ({@link mpi.Win}), messages and collectives. Start at {@link mpi.MPI}.
 *
 * <h2>Buffers</h2>
 *
 * A data buffer is a primitive array, a heap or direct {@link java.nio.Buffer}, or a {@link
 * java.lang.foreign.MemorySegment}. It is taken as raw bytes from its index 0, whatever its position and limit, and is
 * bounds-checked. Anything else, a buffer that is too short, a read-only one that would be written, and arithmetic on
 * one that is not in native byte order are {@code ERR_BUFFER}.
 *
 * <h2>Errors</h2>
 *
 * A call that fails runs the {@link mpi.Errhandler} of its window or communicator, or else that of {@code
 * COMM_WORLD}. The handler either ends the job, which is the default, or lets the call throw {@link
 * mpi.MPIException}. Before {@code Init} and after {@code Finalize}, calls throw without running a handler.
 */
@NullMarked
package mpi;

import org.jspecify.annotations.NullMarked;
