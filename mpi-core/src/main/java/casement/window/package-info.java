/**
 * Windows above their modules: creation, the choice of modules, epochs, and the way of each operation to its target.
 */
@NullMarked
package casement.window;

import org.jspecify.annotations.NullMarked;
