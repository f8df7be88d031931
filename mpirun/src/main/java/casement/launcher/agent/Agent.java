package casement.launcher.agent;

import casement.feed.Feed;
import casement.pmi.PmiLine;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.net.StandardProtocolFamily;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs one host's share of a job. It reports what happens and leaves every decision to the launcher. */
public final class Agent implements AutoCloseable {
    /** Where rank 0's standard input comes from. Other ranks have none. */
    public enum Input {
        NONE,
        INHERITED,
        FORWARDED
    }

    /** The time between SIGTERM and SIGKILL, in which a rank's shutdown hooks can run. */
    private static final long TERMINATION_GRACE_MS = 500;

    private final Consumer<PmiLine> launcher;
    private final Input input;
    private final Map<String, byte[]> files = new LinkedHashMap<>();
    private final Map<Integer, RankSpec> specs = new LinkedHashMap<>();
    private final Map<String, String> store = new ConcurrentHashMap<>();
    private final Map<Integer, Feed> feeds = new ConcurrentHashMap<>();
    private final BlockingQueue<byte[]> forwardedInput = new LinkedBlockingQueue<>();
    private final CountDownLatch done = new CountDownLatch(1);
    private volatile @Nullable Janitor janitor;
    private volatile @Nullable PmiServer server;
    private volatile boolean stopped;

    /** Sends its messages to {@code launcher}, from several threads. */
    public Agent(Consumer<PmiLine> launcher, Input input) {
        this.launcher = launcher;
        this.input = input;
    }

    /** Starts the JDK's slow preparation for Unix sockets on another core, for an agent that is soon to be made. */
    public static void warmUp() {
        Processes.attend(
                "warm-up",
                () -> {
                    try {
                        ServerSocketChannel.open(StandardProtocolFamily.UNIX).close();
                    } catch (IOException e) {
                        // The agent meets the same error, and reports it.
                    }
                });
    }

    /** Acts on one of the launcher's messages, without waiting. One thread at a time may call this. */
    public void accept(PmiLine message) {
        switch (message.command()) {
            case Protocol.FILE -> files.put(message.text("path"), message.bytes("data"));
            case Protocol.RANK -> specs.put(message.number("rank"), RankSpec.from(message));
            case Protocol.VALUE -> store.put(message.word("key"), message.word("value"));
            case Protocol.START -> Processes.attend("agent", () -> run(message));
            case Protocol.INPUT -> forwardedInput.add(message.bytes("data"));
            case Protocol.BARRIER -> withServer(PmiServer::releaseBarrier);
            case Protocol.ASK -> withServer(pmi -> pmi.ask(message));
            case Protocol.CLOCK -> launcher.accept(message.with("nanos", Long.toString(System.nanoTime())));
            case Protocol.STOP -> Processes.attend("stop", this::stop);
            default -> launcher.accept(failure(1, "the agent cannot understand the launcher's " + message));
        }
    }

    /** Kills any ranks that remain and removes the job's files. */
    @Override
    public synchronized void close() {
        stopped = true;
        if (janitor != null) {
            janitor.close();
        }
    }

    /** Returns the message by which a host fails the job. */
    public static PmiLine failure(int status, String text) {
        return PmiLine.of(Protocol.FAILED).with("status", status).withText("text", text);
    }

    private void run(PmiLine start) {
        List<Thread> attendants = new ArrayList<>();
        try (Janitor ownJanitor = new Janitor()) {
            janitor = ownJanitor;
            Path socket = ownJanitor.scratch().resolve("pmi");
            int size = start.number("size");
            try (PmiServer pmi = new PmiServer(socket, start.word("job"), size, specs, store, launcher)) {
                server = pmi;
                try {
                    storeFiles(ownJanitor.scratch());
                    Cores binding = start.number("bind") == 1 ? new Cores() : null;
                    RankCommand command = new RankCommand(ownJanitor.scratch(), socket, size, specs.size(), binding);
                    for (RankSpec spec : specs.values()) {
                        ProcessBuilder builder = command.prepare(spec, attendants.size());
                        addFeed(spec.rank(), builder, ownJanitor.scratch(), start.number("feed"));
                        startRank(spec.rank(), builder, ownJanitor, pmi, attendants);
                    }
                } catch (IOException | RuntimeException e) {
                    report(e);
                }
                for (Thread attendant : attendants) {
                    attendant.join();
                }
            }
        } catch (IOException | InterruptedException | RuntimeException e) {
            report(e);
        }
        done.countDown();
        launcher.accept(PmiLine.of(Protocol.DONE));
    }

    private void report(Exception e) {
        launcher.accept(
                e instanceof LaunchException refusal
                        ? failure(refusal.status(), refusal.getMessage())
                        : failure(1, "cannot start the ranks: " + e));
    }

    private void storeFiles(Path scratch) throws IOException {
        for (Map.Entry<String, byte[]> file : files.entrySet()) {
            Path path = scratch.resolve(file.getKey());
            Files.createDirectories(path.getParent());
            Files.write(path, file.getValue());
        }
    }

    private void addFeed(int rank, ProcessBuilder builder, Path scratch, int wanted) throws IOException {
        builder.environment().remove(Feed.VARIABLE); // this launcher may itself be the child of a recorded rank
        if (wanted != 0) {
            Path file = scratch.resolve("feed-" + rank);
            feeds.put(rank, Feed.create(file, wanted));
            builder.environment().put(Feed.VARIABLE, file.toString());
        }
    }

    /** Synchronized so that no rank starts after {@link #stop} or {@link #close} has signalled the others. */
    private synchronized void startRank(
            int rank, ProcessBuilder builder, Janitor janitor, PmiServer pmi, List<Thread> attendants)
            throws IOException {
        if (stopped) {
            return;
        }
        Input source = rank == 0 ? input : Input.NONE;
        Process process =
                builder.redirectInput(
                                switch (source) {
                                    case NONE -> Redirect.from(new File("/dev/null"));
                                    case INHERITED -> Redirect.INHERIT;
                                    case FORWARDED -> Redirect.PIPE;
                                })
                        .start();
        janitor.guard(process);
        if (source == Input.FORWARDED) {
            Processes.attend("input", () -> forwardInput(process));
        }
        attendants.add(Processes.attend("rank", () -> attend(rank, process, janitor, pmi)));
    }

    private void attend(int rank, Process process, Janitor janitor, PmiServer pmi) {
        OutputPump out = new OutputPump(rank, 1, process.getInputStream(), launcher);
        OutputPump err = new OutputPump(rank, 2, process.getErrorStream(), launcher);
        Feed feed = feeds.get(rank);
        FeedPump entries = feed == null ? null : new FeedPump(rank, feed, launcher);
        try {
            int status = process.waitFor();
            launcher.accept(
                    PmiLine.of(Protocol.EXIT)
                            .with("rank", rank)
                            .with("status", status)
                            .with("stage", pmi.stageOf(rank).name()));
            out.drain();
            err.drain();
            if (entries != null) {
                entries.drain();
            }
        } catch (InterruptedException e) {
            report(e);
        }
        janitor.release(process);
    }

    /** Asks for one piece at a time, so that a rank which does not read holds up nothing else. */
    private void forwardInput(Process rank) {
        try (OutputStream pipe = rank.getOutputStream()) {
            while (true) {
                launcher.accept(PmiLine.of(Protocol.INPUT));
                byte[] piece = forwardedInput.take();
                if (piece.length == 0) {
                    return;
                }
                pipe.write(piece);
                pipe.flush();
            }
        } catch (IOException | InterruptedException e) {
            // The rank wants no more.
        }
    }

    private void stop() {
        Janitor current;
        synchronized (this) {
            stopped = true;
            current = janitor;
        }
        if (current == null) {
            return;
        }
        current.terminateAll();
        try {
            if (!done.await(TERMINATION_GRACE_MS, TimeUnit.MILLISECONDS)) {
                current.killAll();
            }
        } catch (InterruptedException e) {
            current.killAll();
        }
    }

    private void withServer(Consumer<PmiServer> action) {
        PmiServer current = server;
        if (current != null) {
            action.accept(current);
        }
    }
}
