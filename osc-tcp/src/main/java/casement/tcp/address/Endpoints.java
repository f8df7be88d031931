package casement.tcp.address;

import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProtocolFamily;
import java.net.StandardProtocolFamily;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** The text in which a rank publishes where it listens: {@code ADDRESS/PORT}, separated by commas. */
public final class Endpoints {
    private Endpoints() {}

    /** Writes at least one endpoint. */
    public static String format(List<InetSocketAddress> endpoints) {
        StringJoiner text = new StringJoiner(",");
        for (InetSocketAddress endpoint : endpoints) {
            text.add(endpoint.getAddress().getHostAddress() + "/" + endpoint.getPort());
        }
        return text.toString();
    }

    /** Reads what {@link #format} wrote, with no name look-up. */
    public static List<InetSocketAddress> parse(String text) {
        List<InetSocketAddress> endpoints = new ArrayList<>();
        for (String endpoint : text.split(",", -1)) {
            int slash = endpoint.indexOf('/');
            endpoints.add(
                    new InetSocketAddress(
                            InetAddress.ofLiteral(endpoint.substring(0, slash)),
                            Integer.parseInt(endpoint.substring(slash + 1))));
        }
        return endpoints;
    }

    /** Returns the kind of socket for an address. Java would otherwise reach IPv4 through an IPv6 socket. */
    public static ProtocolFamily family(InetAddress address) {
        return address instanceof Inet4Address ? StandardProtocolFamily.INET : StandardProtocolFamily.INET6;
    }

    /** Names an endpoint in a message. */
    public static String describe(InetSocketAddress endpoint) {
        return endpoint.getAddress().getHostAddress() + " port " + endpoint.getPort();
    }
}
