package casement.link;

import casement.error.ErrorClass;
import casement.error.MpiError;
import casement.os.HomeCore;
import casement.os.LastWords;
import casement.pmi.Bootstrap;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Moves frames for one process. One lock guards the engine, its transports and all protocol state above it, and
 * whichever thread holds the lock drives the network:
 *
 * {@snippet :
 * engine.lock();
 * try {
 *     channel.claimOrWait(length).putByte(0, KIND);
 *     channel.commit();
 *     engine.await(reply);
 * } finally {
 *     engine.unlock();
 * }
 * }
 *
 * <p>Methods need the lock unless they say otherwise. The lock is not reentrant, and user code never runs under it.
 */
public final class Engine {
    private static final int KINDS = 256;

    private final int rank;
    private final int size;
    private final boolean crowded;
    private final Consumer<MpiError> onFailure;
    private final EngineLock lock = new EngineLock();
    private final LastWords lastWords = new LastWords();
    private final Outbox outbox = new Outbox();
    private final SelfTransport self = new SelfTransport(this);
    private final Departures departures = new Departures(this);
    private final Activity activity = new Activity(this);
    private final Waiters waiters;
    private final Routes routes;
    private final @Nullable FrameHandler[] handlers = new FrameHandler[KINDS];
    private final List<Poller> pollers = new ArrayList<>();
    private final AtomicLong applicationPasses = new AtomicLong();
    private Transport[] transports = {};
    private Watcher[] watchers = {};
    private long framesReceived;

    /**
     * @param crowded whether the ranks on this host outnumber its cores
     * @param onFailure ends the job
     */
    public Engine(int rank, int size, boolean crowded, Consumer<MpiError> onFailure) {
        this.rank = rank;
        this.size = size;
        this.crowded = crowded;
        this.onFailure = onFailure;
        this.waiters = new Waiters(this, lock, crowded);
        this.routes = new Routes(this, size);
        routes.add("self", self);
        register(Departures.QUESTION, departures);
        register(Departures.FAREWELL, departures);
    }

    /** During set-up: adds a transport that is worse than those added before. */
    public void addTransport(String name, Transport transport) {
        routes.add(name, transport);
        transports = append(transports, transport);
        watchers = append(watchers, new Watcher(name, this, lock, waiters, transport));
    }

    /** During set-up: says where a waiting thread goes when it keeps finding another on its core. */
    public void setHomeCore(HomeCore homeCore) {
        waiters.setHomeCore(homeCore);
    }

    /** During set-up: whether the transports so far reach every rank. */
    public boolean reachesAll() {
        return routes.reachAll();
    }

    /** During set-up: names the handler for a kind of frame. */
    public void register(int kind, FrameHandler handler) {
        handlers[kind] = handler;
    }

    /** Ends set-up. Frames may be handled from now on. */
    public void start() {
        for (Watcher watcher : watchers) {
            watcher.start();
        }
    }

    /** This process's world rank. Needs no lock. */
    public int rank() {
        return rank;
    }

    /** The number of ranks in the job. Needs no lock. */
    public int size() {
        return size;
    }

    /** Whether the ranks on this host outnumber its cores. Needs no lock. */
    public boolean isCrowded() {
        return crowded;
    }

    /** Whether another thread has lately wanted a waiter's core. Needs no lock, as a stale answer only costs time. */
    public boolean isCoreShared() {
        return waiters.isCoreShared();
    }

    public void lock() {
        lock.acquire();
    }

    /** Takes the lock unless that takes too long, and says whether it did. */
    public boolean tryLock(Duration patience) {
        return lock.tryAcquire(patience.toNanos());
    }

    /** Releases the lock, after making sure that somebody will see to what this thread leaves behind. */
    public void unlock() {
        try {
            if (outbox.hasOutput() || !self.isDrained()) {
                leaveOutputBehind();
            }
            if (waiters.anyAsleep()) {
                waiters.wakeSatisfied();
            }
        } finally {
            lock.release();
        }
    }

    /** Needs no lock. */
    public boolean isLockedByCurrentThread() {
        return lock.isHeldByCurrentThread();
    }

    /** Makes progress until the wait is over. Other threads take the lock meanwhile. Not for handlers. */
    public void await(Wait wait) {
        if (!wait.isOver()) {
            waiters.await(wait);
        }
    }

    /**
     * One pass over everything that can move, for calls that test rather than wait. Not for handlers.
     *
     * @return 0 if nothing happened
     */
    public int progress() {
        applicationPasses.setOpaque(applicationPasses.getPlain() + 1);
        return pass();
    }

    /**
     * For a test that found nothing, and will probably be repeated in a loop: lets the rank or the virtual thread that
     * it waits for have the core. The caller does not hold the lock.
     */
    public void giveWay() {
        if (crowded || lock.isContended() || Thread.currentThread().isVirtual()) {
            Thread.yield();
        }
    }

    /** The channel to a rank over the best transport that reaches it. */
    public Channel channel(int rank) {
        return routes.channel(rank);
    }

    /** The channel to a rank over this transport. */
    public Channel channel(Transport transport, int rank) {
        return routes.channel(transport, rank);
    }

    /** The open transport with this name, if any. Needs no lock. */
    public @Nullable Transport transport(String name) {
        return routes.named(name);
    }

    /** See {@link Transport#alert}. Needs no lock. */
    public void alert(int rank) {
        for (Transport transport : transports) {
            transport.alert(rank);
        }
    }

    /** Which ranks have entered {@code Finalize}. */
    public Departures departures() {
        return departures;
    }

    public void addPoller(Poller poller) {
        pollers.add(poller);
    }

    public void removePoller(Poller poller) {
        pollers.remove(poller);
    }

    /** For transports: hands an incoming frame to its handler. */
    public void deliver(Channel from, Frame frame) {
        framesReceived++;
        try {
            FrameHandler handler = handlers[frame.kind()];
            if (handler == null) {
                throw ErrorClass.INTERN.error("unknown kind %d", frame.kind());
            }
            handler.onFrame(from, frame);
        } catch (RuntimeException e) {
            String message = "cannot handle a frame from rank " + from.rank() + ": " + e.getMessage();
            fail(new MpiError(ErrorClass.INTERN, message, e));
        } catch (OutOfMemoryError heapFull) {
            // The frame is lost, so the job must end even if the program catches errors.
            fail(heapFull);
        }
    }

    /** Ends the job, for a failure that no call can report. Needs no lock. */
    public void fail(Throwable failure) {
        try {
            onFailure.accept(MpiError.from(failure));
        } catch (OutOfMemoryError heapFull) {
            lastWords.halt();
        }
    }

    /** What is going on in this process. */
    public Activity activity() {
        return activity;
    }

    /** Sends what is left, waits for every rank, and closes the transports. The caller does not hold the lock. */
    public void shutDown(Bootstrap bootstrap) {
        lock();
        try {
            await(new Drained());
            for (Transport transport : transports) {
                transport.expectDepartures();
            }
            summonWatchers();
        } finally {
            unlock();
        }
        bootstrap.barrier();
        for (Watcher watcher : watchers) {
            watcher.shutDown();
        }
        lock();
        try {
            for (Transport transport : transports) {
                transport.close();
            }
            transports = new Transport[0];
            watchers = new Watcher[0];
        } finally {
            lock.release();
        }
    }

    int pass() {
        int work = outbox.service();
        for (Transport transport : transports) {
            work += transport.poll();
        }
        if (!self.isDrained()) {
            work += self.poll();
        }
        for (int i = pollers.size() - 1; i >= 0; i = Math.min(i, pollers.size()) - 1) {
            work += pollers.get(i).poll();
        }
        return work == 0 ? 0 : work + outbox.service();
    }

    long framesSent() {
        return routes.framesSent();
    }

    long framesReceived() {
        return framesReceived;
    }

    boolean isIdle() {
        for (Transport transport : transports) {
            if (!transport.isIdle()) {
                return false;
            }
        }
        return !outbox.hasOutput();
    }

    Outbox outbox() {
        return outbox;
    }

    long applicationPasses() {
        return applicationPasses.getOpaque();
    }

    void summonWatchers() {
        for (Watcher watcher : watchers) {
            watcher.summon();
        }
    }

    private void leaveOutputBehind() {
        while (!self.isDrained()) {
            pass();
        }
        if (watchers.length > 0 && outbox.hasOutput()) {
            watchers[0].rouse();
        }
    }

    private static <T> T[] append(T[] array, T element) {
        T[] longer = Arrays.copyOf(array, array.length + 1);
        longer[array.length] = element;
        return longer;
    }

    private final class Drained implements Wait {
        @Override
        public boolean isOver() {
            for (Transport transport : transports) {
                if (!transport.isDrained()) {
                    return false;
                }
            }
            return !outbox.hasOutput();
        }

        @Override
        public Waiting describe() {
            return Waiting.on("its last frames to leave");
        }

        @Override
        public boolean isAnnounced() {
            return false;
        }
    }
}
