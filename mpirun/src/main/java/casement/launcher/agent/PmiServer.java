package casement.launcher.agent;

import casement.error.MpiError;
import casement.launcher.agent.Protocol.Stage;
import casement.pmi.Bootstrap;
import casement.pmi.PmiLine;
import casement.pmi.Wire;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/**
 * Serves PMI-1.1 and the control channel to one host's ranks, on a Unix socket. Each host holds a copy of the whole
 * store, so that a {@code get} never crosses the network.
 */
final class PmiServer implements AutoCloseable {
    private final String jobId;
    private final int size;
    private final Map<Integer, RankSpec> ranks;
    private final Map<String, String> store;
    private final Consumer<PmiLine> launcher;
    private final ServerSocketChannel listener;
    private final Set<Wire> connections = ConcurrentHashMap.newKeySet();
    private final Map<Integer, Stage> stages = new ConcurrentHashMap<>();
    private final Map<Integer, Wire> controlChannels = new ConcurrentHashMap<>();
    private final List<Wire> inBarrier = new ArrayList<>();

    PmiServer(
            Path socket,
            String jobId,
            int size,
            Map<Integer, RankSpec> ranks,
            Map<String, String> store,
            Consumer<PmiLine> launcher)
            throws IOException {
        this.jobId = jobId;
        this.size = size;
        this.ranks = ranks;
        this.store = store;
        this.launcher = launcher;
        ranks.keySet().forEach(rank -> stages.put(rank, Stage.STARTED));
        listener =
                ServerSocketChannel.open(StandardProtocolFamily.UNIX)
                        .bind(UnixDomainSocketAddress.of(socket), 2 * ranks.size());
        Processes.attend("pmi", this::acceptAll);
    }

    Stage stageOf(int rank) {
        return stages.getOrDefault(rank, Stage.STARTED);
    }

    void releaseBarrier() {
        List<Wire> waiting;
        synchronized (inBarrier) {
            waiting = List.copyOf(inBarrier);
            inBarrier.clear();
        }
        waiting.forEach(wire -> sendIfAlive(wire, PmiLine.of("barrier_out")));
    }

    void ask(PmiLine question) {
        controlChannels.values().forEach(wire -> sendIfAlive(wire, question));
    }

    @Override
    public void close() throws IOException {
        listener.close();
        for (Wire wire : connections) {
            wire.close();
        }
    }

    private void acceptAll() {
        try {
            while (true) {
                SocketChannel channel = listener.accept();
                Wire wire = new StreamWire(Channels.newInputStream(channel), Channels.newOutputStream(channel));
                connections.add(wire);
                Processes.attend("pmi-session", () -> serve(wire));
            }
        } catch (IOException e) {
            if (listener.isOpen()) {
                launcher.accept(Agent.failure(1, "cannot accept a rank's connection: " + e.getMessage()));
            }
        }
    }

    private void serve(Wire wire) {
        try (wire) {
            PmiLine first = wire.receive();
            if (first != null && first.command().equals("initack")) {
                servePmi(wire, first.number("pmiid"));
            } else if (first != null && first.command().equals("control")) {
                serveControl(wire, first.number("rank"));
            }
        } catch (IOException | MpiError e) {
            // The client has died or is no rank. If the job suffers, a rank's exit reports it.
        } finally {
            connections.remove(wire);
        }
    }

    private void servePmi(Wire wire, int rank) throws IOException {
        if (!stages.replace(rank, Stage.STARTED, Stage.INITIALIZED)) {
            wire.send(PmiLine.of("initack").with("rc", -1).with("msg", "another_process_has_called_Init_as_this_rank"));
            return;
        }
        launcher.accept(PmiLine.of(Protocol.JOINED).with("rank", rank));
        wire.send(PmiLine.of("initack"));
        wire.send(PmiLine.of("set").with("size", size));
        wire.send(PmiLine.of("set").with("rank", rank));
        wire.send(PmiLine.of("set").with("debug", 0));
        for (PmiLine request = wire.receive(); request != null; request = wire.receive()) {
            if (request.command().equals("barrier_in")) {
                enterBarrier(wire);
            } else {
                wire.send(reply(rank, request));
            }
        }
    }

    private PmiLine reply(int rank, PmiLine request) {
        return switch (request.command()) {
            case "init" -> PmiLine.of("response_to_init").with("pmi_version", 1).with("pmi_subversion", 1);
            case "get_my_kvsname" -> PmiLine.of("my_kvsname").with("kvsname", jobId);
            case "get_appnum" -> PmiLine.of("appnum").with("appnum", Objects.requireNonNull(ranks.get(rank)).program());
            case "put" -> {
                put(request.word("key"), request.word("value"));
                yield PmiLine.of("put_result");
            }
            case "get" -> {
                String value = store.get(request.word("key"));
                PmiLine result = PmiLine.of("get_result");
                yield value == null ? result.with("rc", -1) : result.with("value", value);
            }
            case "finalize" -> {
                stages.put(rank, Stage.FINALIZED);
                yield PmiLine.of("finalize_ack");
            }
            default -> PmiLine.of("error").with("rc", -1).with("msg", "unknown_command");
        };
    }

    private void put(String key, String value) {
        if (Bootstrap.isForOwnNode(key)) {
            store.put(key, value);
        } else {
            launcher.accept(PmiLine.of(Protocol.VALUE).with("key", key).with("value", value));
        }
    }

    private void enterBarrier(Wire wire) {
        boolean last;
        synchronized (inBarrier) {
            inBarrier.add(wire);
            last = inBarrier.size() == stages.size();
        }
        if (last) {
            launcher.accept(PmiLine.of(Protocol.BARRIER));
        }
    }

    private void serveControl(Wire wire, int rank) throws IOException {
        if (!stages.containsKey(rank) || controlChannels.putIfAbsent(rank, wire) != null) {
            return;
        }
        for (PmiLine message = wire.receive(); message != null; message = wire.receive()) {
            if (message.command().equals(Protocol.ABORT) || message.command().equals(Protocol.REPORT)) {
                launcher.accept(message.with("rank", rank));
            }
        }
    }

    private static void sendIfAlive(Wire wire, PmiLine message) {
        try {
            wire.send(message);
        } catch (IOException e) {
            // The rank has finalized, or its exit reports the failure.
        }
    }
}
