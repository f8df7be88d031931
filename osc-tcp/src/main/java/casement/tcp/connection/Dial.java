package casement.tcp.connection;

import casement.tcp.address.Endpoints;
import casement.tcp.address.Pacing;
import casement.tcp.handshake.Handshake;
import casement.tcp.handshake.Handshake.Purpose;
import io.netty.channel.ChannelException;
import io.netty.channel.ConnectTimeoutException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The attempts to open one connection to a rank. Its addresses are tried in order, and one that is slow to answer does
 * not hold up the next. Once a host has accepted the connection there is no time limit, because the rank may be paused.
 */
final class Dial {
    private static final long STAGGER_MILLIS = 250;
    private static final long FIRST_RETRY_MILLIS = 20;
    private static final int MAX_RETRIES = 8;

    private final Connector connector;
    private final LockedEventLoop loop;
    private final int peer;
    private final Purpose purpose;
    private final List<InetSocketAddress> routes;
    private final List<Attempt> attempts = new ArrayList<>();
    private final List<String> failures = new ArrayList<>();
    private int routesStarted;
    private boolean over;

    /** The one attempt that has sent its proof, and so may be accepted at any moment. */
    private @Nullable Attempt committed;

    Dial(Connector connector, LockedEventLoop loop, int peer, Purpose purpose, List<InetSocketAddress> routes) {
        this.connector = connector;
        this.loop = loop;
        this.peer = peer;
        this.purpose = purpose;
        this.routes = routes;
    }

    void startNextRoute() {
        if (over || routesStarted == routes.size()) {
            return;
        }
        attempt(routes.get(routesStarted++), 0);
        if (routesStarted < routes.size()) {
            later(STAGGER_MILLIS, this::startNextRoute);
        }
    }

    boolean isCommitted() {
        return committed != null;
    }

    /** Closes every attempt but the connection that won, which may have come from the peer. */
    void finish(PeerChannel winner) {
        over = true;
        for (Attempt attempt : List.copyOf(attempts)) {
            if (!attempt.channel.equals(winner)) {
                attempt.channel.drop();
            }
        }
    }

    private void attempt(InetSocketAddress route, int retries) {
        if (over || loop.isShuttingDown()) {
            return;
        }
        try {
            SocketChannel socket = Pacing.avoid(SocketChannel.open(Endpoints.family(route.getAddress())));
            new Attempt(connector.newChannel(socket), route, retries).start();
        } catch (IOException | ChannelException | UnsupportedOperationException noSocket) {
            giveUp(route, PeerChannel.reason(noSocket));
        }
    }

    private void giveUp(InetSocketAddress route, String why) {
        failures.add(Endpoints.describe(route) + ": " + why);
        if (failures.size() == routes.size()) {
            over = true;
            connector.unreachable(peer, String.join("; ", failures));
        } else {
            startNextRoute();
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A late task finds that the dial is over.
    private void later(long millis, Runnable task) {
        loop.schedule(task, millis, TimeUnit.MILLISECONDS);
        loop.changed();
    }

    private final class Attempt extends Greeter {
        private final InetSocketAddress route;
        private final int retries;
        private boolean connected;

        Attempt(PeerChannel channel, InetSocketAddress route, int retries) {
            super(connector, channel, Handshake.dial(connector.credentials(), peer, purpose));
            this.route = route;
            this.retries = retries;
        }

        @SuppressWarnings("FutureReturnValueIgnored")
        void start() {
            attempts.add(this);
            channel.pipeline().addLast(this);
            loop.register(channel).syncUninterruptibly();
            channel.connect(route)
                    .addListener(outcome -> {
                        connected = outcome.isSuccess();
                        if (connected) {
                            send(handshake.hello());
                            later(TimeUnit.SECONDS.toMillis(connector.timeoutSeconds()), this::reportSilence);
                        } else {
                            abandon(connectFailure(outcome.cause()));
                        }
                    });
        }

        /**
         * A program that is not the rank looks just like a paused rank, so the user has to judge. A sentinel's address
         * has led to the rank already, and nothing waits for it.
         */
        private void reportSilence() {
            if (purpose != Purpose.SENTINEL && !over && channel.isActive()) {
                List<String> outcomes = new ArrayList<>(failures);
                outcomes.add(Endpoints.describe(route) + ": accepted, but silent for host_timeout");
                connector.silent(peer, String.join("; ", outcomes));
            }
        }

        @Override
        boolean onAuthenticated() {
            if (committed != null) {
                return false;
            }
            committed = this;
            return true;
        }

        /** The right rank hangs up too: if we were paused for long, or it prefers a connection of its own. */
        @Override
        void onClosed(String why) {
            attempts.remove(this);
            if (equals(committed)) {
                committed = null;
            }
            if (over) {
                return;
            }
            if (connected && handshake.refusal() == null && retries < MAX_RETRIES) {
                later(FIRST_RETRY_MILLIS << retries, () -> attempt(route, retries + 1));
            } else {
                giveUp(route, why);
            }
        }

        /** Netty adds the address to every failure, and our message has it already. */
        private static String connectFailure(Throwable failure) {
            return failure instanceof ConnectTimeoutException
                    ? "no answer within host_timeout"
                    : PeerChannel.reason(Objects.requireNonNullElse(failure.getCause(), failure));
        }
    }
}
