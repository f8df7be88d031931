/** The transport between the ranks of one node: rings in the shared heaps, and a doorbell for each rank. */
@NullMarked
package casement.shm.link;

import org.jspecify.annotations.NullMarked;
