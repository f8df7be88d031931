/** Netty channels from the first packet until they are ready for frames, and the event loop that runs them. */
@NullMarked
package casement.tcp.connection;

import org.jspecify.annotations.NullMarked;
