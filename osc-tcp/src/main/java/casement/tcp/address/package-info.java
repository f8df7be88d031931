/** Where a rank listens, and which of a peer's addresses are worth trying. */
@NullMarked
package casement.tcp.address;

import org.jspecify.annotations.NullMarked;
