/**
 * The collective algorithms, each written once, as a function from a call's shape to one rank's {@link
 * casement.collective.schedule.Schedule}. Nothing here communicates or touches data.
 *
 * <p>Algorithms see packed bytes only. Which one is chosen depends only on what every rank of the call knows, never on
 * a rank's datatype, container or timing, so the ranks agree and a reduction always associates its operands alike.
 */
@NullMarked
package casement.collective.schedule;

import org.jspecify.annotations.NullMarked;
