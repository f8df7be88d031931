/** The running job as one process sees it: starts the layers below in order, and stops them again. */
@NullMarked
package casement.job;

import org.jspecify.annotations.NullMarked;
