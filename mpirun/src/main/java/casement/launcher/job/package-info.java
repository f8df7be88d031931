/** Runs a planned job: it joins the hosts' agents together, merges their output and decides how the job has ended. */
@NullMarked
package casement.launcher.job;

import org.jspecify.annotations.NullMarked;
