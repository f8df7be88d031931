/**
 * Point-to-point messages, written once over {@link casement.link}.
 *
 * <p>{@link casement.message.Messenger} is the entry. A {@link casement.message.Send} either pushes its data behind the
 * envelope (eager) or offers it and waits for the matching {@link casement.message.Receive} (rendezvous). {@code
 * MessageFrames} describes both protocols. The engine's lock guards everything here unless a method says otherwise.
 */
@NullMarked
package casement.message;

import org.jspecify.annotations.NullMarked;
