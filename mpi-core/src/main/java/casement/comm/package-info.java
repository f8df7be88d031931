/** Communicators: how ranks agree on new ones, how many may be live, and their topologies. */
@NullMarked
package casement.comm;

import org.jspecify.annotations.NullMarked;
