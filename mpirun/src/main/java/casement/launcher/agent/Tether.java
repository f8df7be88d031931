package casement.launcher.agent;

import casement.pmi.PmiLine;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * One end of the connection between the launcher and a remote agent, over the standard streams of ssh or srun. An idle
 * end sends heartbeats. Neither end runs the user's code, so a busy or paused rank cannot silence them.
 */
public final class Tether {
    private static final long HEARTBEAT_MS = 250;
    private static final String HEARTBEAT = "heartbeat";
    private static final PmiLine HANG_UP = PmiLine.of("hang-up");

    private final StreamWire wire;
    private final BlockingQueue<PmiLine> outgoing;
    private volatile boolean delivering;
    private volatile long lastHeard = System.nanoTime();

    /** Makes {@link #send} wait while {@code backlog} messages are unsent. */
    public Tether(InputStream in, OutputStream out, int backlog) {
        wire = new StreamWire(in, out);
        outgoing = new LinkedBlockingQueue<>(backlog);
        Processes.attend("tether", this::writeAll);
    }

    /** Queues a message. */
    public void send(PmiLine message) {
        try {
            outgoing.put(message);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Closes the connection once the queued messages are out. */
    public void hangUp() {
        send(HANG_UP);
    }

    /** Delivers messages on the calling thread until the other end hangs up or the connection breaks. */
    public void listen(Consumer<PmiLine> receiver) {
        try {
            for (PmiLine message = wire.receive(); message != null; message = wire.receive()) {
                delivering = true;
                // A line without a command is the chatter of a login script.
                if (!message.command().isEmpty() && !message.command().equals(HEARTBEAT)) {
                    receiver.accept(message);
                }
                lastHeard = System.nanoTime();
                delivering = false;
            }
        } catch (IOException e) {
            // The caller treats every end alike: expected or not, it knows which.
        }
    }

    /** Tells whether nothing has come for so long. Time that this end spent on a slow receiver does not count. */
    public boolean silentFor(Duration time) {
        return !delivering && System.nanoTime() - lastHeard > time.toNanos();
    }

    private void writeAll() {
        try (wire) {
            while (true) {
                PmiLine message = outgoing.poll(HEARTBEAT_MS, TimeUnit.MILLISECONDS);
                if (message == HANG_UP) {
                    return;
                }
                wire.send(message == null ? PmiLine.of(HEARTBEAT) : message);
            }
        } catch (IOException | InterruptedException e) {
            // The reading side reports a broken connection.
        }
    }
}
