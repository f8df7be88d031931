package casement.tests.model;

import static org.junit.jupiter.api.Assertions.assertEquals;

import casement.tests.conformance.Model;
import casement.tests.model.Slice.Use;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import mpi.Group;
import mpi.MPI;
import mpi.MPIException;
import mpi.Win;

/** One epoch on every rank. The constructor plans it and applies it to the model, and {@link #run} does it for real. */
final class Round {
    enum Sync {
        FENCE,
        POST_START,
        LOCK_ALL,
        LOCKS;

        boolean isPassive() {
            return this == LOCK_ALL || this == LOCKS;
        }
    }

    private static final int MAX_THREADS = 3;
    private static final int MAX_SLICES_PER_AREA = 6;
    private static final int MAX_STEPS_PER_RANK = 160;
    private static final List<Use> USES =
            List.of(
                    Use.PRIVATE,
                    Use.PRIVATE,
                    Use.PRIVATE,
                    Use.PRIVATE,
                    Use.READ,
                    Use.COMBINED,
                    Use.COMBINED,
                    Use.COUNTER);

    final Scene scene;
    final Sync sync;
    final int threads;
    final Threads level;

    /** The regions that were detached before this round, so that every rank knows it. */
    final List<Area> stale;

    /** Each rank's ledger, or null. Only a round of locks has them. */
    final Slice[] ledgers;

    /** How often this rank has raised each rank's ledger. */
    final AtomicLongArray ledgerEntries;

    /** The sum of a hash of all that this rank has fetched from counters, less its share of the model's sum. */
    final AtomicLong fetchedHashes = new AtomicLong();

    /** Whether a range error is due, which the faulty call or any later one up to the epoch's end may raise. */
    final AtomicBoolean errorIsDue = new AtomicBoolean();

    int operations;
    int misuses;

    private final Win win;
    private final SplittableRandom random;
    private final boolean[][] accesses;
    private final boolean unchecked;
    private final List<Actor> actors = new ArrayList<>();
    private final List<Slice> slices = new ArrayList<>();

    Round(Scene scene, SplittableRandom random, Threads level) {
        this.scene = scene;
        this.win = scene.win;
        this.random = random;
        this.level = level;
        sync = Sync.values()[random.nextInt(Sync.values().length)];
        // A thread that waits for a lock during its turn would keep its siblings from releasing theirs.
        boolean alone = level == Threads.SINGLE || (level == Threads.SERIALIZED && sync == Sync.LOCKS);
        threads = alone ? 1 : 1 + random.nextInt(MAX_THREADS);
        unchecked = random.nextInt(4) == 0;
        stale = List.copyOf(scene.detached);
        ledgers = new Slice[scene.size];
        ledgerEntries = new AtomicLongArray(scene.size);
        accesses = new boolean[scene.size][scene.size];
        for (boolean[] row : accesses) {
            for (int target = 0; target < row.length; target++) {
                row[target] = sync != Sync.POST_START || random.nextInt(4) > 0;
            }
        }
        for (int thread = 0; thread < threads; thread++) {
            actors.add(new Actor(this, thread, random.split()));
        }
    }

    /** Gives a step to a thread of a rank. Under locks, the thread that takes the target's lock gets it instead. */
    void add(int origin, int thread, int target, Object description, Consumer<Actor> action) {
        if (origin == scene.rank) {
            actors.get((sync == Sync.LOCKS ? target : thread) % threads)
                    .add(new Actor.Step(target, description, action));
        }
    }

    /** Makes a call that may report an earlier operation's error. */
    void mayReport(Runnable call) {
        try {
            call.run();
        } catch (MPIException error) {
            if (error.getErrorClass() != MPI.ERR_RMA_RANGE || !errorIsDue.getAndSet(false)) {
                throw error;
            }
        }
    }

    void run() {
        plan();
        switch (sync) {
            case FENCE -> {
                win.fence(unchecked ? MPI.MODE_NOPRECEDE : 0);
                act();
                mayReport(() -> win.fence(unchecked ? MPI.MODE_NOSUCCEED : 0));
            }
            case POST_START -> postAndStart();
            case LOCK_ALL -> {
                MPI.COMM_WORLD.barrier();
                win.lockAll(unchecked ? MPI.MODE_NOCHECK : 0);
                act();
                mayReport(win::unlockAll);
            }
            case LOCKS -> {
                MPI.COMM_WORLD.barrier();
                act();
            }
        }
        actors.forEach(Actor::finish);
        assertEquals(false, errorIsDue.get(), "an access out of range raised no error");
        // An active epoch's end must be enough by itself, so nothing else synchronises before the comparison.
        if (!sync.isPassive()) {
            scene.verify();
        }
        settleAccounts();
        scene.verify();
        scene.announceRegions();
    }

    private void plan() {
        List<Runnable> changes = scene.isDynamic() ? planRegionChanges() : List.of();
        scene.areas.forEach(this::cut);
        Operations legal = new Operations(this, random);
        Misuse illegal = new Misuse(this, random);
        for (int left = slices.isEmpty() ? 0 : random.nextInt(MAX_STEPS_PER_RANK * scene.size); left > 0; left--) {
            Slice slice = slices.get(random.nextInt(slices.size()));
            int actor = slice.use == Use.PRIVATE ? slice.tenant : random.nextInt(1 << 20);
            int origin = actor % scene.size;
            if (!accesses[origin][slice.area.owner]) {
                continue;
            }
            if (random.nextInt(16) == 0) {
                illegal.add(slice.area, origin, actor / scene.size);
            } else {
                legal.add(slice, origin, actor / scene.size);
            }
        }
        changes.forEach(change -> actors.getLast().addAnywhere(change));
    }

    /** Regions that no operation of this round uses come and go while the others are in use. */
    private List<Runnable> planRegionChanges() {
        List<Runnable> changes = new ArrayList<>();
        for (int i = random.nextInt(3); i > 0 && !scene.areas.isEmpty(); i--) {
            changes.add(scene.planDetach(scene.areas.get(random.nextInt(scene.areas.size()))));
            changes.add(scene.planAttach(random.nextInt(scene.size)));
        }
        int regions = 1 << random.nextInt(8);
        changes.add(() -> scene.churn(regions));
        return changes;
    }

    private void cut(Area area) {
        int at = 0;
        if (sync == Sync.LOCKS && ledgers[area.owner] == null && area.expected.length >= 2 * Long.BYTES) {
            ledgers[area.owner] = new Slice(area, 0, 2, Model.LONG, Use.LEDGER, random);
            ledgers[area.owner].store(new byte[2 * Long.BYTES]);
            at = 2 * Long.BYTES;
        }
        for (int left = 1 + random.nextInt(MAX_SLICES_PER_AREA); left > 0; left--) {
            at = Math.ceilDiv(at, area.unit) * area.unit;
            Use use = USES.get(random.nextInt(USES.size()));
            Model element =
                    use == Use.COUNTER || random.nextInt(5) == 0
                            ? Model.LONG
                            : Model.values()[random.nextInt(Model.values().length)];
            int room = (area.expected.length - at) / element.extent();
            if (room <= 0) {
                return;
            }
            int elements = use == Use.COUNTER ? 1 : left == 1 ? room : 1 + random.nextInt(room);
            Slice slice = new Slice(area, at, elements, element, use, random);
            if (!element.isInteger() || random.nextBoolean()) {
                slice.store(slice.values(random, elements));
            }
            slices.add(slice);
            at += elements * element.extent();
        }
    }

    private void postAndStart() {
        int assertion = unchecked ? MPI.MODE_NOCHECK : 0;
        try (Group origins = group(origin -> accesses[origin][scene.rank]);
                Group targets = group(target -> accesses[scene.rank][target])) {
            win.post(origins, assertion);
            if (unchecked) {
                MPI.COMM_WORLD.barrier();
            }
            win.start(targets, assertion);
        }
        act();
        mayReport(win::complete);
        actors.forEach(Actor::finish);
        if (random.nextBoolean()) {
            win.waitFor();
        } else {
            while (!win.test()) {
                Thread.yield();
            }
        }
    }

    private Group group(IntPredicate member) {
        try (Group all = win.getGroup()) {
            return all.incl(IntStream.range(0, scene.size).filter(member).toArray());
        }
    }

    /** The first actor runs on the main thread, and of the others every second one on a virtual thread. */
    private void act() {
        List<Thread> others = new ArrayList<>();
        for (int i = 1; i < threads; i++) {
            Thread.Builder builder = i % 2 == 0 ? Thread.ofVirtual() : Thread.ofPlatform();
            others.add(builder.uncaughtExceptionHandler(this::abort).start(actors.get(i)));
        }
        actors.getFirst().run();
        try {
            for (Thread other : others) {
                other.join();
            }
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    private void abort(Thread thread, Throwable failure) {
        new AssertionError(thread + " failed in " + this, failure).printStackTrace();
        MPI.COMM_WORLD.abort(1);
    }

    /** Adds up what only all ranks together know. It is also the barrier that ends a passive round. */
    private void settleAccounts() {
        long[] totals = new long[scene.size + 1];
        for (int rank = 0; rank < scene.size; rank++) {
            totals[rank] = ledgerEntries.get(rank);
        }
        totals[scene.size] = fetchedHashes.get();
        MPI.COMM_WORLD.allReduce(totals, totals.length, MPI.LONG, MPI.SUM);
        win.sync();
        assertEquals(0, totals[scene.size], "a counter gave out a value twice, or one that it never had");
        for (Slice ledger : ledgers) {
            if (ledger != null) {
                MemorySegment model = MemorySegment.ofArray(ledger.area.expected);
                model.set(ValueLayout.JAVA_LONG_UNALIGNED, 0, totals[ledger.area.owner]);
                model.set(ValueLayout.JAVA_LONG_UNALIGNED, Long.BYTES, totals[ledger.area.owner]);
            }
        }
    }

    @Override
    public String toString() {
        return sync + " with " + threads + " threads at " + level + " on a " + scene;
    }
}
