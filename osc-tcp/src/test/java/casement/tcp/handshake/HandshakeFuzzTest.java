package casement.tcp.handshake;

import static org.assertj.core.api.Assertions.assertThat;

import casement.tcp.handshake.Handshake.Purpose;
import com.code_intelligence.jazzer.junit.FuzzTest;
import java.util.Arrays;
import java.util.BitSet;

/** Replays the saved inputs. With {@code JAZZER_FUZZ=1} in the environment, it searches for new ones. */
class HandshakeFuzzTest {
    private static final Credentials ZERO = HandshakeTest.credentials(0);
    private static final Credentials ONE = HandshakeTest.credentials(1);

    /**
     * The input is laid over a true exchange by exclusive or, which reaches the checks that random bytes never would.
     * Its first byte is the number of the first message to change.
     */
    @FuzzTest(maxDuration = "30s")
    void completesOnlyWithTheTrueMessages(byte[] input) {
        int first = input.length == 0 ? 0 : input[0] & 3;
        Handshake dialer = Handshake.dial(ZERO, 1, Purpose.LINK);
        Handshake listener = Handshake.listen(ONE);
        BitSet changed = new BitSet();
        HandshakeTest.exchange(
                dialer,
                listener,
                (number, message) -> {
                    byte[] original = message.clone();
                    int start = 1 + (number - first) * message.length;
                    for (int i = 0; number >= first && i < message.length && start + i < input.length; i++) {
                        message[i] ^= input[start + i];
                    }
                    changed.set(number, !Arrays.equals(message, original));
                    return message;
                });
        if (changed.isEmpty()) {
            assertThat(dialer.isComplete()).isTrue();
        }
        if (listener.isComplete()) {
            assertThat(changed.get(1, 3).isEmpty()).isTrue();
            assertThat(listener.peer()).isZero();
            assertThat(listener.purpose()).isEqualTo(Purpose.LINK);
        }
        if (dialer.isComplete()) {
            assertThat(listener.isComplete()).isTrue();
            assertThat(changed.get(3)).isFalse();
        }
    }
}
