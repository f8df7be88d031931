package casement.launcher.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import casement.launcher.agent.Agent;
import casement.launcher.agent.Installation;
import casement.launcher.agent.Processes;
import casement.launcher.agent.Protocol;
import casement.launcher.agent.Tether;
import casement.pmi.PmiLine;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/** An agent at the far end of a connector: an ssh or srun process. */
final class RemoteHost implements HostConnection {
    private static final int MAX_COMPLAINT_BYTES = 4096;
    private static final int INPUT_PIECE_BYTES = 64 << 10;
    private static final Duration EXIT_WAIT = Duration.ofSeconds(1);

    private final Process connector;
    private final Tether tether;
    private final InputStream input;
    private final Consumer<PmiLine> launcher;
    private final Thread complaintReader;
    private final Semaphore inputWanted = new Semaphore(0);
    private final AtomicBoolean ended = new AtomicBoolean();
    private volatile String complaint = "";
    private volatile boolean greeted;
    private volatile boolean agentDone;
    private boolean forwardingInput;

    /** Starts the connector and returns at once. {@code input} is read only if rank 0 turns out to be on this host. */
    RemoteHost(List<String> command, InputStream input, Consumer<PmiLine> launcher) throws IOException {
        this.input = input;
        this.launcher = launcher;
        connector = Processes.detached(command).start();
        tether = new Tether(connector.getInputStream(), connector.getOutputStream(), Integer.MAX_VALUE);
        complaintReader = Processes.attend("connector", this::readComplaint);
        Processes.attend("host", this::listen);
    }

    @Override
    public void send(PmiLine message) {
        tether.send(message);
    }

    @Override
    public void checkAlive(Duration timeout) {
        if (!agentDone && tether.silentFor(timeout)) {
            end("no answer for " + timeout.toSeconds() + " s (the setting host_timeout)");
        }
    }

    private void listen() {
        try {
            tether.listen(this::receive);
            connector.waitFor(EXIT_WAIT);
            complaintReader.join(EXIT_WAIT);
            String status = connector.isAlive() ? "" : " with status " + connector.exitValue();
            end(greeted ? "the connection was lost" : "cannot start Casement there; the connection ended" + status);
        } catch (InterruptedException | RuntimeException e) {
            end(e.toString());
        }
    }

    private void receive(PmiLine message) {
        switch (message.command()) {
            case Protocol.HELLO -> {
                greeted = true;
                if (!message.text("version").equals(Installation.version())) {
                    end("it has Casement " + message.text("version") + ", and this host " + Installation.version());
                }
            }
            case Protocol.INPUT -> {
                if (!forwardingInput) {
                    forwardingInput = true;
                    Processes.attend("input", this::forwardInput);
                }
                inputWanted.release();
            }
            case Protocol.DONE -> {
                agentDone = true;
                tether.hangUp();
                Processes.attend("hang-up", this::awaitExit);
            }
            default -> {
                if (greeted) {
                    launcher.accept(message);
                }
            }
        }
    }

    private void awaitExit() {
        try {
            connector.waitFor(EXIT_WAIT);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        end("");
    }

    /** Ends the connector. Unless the agent has finished its work, that fails the job for the given reason. */
    private void end(String reason) {
        if (ended.getAndSet(true)) {
            return;
        }
        if (!agentDone) {
            launcher.accept(Agent.failure(1, complaint.isEmpty() ? reason : reason + "\n" + complaint));
            tether.hangUp();
        }
        connector.descendants().forEach(ProcessHandle::destroy);
        connector.toHandle().destroy();
        launcher.accept(PmiLine.of(Protocol.DONE));
    }

    /** Keeps what the connector and the remote shell print, which is worth showing only if the connection fails. */
    private void readComplaint() {
        try (InputStream errors = connector.getErrorStream()) {
            complaint = new String(errors.readNBytes(MAX_COMPLAINT_BYTES), UTF_8).replace("\r", "").strip();
            errors.transferTo(OutputStream.nullOutputStream());
        } catch (IOException e) {
            complaint = e.toString();
        }
    }

    private void forwardInput() {
        byte[] piece = new byte[INPUT_PIECE_BYTES];
        int count;
        do {
            inputWanted.acquireUninterruptibly();
            try {
                count = Math.max(input.read(piece), 0);
            } catch (IOException closed) {
                count = 0;
            }
            tether.send(PmiLine.of(Protocol.INPUT).withBytes("data", Arrays.copyOf(piece, count)));
        } while (count > 0);
    }
}
