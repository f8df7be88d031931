/**
 * Shows the public calls to tools. The classes of {@code mpi} hold no hook as they are compiled, so a program without
 * tools pays nothing. When {@link casement.intercept.Tools} finds one, it has the JVM replace each public method by one
 * that calls {@link casement.intercept.Hook} on its way in and out.
 */
@NullMarked
package casement.intercept;

import org.jspecify.annotations.NullMarked;
