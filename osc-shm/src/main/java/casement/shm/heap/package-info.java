/** The shared heap: one segment per process, from which all of the library's memory is carved. */
@NullMarked
package casement.shm.heap;

import org.jspecify.annotations.NullMarked;
