/** Memory that several processes map, and the two ways to get it from the operating system. */
@NullMarked
package casement.shm.segment;

import org.jspecify.annotations.NullMarked;
