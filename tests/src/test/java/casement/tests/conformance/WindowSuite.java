package casement.tests.conformance;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import mpi.Datatype;
import mpi.Errhandler;
import mpi.Freeable;
import mpi.Group;
import mpi.Info;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Win;
import mpi.junit.MpiTest;
import mpi.junit.Placed;
import mpi.junit.Placement;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;

/**
 * The base of the conformance suite. A subclass names the {@link Setup}s that it runs on, and each of its tests opens
 * the window that the setup describes. Ranks form a ring: most tests write to {@link #next} and so are written to by
 * {@link #previous}.
 */
@MpiTest(timeoutSeconds = 40)
@ParameterizedClass(name = "{0}")
abstract class WindowSuite implements Placed {
    /** Whose error handler ran. */
    enum Handler {
        WORLD,
        COMMUNICATOR,
        WINDOW
    }

    @Parameter Setup setup;

    Intracomm world;
    int rank;
    int size;
    int next;
    int previous;

    /** The window of the last {@link #open}, with a displacement unit of 1, and this rank's part of it. */
    Win win;

    MemorySegment local;

    final List<Handler> handled = new ArrayList<>();
    private final Deque<Runnable> cleanUp = new ArrayDeque<>();
    private long[] bases;

    @Override
    public Placement placement() {
        return setup.placement();
    }

    @BeforeEach
    void joinTheRing() {
        world = MPI.COMM_WORLD;
        world.setErrhandler(recording(Handler.WORLD));
        rank = world.getRank();
        size = world.getSize();
        next = (rank + 1) % size;
        previous = (rank + size - 1) % size;
    }

    @AfterEach
    void freeEverything() {
        assertEquals(List.of(), handled, "handlers that ran although the test expected no error");
        while (!cleanUp.isEmpty()) {
            cleanUp.pop().run();
        }
    }

    Errhandler recording(Handler handler) {
        return Errhandler.of(_ -> handled.add(handler)).andThen(MPI.ERRORS_RETURN);
    }

    <T extends Freeable> T freedLater(T handle) {
        cleanUp.push(handle::close);
        return handle;
    }

    /** Records the window's errors, and frees it after the test. */
    Win watched(Win window) {
        window.setErrhandler(recording(Handler.WINDOW));
        return freedLater(window);
    }

    Datatype committed(Datatype type) {
        type.commit();
        return freedLater(type);
    }

    Group group(int... ranks) {
        return freedLater(freedLater(world.getGroup()).incl(ranks));
    }

    Info info(String key, String value) {
        Info info = freedLater(new Info());
        info.set(key, value);
        return info;
    }

    /** Zeroed memory of the setup's kind. It is released after whatever is made later. */
    MemorySegment allocate(long bytes) {
        return setup.memory().allocate(bytes, cleanUp::push);
    }

    void open(long bytes) {
        open(bytes, 1, MPI.INFO_NULL);
    }

    /** Collectively makes {@link #win}, with so many zeroed bytes on this rank. */
    void open(long bytes, int dispUnit, Info info) {
        Flavour flavour = setup.flavour();
        MemorySegment own = flavour == Flavour.CREATE || flavour == Flavour.DYNAMIC ? allocate(bytes) : null;
        win =
                watched(
                        switch (flavour) {
                            case CREATE -> Win.create(own, dispUnit, info, world);
                            case ALLOCATE -> Win.allocate(bytes, dispUnit, info, world);
                            case DYNAMIC -> Win.createDynamic(info, world);
                            case SHARED -> Win.allocateShared(bytes, dispUnit, info, world);
                        });
        local = own == null ? win.memory() : own;
        bases = flavour == Flavour.DYNAMIC ? gather(win.attach(own)) : new long[size];
    }

    /** The displacement of a byte of a rank's part. */
    long at(int target, long offset) {
        return bases[target] + offset;
    }

    long[] gather(long... mine) {
        long[] all = new long[mine.length * size];
        world.allGather(mine, mine.length, MPI.LONG, all, mine.length, MPI.LONG);
        return all;
    }

    /** Runs the accesses in one epoch. Each rank may use its own part directly before and after. */
    void epoch(Sync sync, Runnable accesses) {
        world.barrier();
        sync.open(win);
        try {
            accesses.run();
        } finally {
            try {
                sync.close(win);
            } finally {
                world.barrier();
            }
        }
    }

    void epoch(Runnable accesses) {
        epoch(Sync.LOCK_ALL, accesses);
    }

    void put(int target, long offset, long... values) {
        win.put(values, values.length, MPI.LONG, target, at(target, offset), values.length, MPI.LONG);
    }

    /** The array holds the values once the get has completed. */
    long[] get(int target, long offset, int count) {
        long[] values = new long[count];
        win.get(values, count, MPI.LONG, target, at(target, offset), count, MPI.LONG);
        return values;
    }

    long load(long offset) {
        return local.get(JAVA_LONG_UNALIGNED, offset);
    }

    void store(long offset, long value) {
        local.set(JAVA_LONG_UNALIGNED, offset, value);
    }

    void store(MemorySegment values) {
        local.fill((byte) 0).copyFrom(values);
    }

    byte[] localBytes() {
        return local.toArray(JAVA_BYTE);
    }

    int[] localInts() {
        return local.toArray(JAVA_INT_UNALIGNED);
    }

    long[] localLongs() {
        return local.toArray(JAVA_LONG_UNALIGNED);
    }

    void signal(int target) {
        world.send(null, 0, MPI.BYTE, target, 0);
    }

    void awaitSignal(int source) {
        world.recv(null, 0, MPI.BYTE, source, 0);
    }

    /** Bytes that any rank can make again. */
    static byte[] pattern(long seed, int length) {
        byte[] bytes = new byte[length];
        new Random(seed).nextBytes(bytes);
        return bytes;
    }

    MPIException assertRaises(int errorClass, Executable call) {
        return assertRaises(errorClass, Handler.WINDOW, call, "");
    }

    MPIException assertRaises(int errorClass, Handler handler, Executable call) {
        return assertRaises(errorClass, handler, call, "");
    }

    /** Asserts that the call throws an error of the class, after running the given handler once and no other. */
    MPIException assertRaises(int errorClass, Handler handler, Executable call, Object what) {
        MPIException error = assertThrows(MPIException.class, call, what::toString);
        assertEquals(errorClass, error.getErrorClass(), () -> what + ": " + error.getMessage());
        assertEquals(List.of(handler), handled, () -> what + ": " + error.getMessage());
        handled.clear();
        return error;
    }

    /** Collectively shows that the window, with no epoch open, still works. It overwrites the first 8 bytes. */
    void assertUsable() {
        long before = gather(load(0))[next];
        long expected = load(0) + 1;
        epoch(() -> put(next, 0, before + 1));
        assertEquals(expected, load(0));
    }
}
