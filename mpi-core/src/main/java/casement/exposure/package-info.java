/**
 * A window's memory at one rank, and the code that applies operations to it. An origin on the same node runs this code
 * on its own mapping; the owner runs it for frames that arrive.
 */
@NullMarked
package casement.exposure;

import org.jspecify.annotations.NullMarked;
