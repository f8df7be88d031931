/** The OSC component for ranks of one node. Its heap, segments and rings are in the packages below. */
@NullMarked
package casement.shm;

import org.jspecify.annotations.NullMarked;
