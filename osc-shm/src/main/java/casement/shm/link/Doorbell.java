package casement.shm.link;

import casement.os.Libc;
import casement.os.Platform;
import java.lang.invoke.VarHandle;
import java.util.concurrent.locks.LockSupport;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * A rank's sleeping word. The rank arms it, looks for work once more, and sleeps. Others store their work, fence, and
 * ring, which is one load while the rank is awake. So either the rank sees the work, or the ringer sees the word.
 */
final class Doorbell {
    private static final int AWAKE = 0;
    private static final int SLEEPING = 1;

    /** Without a futex a sleeper looks again this often. */
    private static final long POLL_NANOS = 500_000;

    private static final long MAX_SLEEP_NANOS = 3_600_000_000_000L;

    private final UnsafeBuffer word;

    /** The doorbell in the first four bytes of a buffer. */
    Doorbell(UnsafeBuffer word) {
        this.word = word;
    }

    /** For the owner: from now on, a ring ends the next {@link #await}. */
    void arm() {
        word.putIntVolatile(0, SLEEPING);
        VarHandle.fullFence();
    }

    /** For the owner: sleeps until it is rung or the time is up, or less; then disarms. */
    void await(long nanos) {
        if (word.getIntVolatile(0) == SLEEPING && nanos > 0) {
            if (Platform.hasFutex()) {
                Libc.futexWait(word.addressOffset(), SLEEPING, Math.min(nanos, MAX_SLEEP_NANOS));
            } else {
                LockSupport.parkNanos(Math.min(nanos, POLL_NANOS));
            }
        }
        word.putIntVolatile(0, AWAKE);
    }

    /** For anybody, after a full fence. Of several ringers only one makes the system call. */
    void ring() {
        if (word.getIntVolatile(0) == SLEEPING) {
            wakeSleeper();
        }
    }

    private void wakeSleeper() {
        if (word.getAndSetInt(0, AWAKE) == SLEEPING && Platform.hasFutex()) {
            Libc.futexWake(word.addressOffset());
        }
    }
}
