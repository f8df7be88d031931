/** The operating system: the few C library calls that Java lacks, and how much memory is left. */
@NullMarked
package casement.os;

import org.jspecify.annotations.NullMarked;
