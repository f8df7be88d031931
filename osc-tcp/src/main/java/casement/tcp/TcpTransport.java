package casement.tcp;

import casement.error.ErrorClass;
import casement.link.Channel;
import casement.link.Engine;
import casement.link.Frame;
import casement.link.Link;
import casement.link.Transport;
import casement.tcp.address.Interfaces;
import casement.tcp.connection.Connector;
import casement.tcp.connection.LockedEventLoop;
import casement.tcp.connection.PeerChannel;
import casement.tcp.handshake.Credentials;
import casement.tcp.wire.BufferPool;
import java.nio.channels.ServerSocketChannel;
import java.util.List;
import org.agrona.collections.Int2ObjectHashMap;

/** Links to every other rank over TCP, driven by whichever thread holds the engine's lock. */
final class TcpTransport implements Transport, Connector.Events {
    /** How often the selector is asked while some connection is left to it. */
    private static final int POLLS_PER_SELECT = 4;

    /** How often it is asked when it can only have news of a new connection. */
    private static final int POLLS_PER_IDLE_SELECT = 64;

    private final Engine engine;
    private final Peers peers;
    private final LockedEventLoop loop;
    private final Connector connector;
    private final BufferPool buffers = new BufferPool();
    private final HotLinks hotLinks = new HotLinks();
    private final Int2ObjectHashMap<TcpLink> links = new Int2ObjectHashMap<>();
    private int pollsSinceSelect;
    private boolean departing;

    /** Set by the watcher, without the lock, when it wakes. */
    private volatile boolean selectorHasNews;

    /** Starts to serve the sockets, and owns them from now on. Needs the engine's lock. */
    TcpTransport(
            Engine engine,
            Peers peers,
            Credentials credentials,
            Interfaces interfaces,
            List<ServerSocketChannel> sockets,
            int timeoutSeconds) {
        this.engine = engine;
        this.peers = peers;
        loop = new LockedEventLoop(engine::isLockedByCurrentThread);
        connector = new Connector(loop, credentials, interfaces, timeoutSeconds, this);
        sockets.forEach(connector::listen);
    }

    @Override
    public boolean reaches(int rank) {
        return rank != engine.rank();
    }

    @Override
    public Link connect(int rank) {
        return link(rank);
    }

    @Override
    public int poll() {
        int work = hotLinks.poll();
        // A caller that has just got a frame probably has its answer, so the selector waits unless it is overdue.
        int interval = work > 0 || hotLinks.size() == links.size() ? POLLS_PER_IDLE_SELECT : POLLS_PER_SELECT;
        return ++pollsSinceSelect >= interval || selectorHasNews ? work + select() : work;
    }

    @Override
    public void arm() {
        hotLinks.coolAll();
        loop.arm();
    }

    @Override
    public void await(long nanos) {
        loop.await(nanos);
        selectorHasNews = true;
    }

    @Override
    public void wake() {
        loop.wake();
    }

    /** A rank that is alone on its node has no other watcher to see that it has released its own window's lock. */
    @Override
    public void alert(int rank) {
        if (rank == engine.rank()) {
            loop.changed();
        }
    }

    @Override
    public boolean isDrained() {
        for (TcpLink link : links.values()) {
            if (!link.isDrained()) {
                return false;
            }
        }
        return true;
    }

    @Override
    public boolean isIdle() {
        for (TcpLink link : links.values()) {
            if (!link.isIdle()) {
                return false;
            }
        }
        return true;
    }

    @Override
    public void expectDepartures() {
        departing = true;
    }

    @Override
    public void close() {
        departing = true;
        hotLinks.coolAll();
        loop.shutdown();
        links.values().forEach(TcpLink::close);
        buffers.close();
    }

    @Override
    public void connected(int rank, PeerChannel channel) {
        try {
            link(rank).attach(channel);
        } catch (RuntimeException bug) {
            // Netty would take it for a fault of the connection.
            fail(bug);
        }
    }

    @Override
    public void unreachable(int rank, String why) {
        giveUp(rank, "cannot connect to", why);
    }

    @Override
    public void silent(int rank, String why) {
        peers.silent(rank, why);
    }

    @Override
    public void lost(int rank, String why) {
        giveUp(rank, "lost the connection to", why);
    }

    @Override
    public void cannotAccept(Throwable cause) {
        fail(ErrorClass.OTHER.error("cannot accept a TCP connection: %s", cause.getMessage()));
    }

    void dial(int rank) {
        connector.dial(rank, peers.endpointsOf(rank));
    }

    Channel channel(int rank) {
        return engine.channel(this, rank);
    }

    void deliver(Channel sender, Frame frame) {
        engine.deliver(sender, frame);
    }

    void fail(RuntimeException failure) {
        engine.fail(failure);
    }

    private void giveUp(int rank, String what, String why) {
        link(rank).abandon();
        if (!departing) {
            peers.lost(rank, what, why);
        }
    }

    private int select() {
        selectorHasNews = false;
        int work = loop.runNow();
        pollsSinceSelect = work > 0 ? POLLS_PER_SELECT : 0;
        return work;
    }

    private TcpLink link(int rank) {
        return links.computeIfAbsent(rank, (int peer) -> new TcpLink(this, hotLinks, buffers, peer));
    }
}
