package casement.tcp.address;

import casement.error.ErrorClass;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.InterfaceAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * This host's addresses. Host names play no part, because they often resolve to loopback or to the wrong network.
 *
 * @param entries every address of every interface that is up
 */
public record Interfaces(List<Entry> entries) {
    /** One address of a network interface, with the length of its prefix. */
    public record Entry(String name, Subnet subnet) {
        InetAddress address() {
            return subnet.address();
        }

        @Override
        public String toString() {
            return name + " " + address().getHostAddress() + "/" + subnet.prefixLength();
        }
    }

    /** Asks the operating system. */
    public static Interfaces scan() {
        try {
            List<NetworkInterface> devices = Collections.list(NetworkInterface.getNetworkInterfaces());
            // Physical devices are made first, and so come before bridges and tunnels.
            devices.sort(Comparator.comparingInt(NetworkInterface::getIndex));
            List<Entry> entries = new ArrayList<>();
            for (NetworkInterface device : devices) {
                if (device.isUp()) {
                    entries.addAll(entriesOf(device));
                }
            }
            return new Interfaces(entries);
        } catch (SocketException | UnknownHostException e) {
            throw ErrorClass.OTHER.error("cannot list the network interfaces: %s", e.getMessage());
        }
    }

    /**
     * Chooses the addresses to listen on. Loopback is chosen only when it is asked for, or there is nothing else.
     *
     * @param include interface names and subnets, best first; empty for all
     * @param exclude interface names and subnets
     */
    public List<InetAddress> select(List<String> include, List<String> exclude) {
        Set<InetAddress> chosen = matching(include);
        if (include.isEmpty()) {
            entries.forEach(entry -> chosen.add(entry.address()));
            if (!chosen.stream().allMatch(InetAddress::isLoopbackAddress)) {
                chosen.removeIf(InetAddress::isLoopbackAddress);
            }
        }
        chosen.removeAll(matching(exclude));
        if (chosen.isEmpty()) {
            throw ErrorClass.OTHER.error(
                    "no network interface is left by tcp_if_include=%s and tcp_if_exclude=%s; this host has %s",
                    String.join(",", include), String.join(",", exclude), entries);
        }
        return List.copyOf(chosen);
    }

    /**
     * Orders a peer's addresses for dialling, those on a subnet of ours first. An address that this host has too, such
     * as a container bridge's, leads back here: it is left out, unless all are like that and so the peer is here.
     */
    public List<InetSocketAddress> routesTo(List<InetSocketAddress> peer) {
        List<InetSocketAddress> near = new ArrayList<>();
        List<InetSocketAddress> far = new ArrayList<>();
        for (InetSocketAddress endpoint : peer) {
            if (!isLocal(endpoint.getAddress())) {
                (isNeighbour(endpoint.getAddress()) ? near : far).add(endpoint);
            }
        }
        near.addAll(far);
        return near.isEmpty() ? peer : near;
    }

    /** Tells whether an address leads to this host. */
    public boolean isLocal(InetAddress address) {
        return address.isLoopbackAddress() || entries.stream().anyMatch(entry -> entry.address().equals(address));
    }

    /** IPv4 comes first, for its shorter headers. */
    private static List<Entry> entriesOf(NetworkInterface device) throws UnknownHostException {
        List<Entry> entries = new ArrayList<>();
        for (InterfaceAddress bound : device.getInterfaceAddresses()) {
            // A scope names a device of this host, which means nothing to a peer.
            InetAddress unscoped = InetAddress.getByAddress(bound.getAddress().getAddress());
            if (!(unscoped instanceof Inet6Address && unscoped.isLinkLocalAddress())) {
                entries.add(new Entry(device.getName(), new Subnet(unscoped, bound.getNetworkPrefixLength())));
            }
        }
        entries.sort(Comparator.comparing(entry -> entry.address() instanceof Inet6Address));
        return entries;
    }

    private boolean isNeighbour(InetAddress address) {
        return entries.stream().anyMatch(entry -> entry.subnet().contains(address));
    }

    private Set<InetAddress> matching(List<String> patterns) {
        Set<InetAddress> found = new LinkedHashSet<>();
        for (String pattern : patterns) {
            Subnet subnet = pattern.contains("/") ? subnet(pattern) : null;
            for (Entry entry : entries) {
                if (subnet == null ? entry.name().equals(pattern) : subnet.contains(entry.address())) {
                    found.add(entry.address());
                }
            }
        }
        return found;
    }

    private static Subnet subnet(String pattern) {
        try {
            return Subnet.parse(pattern);
        } catch (IllegalArgumentException e) {
            throw ErrorClass.ARG.error(
                    "'%s' in tcp_if_include or tcp_if_exclude is not a subnet such as 10.1.0.0/16: %s",
                    pattern, e.getMessage());
        }
    }
}
