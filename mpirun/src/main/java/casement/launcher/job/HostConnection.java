package casement.launcher.job;

import casement.pmi.PmiLine;
import java.time.Duration;

/** The launcher's way to one host's agent. However the connection ends, its last message is {@code DONE}. */
interface HostConnection {
    /** Sends a message without waiting. */
    void send(PmiLine message);

    /** Gives the host up if nothing has come from it for {@code timeout}. */
    default void checkAlive(Duration timeout) {}
}
