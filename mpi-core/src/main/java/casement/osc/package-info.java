/**
 * The service interface of one-sided communication (OSC) modules.
 *
 * <p>A jar lists an {@link casement.osc.OscComponent} in {@code META-INF/services}. Each window asks every component
 * about each of its ranks, and routes the rank to the best offer. The component makes an {@link
 * casement.osc.OscModule} for the window, and the module an {@link casement.osc.Endpoint} for each rank that it serves.
 * Arguments, epochs and the bounds of fixed windows are checked above the modules. A module reports a failure by
 * throwing {@link casement.error.MpiError}, which goes to the window's error handler.
 *
 * <p>The interface is this package and the types in its signatures. Each type says which threads call it. {@code
 * examples/osc-module} is a whole module.
 */
@NullMarked
package casement.osc;

import org.jspecify.annotations.NullMarked;
