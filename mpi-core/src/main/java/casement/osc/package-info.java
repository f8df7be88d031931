/** The service interface of one-sided communication (OSC) modules. */
@NullMarked
package casement.osc;

import org.jspecify.annotations.NullMarked;
