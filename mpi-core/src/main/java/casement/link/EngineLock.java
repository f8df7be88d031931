package casement.link;

import casement.os.Backoff;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/**
 * The engine's lock. It costs one atomic instruction, where the JDK's locks cost two, because releasing it wakes
 * nobody: it is held briefly or handed over on request, so contenders look again by themselves.
 */
final class EngineLock {
    private static final long NAP_NANOS = 50_000;

    /** The id of the holder, or 0. */
    private final AtomicLong holder = new AtomicLong();

    private final AtomicInteger contenders = new AtomicInteger();

    boolean tryAcquire() {
        return holder.compareAndSet(0, Thread.currentThread().threadId());
    }

    void acquire() {
        if (!tryAcquire()) {
            contend();
        }
    }

    /** Contends for the lock, but only for so long. */
    boolean tryAcquire(long nanos) {
        long start = System.nanoTime();
        contenders.incrementAndGet();
        boolean acquired = tryAcquire();
        while (!acquired && System.nanoTime() - start < nanos) {
            LockSupport.parkNanos(NAP_NANOS);
            acquired = tryAcquire();
        }
        contenders.decrementAndGet();
        return acquired;
    }

    void release() {
        holder.setRelease(0);
    }

    boolean isHeld() {
        return holder.getOpaque() != 0;
    }

    boolean isHeldByCurrentThread() {
        return holder.getOpaque() == Thread.currentThread().threadId();
    }

    boolean isContended() {
        return contenders.getOpaque() > 0;
    }

    /** Releases the lock, gives a contender time to take it, and takes it back. */
    void handOver() {
        release();
        for (int attempt = 0; isContended() && holder.getOpaque() == 0; ) {
            attempt = Backoff.pause(attempt);
        }
        acquire();
    }

    private void contend() {
        if (isHeldByCurrentThread()) {
            throw new IllegalStateException("the engine's lock is not reentrant");
        }
        contenders.incrementAndGet();
        for (int attempt = 0; holder.getOpaque() != 0 || !tryAcquire(); ) {
            attempt = Backoff.pause(attempt);
        }
        contenders.decrementAndGet();
    }
}
