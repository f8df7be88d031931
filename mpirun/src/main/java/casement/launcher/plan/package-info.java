/** From a command line to a {@link casement.launcher.plan.JobPlan}: what runs where. Nothing here starts a rank. */
@NullMarked
package casement.launcher.plan;

import org.jspecify.annotations.NullMarked;
