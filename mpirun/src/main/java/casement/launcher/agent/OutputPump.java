package casement.launcher.agent;

import casement.pmi.PmiLine;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Arrays;
import java.util.function.Consumer;

/** Passes one of a rank's output streams to the launcher, no faster than the launcher takes it. */
final class OutputPump {
    private static final int CHUNK_BYTES = 32 << 10;
    private static final Duration QUIET = Duration.ofMillis(200);

    private final Thread thread;
    private volatile boolean delivering;
    private volatile long lastDelivery = System.nanoTime();

    OutputPump(int rank, int stream, InputStream source, Consumer<PmiLine> launcher) {
        thread = Processes.attend("output", () -> pump(rank, stream, source, launcher));
    }

    /** After the rank's exit, waits for the end of its output, but not for a child of its that keeps the pipe open. */
    void drain() throws InterruptedException {
        while (!thread.join(QUIET)) {
            if (!delivering && System.nanoTime() - lastDelivery > QUIET.toNanos()) {
                return;
            }
        }
    }

    private void pump(int rank, int stream, InputStream source, Consumer<PmiLine> launcher) {
        byte[] chunk = new byte[CHUNK_BYTES];
        try (source) {
            for (int count = source.read(chunk); count >= 0; count = source.read(chunk)) {
                delivering = true;
                launcher.accept(
                        PmiLine.of(Protocol.OUTPUT)
                                .with("rank", rank)
                                .with("stream", stream)
                                .withBytes("data", Arrays.copyOf(chunk, count)));
                lastDelivery = System.nanoTime();
                delivering = false;
            }
        } catch (IOException e) {
            // The pipe was closed under us because the rank has exited.
        }
    }
}
