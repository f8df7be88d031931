package casement.tcp.address;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import casement.error.MpiError;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The addresses here are only compared. Nothing connects to them. */
class AddressTest {
    private static final Interfaces HOST =
            new Interfaces(
                    List.of(
                            entry("lo", "127.0.0.1/8"),
                            entry("eth0", "10.1.0.5/16"),
                            entry("eth0", "fd00::5/64"),
                            entry("ib0", "192.168.7.5/25"),
                            entry("docker0", "172.17.0.1/16")));

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "''            | ''                 | 10.1.0.5 fd00::5 192.168.7.5 172.17.0.1",
                "ib0 eth0      | ''                 | 192.168.7.5 10.1.0.5 fd00::5",
                "eth0          | 0.0.0.0/0          | fd00::5",
                "''            | docker0 fd00::/8   | 10.1.0.5 192.168.7.5",
                "192.168.7.0/29 absent | ''         | 192.168.7.5",
                "lo            | ''                 | 127.0.0.1"
            })
    void choosesWhereToListen(String include, String exclude, String expected) {
        assertThat(HOST.select(words(include), words(exclude))).isEqualTo(addresses(expected));
    }

    @Test
    void fallsBackToLoopbackOnAHostWithNoNetwork() {
        assertThat(new Interfaces(List.of(entry("lo", "127.0.0.1/8"))).select(List.of(), List.of()))
                .isEqualTo(addresses("127.0.0.1"));
    }

    @Test
    void listsTheInterfacesWhenTheSettingsLeaveNone() {
        assertThatThrownBy(() -> HOST.select(words("eth9 192.168.7.0/30"), List.of()))
                .hasMessageContainingAll("tcp_if_include=eth9,192.168.7.0/30", "ib0 192.168.7.5/25");
    }

    @ParameterizedTest
    @ValueSource(strings = {"10.0.0.0/33", "10.0.0.0/", "/8", "name/8", "::/-1"})
    void refusesABadSubnet(String subnet) {
        assertThatThrownBy(() -> HOST.select(List.of(subnet), List.of()))
                .isInstanceOf(MpiError.class)
                .hasMessageContaining("'" + subnet + "'");
    }

    @ParameterizedTest
    @CsvSource({
        "172.17.0.1 10.9.0.6 fd00::6 10.1.0.6, fd00::6 10.1.0.6 10.9.0.6",
        "127.0.1.1 10.9.0.6,                   10.9.0.6",
        "10.1.0.5 172.17.0.1,                  10.1.0.5 172.17.0.1"
    })
    void dialsNeighboursFirstAndItsOwnAddressesOnlyForAPeerOnThisHost(String published, String dialled) {
        assertThat(HOST.routesTo(endpoints(published))).isEqualTo(endpoints(dialled));
    }

    @Test
    void readsTheEndpointsThatItWrites() {
        List<InetSocketAddress> endpoints = endpoints("10.1.0.5 fd00::5");
        assertThat(Endpoints.parse(Endpoints.format(endpoints))).isEqualTo(endpoints);
    }

    @Test
    void findsLoopbackOnThisHost() {
        assertThat(Interfaces.scan().select(words("127.0.0.0/8"), List.of())).containsAll(addresses("127.0.0.1"));
    }

    @Test
    void readsPortRanges() {
        assertThat(Stream.of("", "80", "5000 - 5010").map(PortRange::parse))
                .containsExactly(PortRange.ANY, new PortRange(80, 80), new PortRange(5000, 5010));
    }

    @ParameterizedTest
    @ValueSource(strings = {"0", "9-8", "1-65536", "-5", "5-", "a-b", "1-2-3", "99999999999"})
    void refusesABadPortRange(String text) {
        assertThatThrownBy(() -> PortRange.parse(text)).hasMessageContainingAll("tcp_port_range", text);
    }

    @Test
    void saysWhenThePortRangeIsUsedUp() throws IOException {
        List<InetAddress> loopback = List.of(InetAddress.getLoopbackAddress());
        try (ServerSocketChannel taken = PortRange.ANY.listenOn(loopback).getFirst()) {
            int port = taken.socket().getLocalPort();
            assertThatThrownBy(() -> new PortRange(port, port).listenOn(loopback))
                    .hasMessageStartingWith("cannot listen on any port of tcp_port_range=%d-%d", port, port);
        }
    }

    private static Interfaces.Entry entry(String name, String subnet) {
        return new Interfaces.Entry(name, Subnet.parse(subnet));
    }

    private static List<String> words(String text) {
        return text.isEmpty() ? List.of() : List.of(text.split(" "));
    }

    private static List<InetAddress> addresses(String text) {
        return words(text).stream().map(InetAddress::ofLiteral).toList();
    }

    private static List<InetSocketAddress> endpoints(String text) {
        return addresses(text).stream().map(address -> new InetSocketAddress(address, 5000)).toList();
    }
}
