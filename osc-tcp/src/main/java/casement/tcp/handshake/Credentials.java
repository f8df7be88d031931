package casement.tcp.handshake;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Who this process is, and the secret that proves it. Not thread-safe. */
public final class Credentials {
    private static final String ALGORITHM = "HmacSHA256";

    private final int rank;
    private final int size;
    private final Mac mac;
    private final long jobTag;
    private final long buildTag;
    private final SecureRandom random = new SecureRandom();

    /** Makes the credentials of one rank in a job of {@code size} ranks. */
    public Credentials(byte[] secret, String jobId, String build, int rank, int size) {
        this.rank = rank;
        this.size = size;
        try {
            mac = Mac.getInstance(ALGORITHM);
            mac.init(new SecretKeySpec(secret, ALGORITHM));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("every JDK provides " + ALGORITHM, e);
        }
        jobTag = tag("job " + jobId);
        buildTag = tag("build " + build);
    }

    /** Returns this process's world rank. */
    public int rank() {
        return rank;
    }

    /** Returns the number of ranks in the job. */
    public int size() {
        return size;
    }

    boolean isPeer(int other) {
        return other >= 0 && other < size && other != rank;
    }

    long jobTag() {
        return jobTag;
    }

    long buildTag() {
        return buildTag;
    }

    void randomize(byte[] nonce) {
        random.nextBytes(nonce);
    }

    byte[] sign(byte[] message, int length, byte[] dialerNonce, byte[] listenerNonce) {
        mac.update(message, 0, length);
        mac.update(dialerNonce);
        return mac.doFinal(listenerNonce);
    }

    /** Tags travel in the clear, so they are keyed: they tell an observer neither the job's name nor its version. */
    private long tag(String text) {
        return ByteBuffer.wrap(mac.doFinal(text.getBytes(UTF_8))).getLong();
    }
}
