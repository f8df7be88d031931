/** What makes ranks start quickly. */
@NullMarked
package casement.startup;

import org.jspecify.annotations.NullMarked;
