package casement.link;

import casement.os.HomeCore;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/**
 * How application threads wait. The newest waiter drives the engine: it spins, then yields, then sleeps. The others
 * sleep at once. Whichever thread holds the lock checks the sleepers' waits for them. Guarded by the engine's lock.
 */
final class Waiters {
    private static final int PASSES_PER_LOOK = 32;
    private static final long SPIN_NANOS = 30_000;

    /** A yield that takes longer than this has let another thread run. */
    private static final long IDLE_YIELD_NANOS = 1_500;

    /** One that takes longer than this has lost a time slice to a thread that does not hand the core back. */
    private static final long LOST_SLICE_NANOS = 300_000;

    /** So many such yields in a row are no accident. */
    private static final int SHARED_YIELDS_BEFORE_MOVE = 32;

    private static final long AWAKE_NANOS = 2_000_000;
    private static final long UNANNOUNCED_SLEEP_NANOS = 900_000;
    private static final long STALL_NANOS = 250_000_000;

    private static final class Sleeper {
        final Thread thread = Thread.currentThread();
        final Wait wait;
        boolean over;
        volatile boolean woken;

        Sleeper(Wait wait) {
            this.wait = wait;
        }

        void wake() {
            woken = true;
            LockSupport.unpark(thread);
        }
    }

    private final Engine engine;
    private final EngineLock lock;
    private final boolean crowded;
    private final List<Sleeper> sleepers = new ArrayList<>();
    private final AtomicInteger yielders = new AtomicInteger();
    private int newestTicket;
    private HomeCore homeCore = HomeCore.NONE;
    private int sharedYields;

    /**
     * Whether this thread takes turns on its core with other waiters, so that spinning may delay the very rank that is
     * waited for. Sharing it with a compiler or another program is different: each yield to those costs a time slice.
     */
    private boolean coreShared;

    /** @param crowded whether ranks outnumber cores, so that spinning only delays the rank that is waited for */
    Waiters(Engine engine, EngineLock lock, boolean crowded) {
        this.engine = engine;
        this.lock = lock;
        this.crowded = crowded;
        this.coreShared = crowded;
    }

    void await(Wait wait) {
        if (!drive(wait, AWAKE_NANOS)) {
            block(wait);
        }
    }

    void setHomeCore(HomeCore homeCore) {
        this.homeCore = homeCore;
    }

    boolean isCoreShared() {
        return coreShared;
    }

    /** Whether a waiter is only off its core, and will drive the engine again. Needs no lock. */
    boolean anyYielding() {
        return yielders.getAcquire() > 0;
    }

    boolean anyAsleep() {
        return !sleepers.isEmpty();
    }

    /** Wakes the sleepers whose wait is over, and says whether there were any. */
    boolean wakeSatisfied() {
        int before = sleepers.size();
        for (int i = before - 1; i >= 0; i--) {
            Sleeper sleeper = sleepers.get(i);
            if (sleeper.wait.isOver()) {
                sleeper.over = true;
                sleepers.remove(i).wake();
            }
        }
        return sleepers.size() < before;
    }

    /** Wakes a sleeper to drive the engine, which is quicker than a watcher that is woken for every frame. */
    void wakeDriver() {
        sleepers.removeLast().wake();
    }

    private void block(Wait wait) {
        Activity.Blocked blocked = engine.activity().block(wait);
        try {
            sleepUntilOver(wait, blocked);
        } finally {
            engine.activity().unblock(blocked);
        }
    }

    private void sleepUntilOver(Wait wait, Activity.Blocked blocked) {
        long stallAt = System.nanoTime() + STALL_NANOS;
        Sleeper sleeper;
        do {
            sleeper = sleep(wait);
            if (!sleeper.over && System.nanoTime() - stallAt >= 0) {
                engine.activity().stalled(blocked);
                stallAt = System.nanoTime() + STALL_NANOS;
            }
        } while (!sleeper.over && !drive(wait, sleeper.woken ? AWAKE_NANOS : 0));
    }

    /** Drives the engine until the wait is over (true), or this thread should sleep (false). */
    private boolean drive(Wait wait, long patience) {
        int ticket = ++newestTicket;
        long idleSince = 0;
        for (int pass = 1; ; pass++) {
            if (engine.progress() > 0) {
                idleSince = 0;
                if (anyAsleep()) {
                    wakeSatisfied();
                }
            } else {
                Thread.onSpinWait();
            }
            if (wait.isOver()) {
                return true;
            }
            if (lock.isContended()) {
                lock.handOver();
            }
            if (ticket != newestTicket || patience == 0) {
                return false;
            }
            if (pass >= (coreShared ? 2 : PASSES_PER_LOOK)) {
                pass = 0;
                wakeSatisfied();
                long now = System.nanoTime();
                if (idleSince == 0) {
                    idleSince = now;
                } else if (now - idleSince > patience) {
                    return false;
                } else if (coreShared || now - idleSince > SPIN_NANOS) {
                    yieldCore(now);
                }
            }
        }
    }

    /** A yielding thread may be off its core for long, and must not keep the lock from the others meanwhile. */
    private void yieldCore(long now) {
        yielders.setRelease(yielders.getPlain() + 1);
        lock.release();
        Thread.yield();
        lock.acquire();
        yielders.setRelease(yielders.getPlain() - 1);
        long away = System.nanoTime() - now;
        coreShared = crowded || (away > IDLE_YIELD_NANOS && away < LOST_SLICE_NANOS);
        sharedYields = away > IDLE_YIELD_NANOS ? sharedYields + 1 : 0;
        if (sharedYields == SHARED_YIELDS_BEFORE_MOVE) {
            sharedYields = 0;
            homeCore.moveThere(now);
        }
    }

    private Sleeper sleep(Wait wait) {
        Sleeper sleeper = new Sleeper(wait);
        sleepers.add(sleeper);
        engine.summonWatchers();
        engine.unlock();
        // An interrupt does not end an MPI call, but would keep the thread from parking.
        boolean interrupted = Thread.interrupted();
        if (!sleeper.woken) {
            LockSupport.parkNanos(wait, wait.isAnnounced() ? STALL_NANOS : UNANNOUNCED_SLEEP_NANOS);
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        lock.acquire();
        if (!sleeper.woken) {
            sleepers.remove(sleeper);
        }
        return sleeper;
    }
}
