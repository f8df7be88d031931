package casement.link;

import casement.os.TimeSlice;
import java.util.concurrent.locks.LockSupport;

/**
 * The thread that makes progress for one transport while the application does not, because it computes or sleeps.
 *
 * <p>While the application drives the engine, the watcher only naps and looks. Once the application has stopped, the
 * watcher arms the transport and sleeps until a peer wakes it. So neither side pays a system call per frame while the
 * application is in MPI, and entering or leaving MPI costs none.
 */
final class Watcher extends Thread {
    private static final long SHORT_NAP_NANOS = 20_000;
    private static final long LONG_NAP_NANOS = 640_000;

    /** When many ranks take turns on a core, frequent looks by all their watchers would take most of it. */
    private static final long CROWDED_NAP_NANOS = 5_000_000;

    private final Engine engine;
    private final EngineLock lock;
    private final Waiters waiters;
    private final Transport transport;
    private volatile boolean stopped;
    private volatile boolean summoned;
    private long passesSeen;
    private long nap = SHORT_NAP_NANOS;

    /** Whether it sleeps with no time limit. Guarded by the lock. */
    private boolean dormant;

    Watcher(String transportName, Engine engine, EngineLock lock, Waiters waiters, Transport transport) {
        super("casement-" + transportName);
        setDaemon(true);
        this.engine = engine;
        this.lock = lock;
        this.waiters = waiters;
        this.transport = transport;
    }

    @Override
    public void run() {
        try {
            TimeSlice.shorten();
            while (!stopped) {
                if (applicationHasLeft() && lock.tryAcquire()) {
                    serveAndSleep();
                } else {
                    LockSupport.parkNanos(lengthenNap());
                }
            }
        } catch (RuntimeException | Error failure) {
            engine.fail(failure);
        }
    }

    /** An application thread is going to sleep, so the transport must be watched from now on. */
    void summon() {
        summoned = true;
        LockSupport.unpark(this);
    }

    /** The application has left output behind, which a dormant watcher would never send. Needs the lock. */
    void rouse() {
        if (dormant) {
            dormant = false;
            transport.wake();
        }
    }

    /** Ends the thread. The caller must not hold the lock. */
    void shutDown() {
        stopped = true;
        transport.wake();
        LockSupport.unpark(this);
        try {
            join();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private boolean applicationHasLeft() {
        if (summoned) {
            summoned = false;
            nap = SHORT_NAP_NANOS;
            return true;
        }
        if (waiters.anyYielding()) {
            return false;
        }
        if (!sawPasses()) {
            return true;
        }
        if (lock.isHeld()) {
            return false;
        }
        // It may only be between two calls, and off its core because of this very thread.
        LockSupport.parkNanos(SHORT_NAP_NANOS);
        return !sawPasses();
    }

    private boolean sawPasses() {
        long before = passesSeen;
        passesSeen = engine.applicationPasses();
        return passesSeen != before;
    }

    private void serveAndSleep() {
        dormant = false;
        boolean worked = false;
        boolean idle = false;
        for (boolean armed = false; !idle && !stopped && !lock.isContended(); ) {
            if (engine.pass() > 0) {
                worked = true;
                armed = false;
            } else if (armed) {
                idle = true;
            } else {
                transport.arm();
                armed = true;
            }
            if (waiters.wakeSatisfied()) {
                break;
            }
            if (worked && waiters.anyAsleep()) {
                waiters.wakeDriver();
                break;
            }
        }
        if (worked || !idle) {
            nap = SHORT_NAP_NANOS;
        }
        boolean outputWaits = engine.outbox().hasOutput();
        dormant = idle && !outputWaits;
        passesSeen = engine.applicationPasses();
        lock.release();
        if (!idle) {
            LockSupport.parkNanos(nap);
        } else {
            // Nobody announces that a full link has room again.
            transport.await(outputWaits ? lengthenNap() : Long.MAX_VALUE);
        }
    }

    private long lengthenNap() {
        nap = Math.min(2 * nap, engine.isCrowded() && waiters.anyYielding() ? CROWDED_NAP_NANOS : LONG_NAP_NANOS);
        return nap;
    }
}
