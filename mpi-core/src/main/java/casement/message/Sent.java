package casement.message;

import casement.link.Operation;
import casement.link.Waiting;

/** Stands for every send that was over before its call returned. It never changes, so one serves them all. */
final class Sent extends Operation {
    static final Sent INSTANCE = new Sent();

    private Sent() {
        complete(null);
    }

    @Override
    public Waiting describe() {
        return Waiting.on("a send that is over");
    }
}
