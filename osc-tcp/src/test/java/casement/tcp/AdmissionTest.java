package casement.tcp;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.InstanceOfAssertFactories.STRING;

import casement.tcp.handshake.Handshake;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Who gets a connection, and what a rank does when an address leads to somebody else. */
class AdmissionTest extends RanksFixture {
    @Test
    void dropsAStrangerWithoutAWord() throws IOException {
        List<LocalRank> job = job(2);
        try (Socket stranger = connect(job.get(1))) {
            stranger.getOutputStream().write("GET / HTTP/1.1\r\n".repeat(8).getBytes(US_ASCII));
            assertDropped(stranger);
        }
        assertUnharmed(job.get(0), job.get(1));
    }

    @Test
    void dropsASilentConnectionAfterItsTime() throws IOException {
        LocalRank listener = keep(new LocalRank(LocalRank.credentials(1, "secret", "job", "build"), 1));
        try (Socket silent = connect(listener)) {
            assertDropped(silent);
        }
        assertUnharmed(keep(new LocalRank(0)), listener);
    }

    @Test
    void admitsARankThroughACrowdOfSilentConnections() throws IOException {
        List<LocalRank> job = job(2);
        List<Socket> crowd = new ArrayList<>();
        try {
            for (int i = 0; i < 200; i++) {
                crowd.add(connect(job.get(1)));
            }
            assertUnharmed(job.get(0), job.get(1));
            assertDropped(crowd.getFirst());
        } finally {
            for (Socket socket : crowd) {
                socket.close();
            }
        }
    }

    @Test
    void readsNoFrameThatFollowsAHelloWithoutProof() throws IOException {
        List<LocalRank> job = job(2);
        try (Socket socket = connect(job.get(1))) {
            socket.getOutputStream().write(dialAs(0).hello());
            assertThat(readMessage(socket)).hasSize(Handshake.MESSAGE_LENGTH);
            for (int i = 0; i < 5; i++) {
                socket.getOutputStream().write(record(9));
            }
            assertDropped(socket);
        }
        assertUnharmed(job.get(0), job.get(1));
    }

    @ParameterizedTest
    @CsvSource({
        "1, other, job,   build, it belongs to another job",
        "1, secret, other, build, it belongs to another job",
        "1, secret, job,   other, it runs another version of Casement",
        "2, secret, job,   build, it is another rank"
    })
    void saysWhyTheOnlyAddressIsWrong(int rank, String secret, String job, String build, String reason) {
        LocalRank wrong = keep(new LocalRank(LocalRank.credentials(rank, secret, job, build), 30));
        LocalRank dialer = keep(new LocalRank(0));
        dialer.looksFor(1, wrong.endpoint);
        dialer.send(1, 7);
        assertThat(dialer.awaitFailure())
                .isEqualTo("cannot connect to rank 1 (127.0.0.1 port %d: %s)", wrong.endpoint.getPort(), reason);
        assertThat(wrong.received).isEmpty();
        assertThat(wrong.failures).isEmpty();
    }

    @Test
    void findsTheRankBehindAddressesThatAreRefusedWrongAndSilent() throws IOException {
        List<LocalRank> job = job(3);
        try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                Socket notListening = new Socket()) {
            notListening.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
            job.get(0)
                    .looksFor(
                            1,
                            (InetSocketAddress) notListening.getLocalSocketAddress(),
                            job.get(2).endpoint,
                            (InetSocketAddress) silent.getLocalSocketAddress(),
                            job.get(1).endpoint);
            job.get(0).send(1, 7);
            job.get(1).awaitReceived(1);
        }
        assertThat(job.get(1).received).containsExactly(7L);
        assertThat(job.get(2).received).isEmpty();
        assertThat(job.get(0).failures).isEmpty();
    }

    @Test
    void waitsForARankThatIsPausedForLongerThanTheTimeoutAndSaysSo() {
        LocalRank dialer = keep(new LocalRank(LocalRank.credentials(0, "secret", "job", "build"), 1));
        LocalRank paused = keep(new LocalRank(LocalRank.credentials(1, "secret", "job", "build"), 1));
        dialer.looksFor(1, paused.endpoint);
        paused.run(() -> {
            dialer.send(1, 7);
            pause(2500);
        });
        paused.awaitReceived(1);
        assertThat(paused.received).containsExactly(7L);
        assertThat(dialer.warnings)
                .singleElement(STRING)
                .contains("rank 1", "port " + paused.endpoint.getPort(), "accepted, but silent");
        assertThat(dialer.failures).isEmpty();
    }

    @Test
    void dialsAgainAfterItWasDroppedForItsOwnPause() {
        LocalRank dialer = keep(new LocalRank(0));
        LocalRank listener = keep(new LocalRank(LocalRank.credentials(1, "secret", "job", "build"), 1));
        dialer.looksFor(1, listener.endpoint);
        dialer.run(() -> {
            dialer.engine.channel(1).claimOrWait(9).putByte(0, LocalRank.NUMBER).putLong(1, 7);
            dialer.engine.channel(1).commit();
            dialer.engine.channel(1).flush();
            pause(1500);
        });
        listener.awaitReceived(1);
        assertThat(listener.received).containsExactly(7L);
        assertThat(dialer.failures).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"0, a frame of 0 bytes", "40000, a frame of 40000 bytes", "100, closed in the middle of a frame"})
    void endsTheJobWhenARankSendsABrokenFrame(int length, String reason) throws IOException {
        LocalRank listener = keep(new LocalRank(1));
        try (Socket socket = connect(listener)) {
            Handshake handshake = dialAs(0);
            socket.getOutputStream().write(handshake.hello());
            socket.getOutputStream().write(Objects.requireNonNull(handshake.receive(readMessage(socket))));
            assertThat(readMessage(socket)).hasSize(Handshake.MESSAGE_LENGTH);
            socket.getOutputStream().write(record(length));
        }
        assertThat(listener.awaitFailure()).startsWith("lost the connection to rank 0").contains(reason);
        assertThat(listener.received).isEmpty();
    }

    private static Handshake dialAs(int rank) {
        return Handshake.dial(LocalRank.credentials(rank, "secret", "job", "build"), 1, Handshake.Purpose.LINK);
    }

    /** A header that claims {@code length} bytes, and a frame of nine. */
    private static byte[] record(int length) {
        return ByteBuffer.allocate(17)
                .order(ByteOrder.nativeOrder())
                .putLong(length)
                .put((byte) LocalRank.NUMBER)
                .array();
    }

    private static Socket connect(LocalRank rank) throws IOException {
        return new Socket(rank.endpoint.getAddress(), rank.endpoint.getPort());
    }

    private static byte[] readMessage(Socket socket) throws IOException {
        return socket.getInputStream().readNBytes(Handshake.MESSAGE_LENGTH);
    }

    private static void assertDropped(Socket socket) throws IOException {
        try {
            assertThat(socket.getInputStream().read()).isEqualTo(-1);
        } catch (SocketException closedWithBytesUnread) {
            assertThat(closedWithBytesUnread).hasMessageContaining("reset");
        }
    }

    private static void assertUnharmed(LocalRank sender, LocalRank listener) {
        sender.looksFor(1, listener.endpoint);
        sender.send(1, 7);
        listener.awaitReceived(1);
        assertThat(listener.received).containsExactly(7L);
        assertThat(listener.failures).isEmpty();
    }

    private static void pause(long millis) {
        long end = System.nanoTime() + millis * 1_000_000;
        Await.until("the pause is over", () -> System.nanoTime() - end > 0);
    }
}
