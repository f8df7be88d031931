package casement.tcp.handshake;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One end of the exchange in which two ranks prove to each other that they know the job's secret.
 *
 * <pre>
 * dialer                        listener
 *   HELLO, nonce         -->
 *                        &lt;--    CHALLENGE, nonce, MAC      (or REFUSED, reason)
 *   PROOF, MAC           -->
 *                        &lt;--    WELCOME, MAC
 * </pre>
 *
 * Every message has the same size and is big-endian:
 *
 * <pre>
 * 0       4      5        6     8        12         16        24          32       48              80
 * +-------+------+--------+-----+--------+----------+---------+-----------+--------+---------------+
 * | magic | step | detail |  0  | sender | receiver | job tag | build tag | nonce  | HMAC-SHA-256  |
 * +-------+------+--------+-----+--------+----------+---------+-----------+--------+---------------+
 * </pre>
 *
 * The detail is the connection's {@link Purpose}, or a {@link Refusal}. The MAC covers the 48 bytes before it and both
 * nonces, so it holds for one step, direction and connection only.
 */
public final class Handshake {
    /** The size of every message. */
    public static final int MESSAGE_LENGTH = 80;

    /** "CSM" and the version of everything that travels on a connection. */
    private static final int MAGIC = 0x43534d01;

    private static final int STEP_OFFSET = 4;
    private static final int DETAIL_OFFSET = 5;
    private static final int SENDER_OFFSET = 8;
    private static final int RECEIVER_OFFSET = 12;
    private static final int JOB_OFFSET = 16;
    private static final int BUILD_OFFSET = 24;
    private static final int NONCE_OFFSET = 32;
    private static final int MAC_OFFSET = 48;
    private static final int NONCE_LENGTH = MAC_OFFSET - NONCE_OFFSET;

    private static final byte HELLO = 1;
    private static final byte CHALLENGE = 2;
    private static final byte PROOF = 3;
    private static final byte WELCOME = 4;
    private static final byte REFUSED = 5;
    private static final byte NOTHING = 0;

    /** What a connection is for. */
    public enum Purpose {
        /** It carries frames. */
        LINK,
        /** It stays idle, so that the kernel's keep-alive probes notice a partition. */
        SENTINEL
    }

    private final Credentials self;
    private final boolean dialer;
    private final byte[] dialerNonce = new byte[NONCE_LENGTH];
    private final byte[] listenerNonce = new byte[NONCE_LENGTH];
    private int peer;
    private Purpose purpose;
    private byte expected;
    private boolean authenticated;
    private @Nullable Refusal refusal;

    private Handshake(Credentials self, boolean dialer, int peer, Purpose purpose) {
        this.self = self;
        this.dialer = dialer;
        this.peer = peer;
        this.purpose = purpose;
        expected = dialer ? CHALLENGE : HELLO;
        self.randomize(ownNonce());
    }

    /** Starts the end that opened the connection, which sends {@link #hello} first. */
    public static Handshake dial(Credentials self, int peer, Purpose purpose) {
        return new Handshake(self, true, peer, purpose);
    }

    /** Starts the end that accepted the connection. */
    public static Handshake listen(Credentials self) {
        return new Handshake(self, false, -1, Purpose.LINK);
    }

    /** Returns the dialer's first message. */
    public byte[] hello() {
        return message(HELLO, purpose.ordinal());
    }

    /**
     * Takes the other end's next message.
     *
     * @param message {@link #MESSAGE_LENGTH} bytes, not trusted
     * @return the answer to send, if there is one
     */
    public byte @Nullable [] receive(byte[] message) {
        byte step = expected;
        expected = NOTHING;
        refusal = check(step, message);
        if (refusal != null) {
            authenticated = false;
            return step == HELLO && refusal != Refusal.NOT_CASEMENT ? refuse(refusal) : null;
        }
        authenticated = step != HELLO;
        return switch (step) {
            case HELLO -> answer(CHALLENGE, PROOF);
            case CHALLENGE -> answer(PROOF, WELCOME);
            case PROOF -> answer(WELCOME, NOTHING);
            default -> null;
        };
    }

    /** Tells whether this end opened the connection. */
    public boolean isDialer() {
        return dialer;
    }

    /** Tells whether the other end has proved who it is. */
    public boolean isAuthenticated() {
        return authenticated;
    }

    /** Tells whether frames may follow the last answer. */
    public boolean isComplete() {
        return authenticated && expected == NOTHING;
    }

    /** Returns why the handshake failed, if it did. */
    public @Nullable Refusal refusal() {
        return refusal;
    }

    /** Returns the other end's world rank, which is only a claim until it {@link #isAuthenticated}. */
    public int peer() {
        return peer;
    }

    /** Returns what the dialer wants the connection for. */
    public Purpose purpose() {
        return purpose;
    }

    private @Nullable Refusal check(byte step, byte[] bytes) {
        ByteBuffer message = ByteBuffer.wrap(bytes);
        if (step == NOTHING || message.getInt(0) != MAGIC) {
            return Refusal.NOT_CASEMENT;
        }
        int detail = Byte.toUnsignedInt(message.get(DETAIL_OFFSET));
        if (step == CHALLENGE && message.get(STEP_OFFSET) == REFUSED && detail < Refusal.values().length) {
            return Refusal.values()[detail];
        }
        if (message.get(STEP_OFFSET) != step || detail >= Purpose.values().length) {
            return Refusal.NOT_CASEMENT;
        }
        if (message.getLong(JOB_OFFSET) != self.jobTag()) {
            return Refusal.OTHER_JOB;
        }
        if (message.getLong(BUILD_OFFSET) != self.buildTag()) {
            return Refusal.OTHER_BUILD;
        }
        if (step == HELLO) {
            peer = message.getInt(SENDER_OFFSET);
            purpose = Purpose.values()[detail];
        }
        if (!self.isPeer(peer)
                || message.getInt(SENDER_OFFSET) != peer
                || message.getInt(RECEIVER_OFFSET) != self.rank()) {
            return Refusal.OTHER_RANK;
        }
        if (step == HELLO || step == CHALLENGE) {
            message.get(NONCE_OFFSET, dialer ? listenerNonce : dialerNonce);
        }
        return step == HELLO || (detail == purpose.ordinal() && isSigned(bytes)) ? null : Refusal.NO_PROOF;
    }

    private boolean isSigned(byte[] message) {
        return MessageDigest.isEqual(mac(message), Arrays.copyOfRange(message, MAC_OFFSET, MESSAGE_LENGTH));
    }

    private byte[] answer(byte step, byte next) {
        expected = next;
        byte[] message = message(step, purpose.ordinal());
        ByteBuffer.wrap(message).put(MAC_OFFSET, mac(message));
        return message;
    }

    private byte[] mac(byte[] message) {
        return self.sign(message, MAC_OFFSET, dialerNonce, listenerNonce);
    }

    private byte[] message(byte step, int detail) {
        return header(step, detail)
                .putInt(SENDER_OFFSET, self.rank())
                .putInt(RECEIVER_OFFSET, peer)
                .putLong(JOB_OFFSET, self.jobTag())
                .putLong(BUILD_OFFSET, self.buildTag())
                .put(NONCE_OFFSET, ownNonce())
                .array();
    }

    /** A refusal may go to anyone, so it holds nothing but the reason. */
    private static byte[] refuse(Refusal reason) {
        return header(REFUSED, reason.ordinal()).array();
    }

    private static ByteBuffer header(byte step, int detail) {
        return ByteBuffer.allocate(MESSAGE_LENGTH)
                .putInt(0, MAGIC)
                .put(STEP_OFFSET, step)
                .put(DETAIL_OFFSET, (byte) detail);
    }

    private byte[] ownNonce() {
        return dialer ? dialerNonce : listenerNonce;
    }
}
