/**
 * Ordered, reliable frames between ranks, and the engine that moves them. Messages and the RMA protocol are written
 * over this package; transports implement it.
 */
@NullMarked
package casement.link;

import org.jspecify.annotations.NullMarked;
