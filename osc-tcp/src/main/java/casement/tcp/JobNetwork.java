package casement.tcp;

import casement.error.ErrorClass;
import casement.link.Build;
import casement.link.Engine;
import casement.link.Transport;
import casement.pmi.Bootstrap;
import casement.settings.Setting;
import casement.tcp.address.Endpoints;
import casement.tcp.address.Interfaces;
import casement.tcp.address.PortRange;
import casement.tcp.handshake.Credentials;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.util.ArrayList;
import java.util.List;

/** Fits the transport into a launched job: settings, the exchange of addresses, and reports to the launcher. */
final class JobNetwork implements Peers {
    private static final String ENDPOINTS_KEY = "tcp-endpoints";

    private final Bootstrap bootstrap;

    private JobNetwork(Bootstrap bootstrap) {
        this.bootstrap = bootstrap;
    }

    /** Listens, and tells the other ranks where. Collective. */
    static Transport open(Bootstrap bootstrap, Engine engine) {
        // Ranks with one host name may be in separate containers. Sharing memory shows that they are not.
        boolean oneMachine = bootstrap.simulated() || engine.reachesAll();
        Interfaces interfaces = oneMachine ? new Interfaces(List.of()) : Interfaces.scan();
        List<InetAddress> addresses =
                oneMachine
                        ? List.of(InetAddress.getLoopbackAddress())
                        : interfaces.select(Setting.TCP_IF_INCLUDE.list(), Setting.TCP_IF_EXCLUDE.list());
        List<ServerSocketChannel> sockets = PortRange.parse(Setting.TCP_PORT_RANGE.text()).listenOn(addresses);
        bootstrap.put(ENDPOINTS_KEY, Endpoints.format(endpoints(sockets)));
        Credentials credentials =
                new Credentials(
                        bootstrap.secret(),
                        bootstrap.jobId(),
                        Build.identity(JobNetwork.class),
                        bootstrap.rank(),
                        bootstrap.size());
        Transport transport;
        engine.lock();
        try {
            transport =
                    new TcpTransport(
                            engine,
                            new JobNetwork(bootstrap),
                            credentials,
                            interfaces,
                            sockets,
                            Setting.HOST_TIMEOUT.intValue());
        } finally {
            engine.unlock();
        }
        bootstrap.barrier();
        return transport;
    }

    @Override
    public List<InetSocketAddress> endpointsOf(int rank) {
        return Endpoints.parse(bootstrap.get(rank, ENDPOINTS_KEY));
    }

    @Override
    public void lost(int rank, String what, String why) {
        bootstrap.peerLost(rank, what + " rank " + rank + " (" + why + ")");
    }

    @Override
    public void silent(int rank, String why) {
        System.err.println(
                "casement: rank "
                        + bootstrap.rank()
                        + " is still waiting to connect to rank "
                        + rank
                        + " ("
                        + why
                        + "): that rank is paused, or the address leads to another program; see tcp_if_include");
    }

    private static List<InetSocketAddress> endpoints(List<ServerSocketChannel> sockets) {
        List<InetSocketAddress> endpoints = new ArrayList<>();
        try {
            for (ServerSocketChannel socket : sockets) {
                endpoints.add((InetSocketAddress) socket.getLocalAddress());
            }
        } catch (IOException e) {
            throw ErrorClass.OTHER.error("cannot find the port that this rank listens on: %s", e.getMessage());
        }
        return endpoints;
    }
}
