package casement.window;

import casement.comm.Communicator;
import casement.diagnosis.Ledger;
import casement.exposure.NodeAlerts;
import casement.link.Engine;
import casement.memory.LibraryMemory;
import casement.protocol.Protocol;
import casement.settings.Setting;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import org.jspecify.annotations.Nullable;

/** What the windows of one process have in common, and the list of those that are live. */
public final class Windows {
    /** Two calls of {@code close} that are this near are taken for the clean-up after one exception. */
    private static final long SAME_CLEAN_UP_NANOS = 1_000_000_000;

    private final Engine engine;
    private final boolean multithreaded;
    private final boolean verbose = Setting.OSC_VERBOSE.enabled();
    private final int localIndex;
    private final int localCount;
    private final NodeAlerts alerts;
    private final Selector selector;
    private final Protocol protocol;
    private final AtomicLong made = new AtomicLong();
    private final AtomicLongArray turnstileLanes = Turnstile.newLanes();
    private final Set<Window> live = new LinkedHashSet<>();
    private volatile long closeFailedAt = System.nanoTime() - SAME_CLEAN_UP_NANOS;

    /**
     * @param localRanks the world ranks of this node, in ascending order
     * @param multithreaded whether several threads may call MPI at once
     */
    public Windows(Engine engine, int[] localRanks, boolean multithreaded) {
        this.engine = engine;
        this.multithreaded = multithreaded;
        localIndex = Arrays.binarySearch(localRanks, engine.rank());
        localCount = localRanks.length;
        alerts = new NodeAlerts(engine, sharingMemory(localRanks, engine.rank()));
        selector = new Selector(engine);
        engine.lock();
        try {
            protocol = new Protocol(engine);
        } finally {
            engine.unlock();
        }
    }

    /**
     * Starts to make a window. Every rank of the communicator must finish the builder in the same way.
     *
     * @param call the public call, for the error when ranks make different ones
     */
    public WindowBuilder builder(String call, Communicator comm, Flavor flavor, Hints hints) {
        return new WindowBuilder(this, call, comm, flavor, hints, new WindowName(made.incrementAndGet()));
    }

    /** The windows that have not been freed, oldest first. */
    synchronized List<Window> live() {
        return new ArrayList<>(live);
    }

    /** Releases the windows that remain, once every rank has finalized. */
    public void close() {
        for (Window window : live()) {
            window.release();
        }
    }

    /** Says which locks are held, and how far this rank has come on each window. Needs the engine's lock. */
    public void writeTo(Ledger ledger) {
        for (Window window : live()) {
            window.writeTo(ledger);
        }
    }

    void noteFailedClose() {
        closeFailedAt = System.nanoTime();
    }

    /** Whether the other ranks have just failed to come to the {@code close} of another window. */
    boolean hasCloseJustFailed() {
        return System.nanoTime() - closeFailedAt < SAME_CLEAN_UP_NANOS;
    }

    synchronized void add(Window window) {
        live.add(window);
    }

    synchronized void remove(Window window) {
        live.remove(window);
    }

    Engine engine() {
        return engine;
    }

    boolean isMultithreaded() {
        return multithreaded;
    }

    /** Null if no thread can be in a call while another frees the window. */
    @Nullable Turnstile newTurnstile(WindowName window) {
        return multithreaded ? new Turnstile(turnstileLanes, window) : null;
    }

    boolean isVerbose() {
        return verbose;
    }

    /** This process's place among the ranks of its node. */
    int localIndex() {
        return localIndex;
    }

    int localCount() {
        return localCount;
    }

    NodeAlerts alerts() {
        return alerts;
    }

    Selector selector() {
        return selector;
    }

    Protocol protocol() {
        return protocol;
    }

    private static int[] sharingMemory(int[] localRanks, int ownRank) {
        int[] sharing = new int[localRanks.length];
        int count = 0;
        for (int rank : localRanks) {
            if (rank == ownRank || LibraryMemory.shares(rank)) {
                sharing[count++] = rank;
            }
        }
        return Arrays.copyOf(sharing, count);
    }
}
