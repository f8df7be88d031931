package casement.message;

import casement.error.MpiError;
import casement.link.Operation;
import org.jspecify.annotations.Nullable;

/** What sends and receives have in common: they give up once the rank that they need has called {@code Finalize}. */
public abstract sealed class MessageOperation extends Operation permits Send, Receive {
    final Messenger messenger;
    final Payload payload = new Payload();

    MessageOperation(Messenger messenger) {
        this.messenger = messenger;
    }

    /**
     * Why the unfinished operation can never finish, if that is known. The first call may only ask the peer, so this is
     * for waits that have stalled.
     */
    abstract @Nullable MpiError whyHopeless();

    /** Ends an operation that no peer has matched. */
    abstract void abandon(@Nullable MpiError reason);

    @Override
    public final void stalled() {
        MpiError reason = whyHopeless();
        if (reason != null) {
            abandon(reason);
        }
    }
}
