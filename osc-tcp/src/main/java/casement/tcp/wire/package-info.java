/** Frames and bulk payloads as a stream of bytes. It works on any byte channel, and knows nothing of ranks. */
@NullMarked
package casement.tcp.wire;

import org.jspecify.annotations.NullMarked;
