package casement.message;

import casement.error.MpiError;
import casement.link.Wait;
import casement.link.Waiting;
import org.jspecify.annotations.Nullable;

/** The wait for a matching message to be in the unexpected queue. */
final class Probe implements Wait {
    private final Messenger messenger;
    private final Context context;
    private final int source;
    private final int tag;
    private @Nullable MpiError hopeless;

    Probe(Messenger messenger, Context context, int source, int tag) {
        this.messenger = messenger;
        this.context = context;
        this.source = source;
        this.tag = tag;
    }

    /** Returns the message, which stays queued. */
    Envelope await() {
        // Another thread may receive the message between the end of the wait and this thread's turn with the lock.
        while (true) {
            messenger.engine().await(this);
            Envelope message = messenger.peek(context, source, tag);
            if (message != null) {
                return message;
            }
            MpiError.throwIfAny(hopeless);
        }
    }

    @Override
    public boolean isOver() {
        return hopeless != null || messenger.peek(context, source, tag) != null;
    }

    @Override
    public Waiting describe() {
        return context.waitingFor("a message from", source, tag);
    }

    @Override
    public void stalled() {
        hopeless = messenger.whyNothingCanCome(context, source, tag);
    }
}
