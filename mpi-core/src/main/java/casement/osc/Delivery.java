package casement.osc;

import casement.type.Packer;
import casement.type.TypedBuffer;

/** The copy of a staged result into the user's buffer. It happens once, whichever thread gets to it. */
public final class Delivery {
    private final TypedBuffer staged;
    private final TypedBuffer destination;
    private boolean done;

    /** Describes the copy, which {@link #deliver} makes once the staged data is complete. */
    public Delivery(TypedBuffer staged, TypedBuffer destination) {
        this.staged = staged;
        this.destination = destination;
    }

    /** The user's buffer. */
    public TypedBuffer destination() {
        return destination;
    }

    /** Makes the copy if it is still owed. Returns false if the destination is confined to another thread. */
    public synchronized boolean deliver() {
        if (!done && destination.memory().isAccessibleBy(Thread.currentThread())) {
            done = true;
            Packer.copy(staged, destination);
            destination.writeBack();
        }
        return done;
    }
}
