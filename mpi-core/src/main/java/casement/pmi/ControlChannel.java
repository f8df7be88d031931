package casement.pmi;

import java.io.IOException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A rank's second connection to Casement's launcher. A thread of its own listens on it, so it works whatever the
 * application's threads are doing.
 *
 * <pre>
 * rank to launcher   control rank=R                    first message
 *                    abort status=N lost=R text=TEXT   end the job; lost is the peer that vanished, or -1
 *                    report text=TEXT                  the answer to ask
 * launcher to rank   ask                               for the rank's state
 * </pre>
 *
 * If the launcher hangs up, it is dead or the job is over, and the rank halts.
 */
final class ControlChannel implements Runnable {
    private final Wire wire;
    private volatile @Nullable Supplier<String> reporter;
    private volatile boolean closed;

    private ControlChannel(Wire wire) {
        this.wire = wire;
    }

    static ControlChannel open(Wire wire, int rank) throws IOException {
        wire.send(PmiLine.of("control").with("rank", rank));
        ControlChannel channel = new ControlChannel(wire);
        Thread listener = new Thread(channel, "casement-control");
        listener.setDaemon(true);
        listener.start();
        return channel;
    }

    void describeWith(Supplier<String> reporter) {
        this.reporter = reporter;
    }

    void abort(int status, int lostPeer, String message) throws IOException {
        wire.send(PmiLine.of("abort").with("status", status).with("lost", lostPeer).withText("text", message));
    }

    /** Ends the listener too: the JVM delays its exit by 300 ms for a thread that is in a system call. */
    void close() throws IOException {
        closed = true;
        wire.close();
    }

    @Override
    public void run() {
        try {
            while (wire.receive() != null) {
                wire.send(PmiLine.of("report").withText("text", state()));
            }
        } catch (IOException e) {
            // A reset means the same as a hang-up.
        }
        if (!closed) {
            Runtime.getRuntime().halt(1);
        }
    }

    private String state() {
        Supplier<String> known = reporter;
        try {
            return known == null ? "" : known.get();
        } catch (RuntimeException e) {
            return "no report: " + e;
        }
    }
}
