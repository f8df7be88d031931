package casement.tcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import casement.error.MpiError;
import casement.link.BulkListener;
import casement.link.Channel;
import casement.link.Engine;
import casement.link.Frame;
import casement.link.FrameHandler;
import casement.pmi.Bootstrap;
import casement.tcp.address.Interfaces;
import casement.tcp.address.PortRange;
import casement.tcp.handshake.Credentials;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;

/** A real engine and transport in the test's JVM, listening on loopback, whose failures are recorded and not fatal. */
final class LocalRank implements Peers, AutoCloseable {
    static final int SIZE = 8;
    static final int NUMBER = 1;
    static final int BULK = 2;

    final Engine engine;
    final InetSocketAddress endpoint;
    final Queue<Long> received = new ConcurrentLinkedQueue<>();
    final Queue<String> failures = new ConcurrentLinkedQueue<>();
    final Queue<String> warnings = new ConcurrentLinkedQueue<>();

    private final TcpTransport transport;
    private final Map<Integer, List<InetSocketAddress>> directory = new ConcurrentHashMap<>();
    private boolean closed;

    LocalRank(int rank) {
        this(credentials(rank, "secret", "job", "build"), 30);
    }

    LocalRank(Credentials credentials, int timeoutSeconds) {
        engine = new Engine(credentials.rank(), SIZE, true, failure -> failures.add(failure.getMessage()));
        List<ServerSocketChannel> sockets = PortRange.ANY.listenOn(List.of(InetAddress.getLoopbackAddress()));
        try {
            endpoint = (InetSocketAddress) sockets.getFirst().getLocalAddress();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        transport =
                locked(() ->
                        new TcpTransport(
                                engine, this, credentials, new Interfaces(List.of()), sockets, timeoutSeconds));
        engine.addTransport("tcp", transport);
        engine.register(NUMBER, (from, frame) -> received.add(frame.getLong(1)));
        engine.start();
    }

    static Credentials credentials(int rank, String secret, String job, String build) {
        return new Credentials(secret.getBytes(UTF_8), job, build, rank, SIZE);
    }

    void looksFor(int rank, InetSocketAddress... endpoints) {
        directory.put(rank, List.of(endpoints));
    }

    void handle(int kind, FrameHandler handler) {
        run(() -> engine.register(kind, handler));
    }

    void send(int rank, long number) {
        run(() -> {
            Channel channel = engine.channel(rank);
            channel.claimOrWait(1 + Long.BYTES).putByte(0, NUMBER).putLong(1, number);
            channel.commit();
            channel.flush();
        });
    }

    /** The result is the failure that the sender's listener got. */
    CompletableFuture<Optional<MpiError>> sendBulk(int rank, MemorySegment payload) {
        CompletableFuture<Optional<MpiError>> outcome = new CompletableFuture<>();
        run(() -> {
            Channel channel = engine.channel(rank);
            channel.claimOrWait(1).putByte(0, BULK);
            channel.commitWithBulk(payload, 0, payload.byteSize(), completing(outcome));
            channel.flush();
        });
        return outcome;
    }

    /** The result is the failure that the receiver's listener got. */
    CompletableFuture<Optional<MpiError>> expectBulk(MemorySegment destination) {
        CompletableFuture<Optional<MpiError>> outcome = new CompletableFuture<>();
        handle(BULK, (Channel from, Frame frame) -> frame.receiveBulk(destination, 0, completing(outcome)));
        return outcome;
    }

    void awaitReceived(int count) {
        Await.until(count + " frames have arrived", () -> received.size() >= count || !failures.isEmpty());
    }

    String awaitFailure() {
        Await.until("a failure is reported", () -> !failures.isEmpty());
        return failures.remove();
    }

    void expectDepartures() {
        run(transport::expectDepartures);
    }

    /** What the connector says when the idle connection to a rank's host ends. Loopback has no such connection. */
    void loseSentinel(int rank) {
        run(() -> transport.lost(rank, "it was closed"));
    }

    void run(Runnable action) {
        locked(() -> {
            action.run();
            return this;
        });
    }

    <T> T locked(Supplier<T> action) {
        engine.lock();
        try {
            return action.get();
        } finally {
            engine.unlock();
        }
    }

    @Override
    public List<InetSocketAddress> endpointsOf(int rank) {
        return directory.getOrDefault(rank, List.of());
    }

    @Override
    public void lost(int rank, String what, String why) {
        failures.add(what + " rank " + rank + " (" + why + ")");
    }

    @Override
    public void silent(int rank, String why) {
        warnings.add("rank " + rank + " (" + why + ")");
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            engine.shutDown(Bootstrap.connect(Map.of()));
        }
    }

    private static BulkListener completing(CompletableFuture<Optional<MpiError>> outcome) {
        return failure -> outcome.complete(Optional.ofNullable(failure));
    }
}
