/** Links between ranks over TCP, and the OSC component that runs windows over them. */
@NullMarked
package casement.tcp;

import org.jspecify.annotations.NullMarked;
