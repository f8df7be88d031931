/** The run-time settings: their names, defaults, meanings and legal values. */
@NullMarked
package casement.settings;

import org.jspecify.annotations.NullMarked;
