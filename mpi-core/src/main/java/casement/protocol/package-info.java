/** The RMA protocol, written once over links: for other nodes, and for memory on this node that cannot be mapped. */
@NullMarked
package casement.protocol;

import org.jspecify.annotations.NullMarked;
