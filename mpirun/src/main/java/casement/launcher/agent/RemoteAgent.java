package casement.launcher.agent;

import casement.pmi.PmiLine;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;

/** The process that the launcher starts on another host: an {@link Agent} that talks over its standard streams. */
public final class RemoteAgent {
    /** The first argument of {@code bin/mpirun} that makes it an agent. The second is the host timeout in seconds. */
    public static final String OPTION = "--agent";

    /** Few enough that ranks which print faster than the user reads are slowed down. */
    private static final int BACKLOG = 64;

    private static final Duration CHECK_INTERVAL = Duration.ofMillis(100);

    private RemoteAgent() {}

    /** Serves one job, until it is over or the launcher is gone or has been silent for {@code timeout}. */
    public static void serve(Duration timeout) throws IOException, InterruptedException {
        OutputStream out = new FileOutputStream(FileDescriptor.out);
        out.write('\n'); // ends any line that a login script has left open
        Tether tether = new Tether(new FileInputStream(FileDescriptor.in), out, BACKLOG);
        tether.send(PmiLine.of(Protocol.HELLO).withText("version", Installation.version()));
        try (Agent agent = new Agent(tether::send, Agent.Input.FORWARDED)) {
            Runtime.getRuntime().addShutdownHook(new Thread(agent::close));
            // The launcher hangs up when it has seen DONE, so nothing is still unsent then.
            Thread listener = Processes.attend("listener", () -> tether.listen(agent::accept));
            while (!listener.join(CHECK_INTERVAL)) {
                if (tether.silentFor(timeout)) {
                    return;
                }
            }
        }
    }
}
