package casement.tcp.address;

import casement.error.ErrorClass;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.util.ArrayList;
import java.util.List;

/** The ports on which a rank may listen, both ends included. Port 0 leaves the choice to the kernel. */
public record PortRange(int first, int last) {
    public static final PortRange ANY = new PortRange(0, 0);

    private static final int MAX_PORT = 65_535;

    /** The kernel lowers this to its own limit. A paused rank's peers wait in the backlog. */
    private static final int BACKLOG = 65_535;

    /** Reads {@code FIRST-LAST} or one port. Empty text means any port. */
    public static PortRange parse(String text) {
        if (text.isEmpty()) {
            return ANY;
        }
        if (text.matches("\\d{1,5}( *- *\\d{1,5})?")) {
            String[] ends = text.split(" *- *", -1);
            PortRange range = new PortRange(Integer.parseInt(ends[0]), Integer.parseInt(ends[ends.length - 1]));
            if (range.first > 0 && range.first <= range.last && range.last <= MAX_PORT) {
                return range;
            }
        }
        throw ErrorClass.ARG.error(
                "setting tcp_port_range cannot be \"%s\" (expected: FIRST-LAST, within 1-%d)", text, MAX_PORT);
    }

    /**
     * Listens on each address, at the first port that is free. An address that cannot be used is left out, as an IPv6
     * address is while the kernel checks it for duplicates; it is an error if none is left.
     */
    public List<ServerSocketChannel> listenOn(List<InetAddress> addresses) {
        List<ServerSocketChannel> sockets = new ArrayList<>();
        List<String> failures = new ArrayList<>();
        for (InetAddress address : addresses) {
            try {
                sockets.add(listenOn(address));
            } catch (IOException | UnsupportedOperationException e) {
                failures.add(address.getHostAddress() + ": " + e.getMessage());
            }
        }
        if (sockets.isEmpty()) {
            throw ErrorClass.OTHER.error(
                    "cannot listen on %s (%s)",
                    first == 0 ? "a TCP port" : "any port of tcp_port_range=" + first + "-" + last,
                    String.join("; ", failures));
        }
        return sockets;
    }

    private ServerSocketChannel listenOn(InetAddress address) throws IOException {
        for (int port = first; ; port++) {
            // A socket that has lost a race between bind and listen cannot be bound again.
            ServerSocketChannel socket = Pacing.avoid(ServerSocketChannel.open(Endpoints.family(address)));
            try {
                return socket.bind(new InetSocketAddress(address, port), BACKLOG);
            } catch (IOException e) {
                socket.close();
                if (port == last || !(e instanceof BindException)) {
                    throw e;
                }
            }
        }
    }
}
