/** The error classes of MPI, and the exception that carries one from the internals to the public call. */
@NullMarked
package casement.error;

import org.jspecify.annotations.NullMarked;
