package casement.tcp.handshake;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import casement.tcp.handshake.Handshake.Purpose;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class HandshakeTest {
    private static final String SECRET = "known to the ranks of one job";

    private final Credentials zero = credentials(0);
    private final Credentials one = credentials(1);

    static Credentials credentials(int rank) {
        return new Credentials(SECRET.getBytes(ISO_8859_1), "job", "build", rank, 3);
    }

    /** Passes messages to and fro until one end has no answer. The wire may change each, given its number. */
    static List<byte[]> exchange(Handshake dialer, Handshake listener, BiFunction<Integer, byte[], byte[]> wire) {
        List<byte[]> sent = new ArrayList<>();
        for (byte[] message = dialer.hello(); message != null; ) {
            int number = sent.size();
            sent.add(message);
            message = (number % 2 == 0 ? listener : dialer).receive(wire.apply(number, message.clone()));
        }
        return sent;
    }

    @ParameterizedTest
    @EnumSource
    void admitsARankWithoutShowingTheSecret(Purpose purpose) {
        Handshake dialer = Handshake.dial(zero, 1, purpose);
        Handshake listener = Handshake.listen(one);
        List<byte[]> sent = exchange(dialer, listener, (number, message) -> message);
        assertThat(dialer.isComplete()).isTrue();
        assertThat(listener.isComplete()).isTrue();
        assertThat(listener.peer()).isZero();
        assertThat(listener.purpose()).isEqualTo(purpose);
        assertThat(sent)
                .hasSize(4)
                .noneMatch(message -> new String(message, ISO_8859_1).contains(SECRET.substring(0, 6)));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void noticesAnyChangedBitOfASignedMessage(int changed) {
        for (int bit = 0; bit < Handshake.MESSAGE_LENGTH * Byte.SIZE; bit++) {
            int flipped = bit;
            Handshake dialer = Handshake.dial(zero, 1, Purpose.LINK);
            Handshake listener = Handshake.listen(one);
            exchange(
                    dialer,
                    listener,
                    (number, message) -> {
                        if (number == changed) {
                            message[flipped / Byte.SIZE] ^= (byte) (1 << (flipped % Byte.SIZE));
                        }
                        return message;
                    });
            Handshake receiver = changed == 2 ? listener : dialer;
            assertThat(receiver.isAuthenticated()).as("bit %d", bit).isFalse();
            assertThat(receiver.refusal()).isNotNull();
        }
    }

    @Test
    void takesNoMessageFromAnEarlierConnection() {
        List<byte[]> earlier =
                exchange(Handshake.dial(zero, 1, Purpose.LINK), Handshake.listen(one), (number, message) -> message);
        Handshake listener = Handshake.listen(one);
        assertThat(listener.receive(earlier.get(0))).isNotNull();
        assertThat(listener.receive(earlier.get(2))).isNull();
        assertThat(listener.refusal()).isEqualTo(Refusal.NO_PROOF);
        Handshake dialer = Handshake.dial(zero, 1, Purpose.LINK);
        assertThat(dialer.receive(earlier.get(1))).isNull();
        assertThat(dialer.refusal()).isEqualTo(Refusal.NO_PROOF);
    }

    @Test
    void doesNotTakeItsOwnChallengeAsProof() {
        Handshake listener = Handshake.listen(one);
        listener.receive(listener.receive(Handshake.dial(zero, 1, Purpose.LINK).hello()));
        assertThat(listener.isAuthenticated()).isFalse();
    }

    @ParameterizedTest
    @ValueSource(ints = {-1, 1, 3})
    void refusesASenderThatIsNoOtherRankOfTheJob(int rank) {
        Handshake dialer = Handshake.dial(credentials(rank), 1, Purpose.LINK);
        exchange(dialer, Handshake.listen(one), (number, message) -> message);
        assertThat(dialer.refusal()).isEqualTo(Refusal.OTHER_RANK);
    }

    @Test
    void staysRefused() {
        Handshake listener = Handshake.listen(one);
        listener.receive(new byte[Handshake.MESSAGE_LENGTH]);
        exchange(Handshake.dial(zero, 1, Purpose.LINK), listener, (number, message) -> message);
        assertThat(listener.isAuthenticated()).isFalse();
    }
}
