/**
 * Runs collective calls. {@link casement.collective.Collectives} checks a call's arguments and describes it as a {@link
 * casement.collective.Call}, which finds its schedule and has an {@code Execution} carry it out.
 *
 * <p>Blocking calls run on the calling thread, and talk to ranks of the same node through {@code Mailboxes} in shared
 * memory. Everything else travels as messages. Every message bears a stamp of the communicator's {@code History} of
 * calls, so ranks whose calls differ notice it.
 */
@NullMarked
package casement.collective;

import org.jspecify.annotations.NullMarked;
