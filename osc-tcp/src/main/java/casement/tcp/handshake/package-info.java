/** The challenge and response that admit a connection to a job. Nothing here touches a socket. */
@NullMarked
package casement.tcp.handshake;

import org.jspecify.annotations.NullMarked;
