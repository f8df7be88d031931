/**
 * The launcher. {@code plan} turns a command line into a plan, {@code job} runs it, {@code recording} writes its
 * profile and trace, and {@code agent} is the part that works on each host. Each uses only those after it in the order
 * {@code job}, {@code recording}, {@code plan}, {@code agent}.
 */
@NullMarked
package casement.launcher;

import org.jspecify.annotations.NullMarked;
