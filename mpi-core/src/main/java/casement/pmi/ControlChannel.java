package casement.pmi;

import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * A rank's second connection to Casement's launcher. A thread of its own listens on it, so it works whatever the
 * application's threads are doing.
 *
 * <pre>
 * rank to launcher   control rank=R                    first message
 *                    abort status=N lost=R text=TEXT   end the job; lost is the peer that vanished, or -1
 *                    report topic=WORD text=TEXT       an answer to ask, or sent unasked
 * launcher to rank   ask topic=WORD
 * </pre>
 *
 * If the launcher hangs up, it is dead or the job is over, and the rank halts.
 */
final class ControlChannel implements Runnable {
    private final Wire wire;
    private final Map<String, Supplier<String>> reporters = new ConcurrentHashMap<>();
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

    void answer(String topic, Supplier<String> reporter) {
        reporters.put(topic, reporter);
    }

    void report(String topic, String text) throws IOException {
        wire.send(PmiLine.of("report").with("topic", topic).withText("text", text));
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
            for (PmiLine request = wire.receive(); request != null; request = wire.receive()) {
                String topic = request.word("topic");
                report(topic, compose(topic));
            }
        } catch (IOException e) {
            // A reset means the same as a hang-up.
        }
        if (!closed) {
            Runtime.getRuntime().halt(1);
        }
    }

    private String compose(String topic) {
        Supplier<String> reporter = reporters.get(topic);
        try {
            return reporter == null ? "" : reporter.get();
        } catch (RuntimeException e) {
            return "no report: " + e;
        }
    }
}
