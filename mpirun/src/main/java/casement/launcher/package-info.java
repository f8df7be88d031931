/**
 * The launcher. {@code plan} turns a command line into a plan, {@code job} runs it, and {@code agent} is the part that
 * works on each host. Each uses only those after it in the order {@code job}, {@code plan}, {@code agent}.
 */
@NullMarked
package casement.launcher;

import org.jspecify.annotations.NullMarked;
