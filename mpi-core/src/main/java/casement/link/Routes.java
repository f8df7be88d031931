package casement.link;

import casement.error.ErrorClass;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Which transport reaches which rank, and the channels that have been opened on first use. */
final class Routes {
    private record Route(String name, Transport transport, @Nullable Channel[] channels) {}

    private final Engine engine;
    private final List<Route> routes = new ArrayList<>();
    private final List<Channel> opened = new ArrayList<>();
    private final @Nullable Channel[] best;

    Routes(Engine engine, int size) {
        this.engine = engine;
        this.best = new Channel[size];
    }

    /** Adds a transport that is worse than those added before. */
    void add(String name, Transport transport) {
        routes.add(new Route(name, transport, new Channel[best.length]));
    }

    boolean reachAll() {
        for (int rank = 0; rank < best.length; rank++) {
            if (bestTransport(rank) == null) {
                return false;
            }
        }
        return true;
    }

    @Nullable Transport named(String name) {
        for (Route route : routes) {
            if (route.name.equals(name)) {
                return route.transport;
            }
        }
        return null;
    }

    Channel channel(int rank) {
        Channel channel = best[rank];
        return channel != null ? channel : openBest(rank);
    }

    @SuppressWarnings("ReferenceEquality")
    Channel channel(Transport transport, int rank) {
        int index = 0;
        while (routes.get(index).transport != transport) {
            index++;
        }
        @Nullable Channel[] channels = routes.get(index).channels;
        Channel channel = channels[rank];
        if (channel == null) {
            channel = new Channel(engine, transport.connect(rank), rank, opened.size());
            channels[rank] = channel;
            opened.add(channel);
        }
        return channel;
    }

    long framesSent() {
        long frames = 0;
        for (Channel channel : opened) {
            frames += channel.framesSent();
        }
        return frames;
    }

    private Channel openBest(int rank) {
        Transport transport = bestTransport(rank);
        if (transport == null) {
            throw ErrorClass.OTHER.error(
                    "no transport reaches rank %d (open: %s): are osc-shm and osc-tcp on the class path?",
                    rank, routes.stream().map(Route::name).toList());
        }
        Channel channel = channel(transport, rank);
        best[rank] = channel;
        return channel;
    }

    private @Nullable Transport bestTransport(int rank) {
        for (Route route : routes) {
            if (route.transport.reaches(rank)) {
                return route.transport;
            }
        }
        return null;
    }
}
