package casement.window;

import casement.error.ErrorClass;
import casement.error.MpiError;
import casement.exposure.Exposure;
import casement.exposure.Mapping;
import casement.exposure.Opcode;
import casement.exposure.Ranges;
import casement.exposure.Updater;
import casement.link.Engine;
import casement.memory.Words;
import casement.osc.Completion;
import casement.osc.Endpoint;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * One rank of a window, as the target of this rank's operations. Each operation is bounds-checked, and then either
 * applied to the target's mapping at once, or submitted to its endpoint. This class has the operations of one word,
 * which must allocate nothing; {@link Transfers} has the rest.
 */
public final class Target extends Mapping {
    // The lock that this rank has on the target: numbers, for the reason that Epochs gives.
    static final int UNLOCKED = 0;

    /** The user has promised that no lock conflicts, so none was taken. */
    static final int UNCHECKED = 1;

    static final int SHARED = 2;
    static final int EXCLUSIVE = 3;

    private final int rank;
    private final int worldRank;
    private final long size;
    private final long unit;

    /** Below this displacement, a word needs no other check: it is in bounds, mapped, and in native byte order. */
    private final long plainLimit;

    private final long lastDisplacement;
    private final boolean dynamic;
    private final boolean nativeOrder;
    private final boolean multithreaded;
    private final Endpoint endpoint;
    private final Engine engine;

    // These three belong to Epochs.
    boolean open;
    int placeInEpoch;
    int lock = UNLOCKED;

    /**
     * Whether a put to the mapping may have had no fence after it. With threads it stays set: they could not trust it,
     * and would fight over its cache line.
     */
    private boolean unfenced;

    /** Whether the endpoint has ever been given an operation. */
    private boolean submitted;

    Target(int rank, Peers peers, boolean dynamic, Endpoint endpoint, Windows windows) {
        super(endpoint.mapping());
        this.rank = rank;
        this.worldRank = peers.ranks().worldRank(rank);
        this.dynamic = dynamic;
        // Every displacement of a dynamic window passes the check here, and is checked against its region.
        this.size = dynamic ? Long.MAX_VALUE : peers.size(rank);
        this.unit = peers.unit(rank);
        this.lastDisplacement = size / unit;
        this.nativeOrder = peers.isNativeOrder(rank);
        this.multithreaded = windows.isMultithreaded();
        this.unfenced = multithreaded;
        this.engine = windows.engine();
        this.endpoint = endpoint;
        this.plainLimit = isWhole() && nativeOrder && size >= Long.BYTES ? (size - Long.BYTES) / unit + 1 : 0;
    }

    /** Whether an access epoch to the target is open and in use. If not, {@link Epochs#admit} decides. */
    public boolean isOpen() {
        return open;
    }

    /** Whether a passive-target epoch to the target is open and in use. */
    public boolean isLocked() {
        return lock != UNLOCKED;
    }

    /** Puts a word of 1 to 8 bytes. */
    public void put(long word, int bytes, long displacement) {
        if (isPlain(displacement)) {
            putWord(displacement * unit, bytes, word);
        } else {
            putOther(word, bytes, displacement);
        }
        notePut();
    }

    /** Gets a word of 1 to 8 bytes. */
    public void get(@Nullable Object result, int bytes, long displacement, @Nullable Completion completion) {
        if (isPlain(displacement)) {
            Words.write(result, bytes, getWord(displacement * unit, bytes));
        } else {
            fetchOther(Opcode.GET, bytes, displacement, 0, 0, result, completion);
        }
    }

    /** Updates an element that is a word, atomically. */
    public void update(Opcode opcode, long displacement, long operand) {
        if (isPlain(displacement)) {
            updatePlain(opcode, displacement, operand, 0);
        } else {
            updateOther(opcode, displacement, operand, 0);
        }
    }

    /** Updates an element that is a word, atomically, and has the old one written to a buffer. */
    public void fetch(
            Opcode opcode,
            long displacement,
            long operand,
            long expected,
            @Nullable Object result,
            @Nullable Completion completion) {
        int bytes = opcode.width();
        if (isPlain(displacement)) {
            long address = Words.prepare(result, bytes, opcode.isArithmetic());
            Words.write(result, address, bytes, updatePlain(opcode, displacement, operand, expected));
        } else {
            fetchOther(opcode, bytes, displacement, operand, expected, result, completion);
        }
    }

    /** Updates an element that is a word, atomically, waits for that, and returns the old one. */
    public long fetchNow(Opcode opcode, long displacement, long operand, long expected) {
        return isPlain(displacement)
                ? updatePlain(opcode, displacement, operand, expected)
                : updateOther(opcode, displacement, operand, expected);
    }

    /** Completes this rank's operations, here and at the target, and returns the failure of one, if any. */
    public @Nullable MpiError flush() {
        if (unfenced) {
            noteFence();
            VarHandle.fullFence();
        } else {
            // Keeps a loop that polls with gets from reading once, and a later put from overtaking an accumulate.
            VarHandle.acquireFence();
            VarHandle.releaseFence();
        }
        return flushEndpoint();
    }

    /** Completes this rank's operations here, and returns the failure of one, if any. */
    public @Nullable MpiError flushLocal() {
        VarHandle.acquireFence();
        return submitted ? endpoint.flushLocal() : null;
    }

    /** As {@link #flush}, for a caller whose next step has a fence of its own. */
    @Nullable MpiError flushEndpoint() {
        return submitted ? endpoint.flush() : null;
    }

    @Nullable MpiError flushAfterSignal() {
        return submitted ? endpoint.flushAfterSignal() : null;
    }

    void startFlush() {
        if (submitted) {
            endpoint.startFlush();
        }
    }

    /** Completes this rank's operations and gives up its lock. */
    @Nullable MpiError unlock() {
        if (lock == UNLOCKED || lock == UNCHECKED) {
            return flush();
        }
        noteFence();
        return endpoint.unlock(lock == EXCLUSIVE);
    }

    void startUnlock() {
        if (lock == UNLOCKED || lock == UNCHECKED) {
            startFlush();
        } else {
            endpoint.startUnlock();
        }
    }

    int rank() {
        return rank;
    }

    Endpoint endpoint() {
        return endpoint;
    }

    /** The endpoint, for a caller that is going to give it work that a flush must wait for. */
    Endpoint busyEndpoint() {
        submitted = true;
        return endpoint;
    }

    void notePut() {
        if (!unfenced) {
            unfenced = true;
        }
    }

    private void noteFence() {
        if (!multithreaded) {
            unfenced = false;
        }
    }

    /** Updates a mapped word that the target may be waiting for, and wakes it. */
    void signal(Opcode opcode, long displacement, long value) {
        update(opcode, displacement, value);
        noteFence();
        VarHandle.fullFence();
        engine.alert(worldRank);
    }

    void requireOrderFor(Opcode opcode) {
        if (!nativeOrder && opcode.isArithmetic()) {
            throw Exposure.notNativeOrder(rank);
        }
    }

    /** The position of a displacement, after checking that the window has that many bytes there. */
    long position(long displacement, long bytes) {
        long position = displacement * unit;
        if (displacement < 0 || displacement > lastDisplacement || bytes > size - position) {
            throw outside(displacement, 0, bytes);
        }
        return position;
    }

    /**
     * The position of a displacement, after checking that the window has the bytes from {@code start} to {@code end} of
     * it.
     */
    long position(long displacement, long start, long end) {
        try {
            long position = Math.multiplyExact(displacement, unit);
            if ((dynamic || displacement >= 0) && Ranges.fits(Math.addExact(position, start), end - start, size)) {
                return position;
            }
        } catch (ArithmeticException overflow) {
            // Further out than any window reaches.
        }
        throw outside(displacement, start, end - start);
    }

    private boolean isPlain(long displacement) {
        return Long.compareUnsigned(displacement, plainLimit) < 0;
    }

    private long updatePlain(Opcode opcode, long displacement, long operand, long expected) {
        long position = displacement * unit;
        return Updater.updateWord(opcode, stripes(), this, position, position, opcode.width(), operand, expected);
    }

    /** A method of its own, so that the compiler makes a version of {@link #apply} that knows its opcode. */
    private void putOther(long word, int bytes, long displacement) {
        apply(Opcode.PUT, bytes, displacement, word, 0, null, Words.NO_ADDRESS, null);
    }

    private void fetchOther(
            Opcode opcode,
            int bytes,
            long displacement,
            long operand,
            long expected,
            @Nullable Object result,
            @Nullable Completion completion) {
        long address = Words.prepare(result, bytes, opcode.isArithmetic());
        apply(opcode, bytes, displacement, operand, expected, result, address, completion);
    }

    private long updateOther(Opcode opcode, long displacement, long operand, long expected) {
        return apply(opcode, opcode.width(), displacement, operand, expected, null, Words.NO_ADDRESS, null);
    }

    /** Any operation on a word, with every check. Old data goes to the result buffer, or without one is returned. */
    private long apply(
            Opcode opcode,
            int bytes,
            long displacement,
            long operand,
            long expected,
            @Nullable Object result,
            long resultAddress,
            @Nullable Completion completion) {
        requireOrderFor(opcode);
        long position = position(displacement, bytes);
        long offset = enter(position, bytes);
        if (offset == UNMAPPED) {
            return submit(opcode, position, bytes, operand, expected, result, completion);
        }
        long old;
        try {
            old = Updater.applyWord(opcode, stripes(), this, offset, position, bytes, operand, expected);
        } finally {
            leave();
        }
        if (result != null) {
            Words.write(result, resultAddress, bytes, old);
        }
        return old;
    }

    private MpiError outside(long displacement, long start, long bytes) {
        if (dynamic) {
            return Ranges.notAttached(rank, displacement, bytes);
        }
        if (displacement < 0) {
            return ErrorClass.DISP.error("the displacement %d is negative", displacement);
        }
        return ErrorClass.RMA_RANGE.error(
                "%d bytes at displacement %d (unit %d%s) lie outside rank %d's window of %d bytes",
                bytes, displacement, unit, start == 0 ? "" : ", datatype's lower bound " + start, rank, size);
    }

    private long submit(
            Opcode opcode,
            long position,
            int bytes,
            long operand,
            long expected,
            @Nullable Object result,
            @Nullable Completion completion) {
        if (result != null || !opcode.action().returnsData()) {
            busyEndpoint().submit(opcode, position, bytes, operand, expected, result, completion);
            return 0;
        }
        Completion awaited = new Completion(false);
        busyEndpoint().submit(opcode, position, bytes, operand, expected, null, awaited);
        await(awaited);
        return awaited.value();
    }

    /** Waits for one operation, and throws its failure. */
    void await(Completion completion) {
        Waits.await(engine, completion);
        MpiError failure = completion.failure();
        if (failure != null) {
            throw failure;
        }
    }
}
