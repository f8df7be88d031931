package casement.tcp.connection;

import casement.tcp.address.Interfaces;
import casement.tcp.handshake.Credentials;
import casement.tcp.handshake.Handshake;
import casement.tcp.handshake.Handshake.Purpose;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Gives each pair of ranks exactly one connection, whichever of them asks first. When both dial at once, the lower
 * rank's connection wins if it has sent its proof. Frames wait until the choice is final, so their order is kept.
 *
 * <p>A partition must be told from a paused rank. The kernel's keep-alive probes do that, but stop while a connection
 * has unacknowledged data. So a rank that dials another host also keeps one idle <em>sentinel</em> connection to it.
 *
 * <p>Every method needs the engine's lock.
 */
public final class Connector {
    /** What the connector tells its user. */
    public interface Events {
        /** The one connection to a rank is ready for frames. */
        void connected(int rank, PeerChannel channel);

        /** No address of a rank leads to it. */
        void unreachable(int rank, String why);

        /** Something at a rank's address has accepted a connection, and does not answer. The dial goes on. */
        void silent(int rank, String why);

        /** A sentinel has failed: the rank or its host is gone. */
        void lost(int rank, String why);

        /** This process can take no more connections. */
        void cannotAccept(Throwable cause);
    }

    private final LockedEventLoop loop;
    private final Credentials credentials;
    private final Interfaces interfaces;
    private final int timeoutSeconds;
    private final Events events;
    private final Listener listener;
    private final Map<Integer, Dial> dials = new HashMap<>();
    private final BitSet linked = new BitSet();

    /** The remote addresses that have led to a rank. Each has a sentinel. */
    private final Set<InetAddress> proven = new HashSet<>();

    /** Makes a connector that gives up on a host that has been silent for {@code timeoutSeconds}. */
    public Connector(
            LockedEventLoop loop, Credentials credentials, Interfaces interfaces, int timeoutSeconds, Events events) {
        this.loop = loop;
        this.credentials = credentials;
        this.interfaces = interfaces;
        this.timeoutSeconds = timeoutSeconds;
        this.events = events;
        listener = new Listener(this, loop, credentials.size(), timeoutSeconds);
    }

    /** Takes connections from a bound socket, and closes it when the loop shuts down. */
    public void listen(ServerSocketChannel socket) {
        listener.serve(socket);
    }

    /** Starts to connect to a rank that is neither connected nor being dialled. */
    public void dial(int rank, List<InetSocketAddress> endpoints) {
        List<InetSocketAddress> routes = new ArrayList<>(interfaces.routesTo(endpoints));
        routes.sort(Comparator.comparing(route -> !proven.contains(route.getAddress())));
        Dial dial = new Dial(this, loop, rank, Purpose.LINK, routes);
        dials.put(rank, dial);
        dial.startNextRoute();
    }

    Credentials credentials() {
        return credentials;
    }

    int timeoutSeconds() {
        return timeoutSeconds;
    }

    PeerChannel newChannel(SocketChannel socket) {
        return new PeerChannel(socket, timeoutSeconds);
    }

    boolean wantsLinkFrom(int rank) {
        Dial own = dials.get(rank);
        return !linked.get(rank) && (rank < credentials.rank() || own == null || !own.isCommitted());
    }

    void admit(Handshake handshake, PeerChannel channel) {
        // Netty remembers the address from now on, for messages after the socket has closed.
        InetSocketAddress remote = channel.remoteAddress();
        if (handshake.purpose() == Purpose.SENTINEL) {
            return;
        }
        int rank = handshake.peer();
        linked.set(rank);
        Dial dial = dials.remove(rank);
        if (dial != null) {
            dial.finish(channel);
        }
        if (handshake.isDialer() && !interfaces.isLocal(remote.getAddress()) && proven.add(remote.getAddress())) {
            new Dial(this, loop, rank, Purpose.SENTINEL, List.of(remote)).startNextRoute();
        }
        events.connected(rank, channel);
    }

    void unreachable(int rank, String why) {
        events.unreachable(rank, why);
    }

    void silent(int rank, String why) {
        events.silent(rank, why);
    }

    void lose(int rank, String why) {
        events.lost(rank, why);
    }

    void cannotAccept(Throwable cause) {
        events.cannotAccept(cause);
    }
}
