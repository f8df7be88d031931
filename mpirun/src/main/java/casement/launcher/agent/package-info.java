/**
 * The part of the launcher that runs on each host: it starts that host's ranks, serves them PMI, passes on their output
 * and cleans up after them. {@link casement.launcher.agent.Protocol} lists what it says and hears.
 */
@NullMarked
package casement.launcher.agent;

import org.jspecify.annotations.NullMarked;
