package casement.window;

import casement.error.MpiError;
import casement.exposure.Action;
import casement.exposure.Exposure;
import casement.exposure.Opcode;
import casement.exposure.Region;
import casement.exposure.Updater;
import casement.link.Engine;
import casement.link.Wait;
import casement.link.Waiting;
import casement.op.Operator;
import casement.type.Element;
import java.lang.invoke.VarHandle;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The wait for a 64-bit word of this rank's window to pass a test. */
public final class WordWait implements Wait {
    /** A comparison with a value. It runs under the engine's lock, and its {@code toString} goes into hang reports. */
    public interface Test {
        boolean passes(long word, long value);
    }

    private static final Opcode READ = Opcode.onNumbers(Action.FETCH, Element.LONG, Operator.NO_OP);

    private final Window window;
    private final Exposure exposure;

    // The wait under way, if there is one. Guarded by the engine's lock.
    private boolean inUse;
    private long position;
    private @Nullable Test test;
    private long value;
    private long word;
    private @Nullable MpiError failure;

    WordWait(Window window, Exposure exposure) {
        this.window = window;
        this.exposure = exposure;
    }

    /** Any thread may call it. Only those that find another waiting allocate. */
    long await(Engine engine, long position, Test test, long value) {
        engine.lock();
        try {
            return (inUse ? new WordWait(window, exposure) : this).awaitLocked(engine, position, test, value);
        } finally {
            engine.unlock();
        }
    }

    @SuppressWarnings("ReferenceEquality") // Spares the collector's write barrier.
    private long awaitLocked(Engine engine, long newPosition, Test newTest, long newValue) {
        inUse = true;
        position = newPosition;
        value = newValue;
        failure = null;
        if (test != newTest) {
            test = newTest;
        }
        try {
            engine.await(this);
        } finally {
            inUse = false;
        }
        MpiError.throwIfAny(failure);
        return word;
    }

    @Override
    public boolean isOver() {
        // The memory is released only after the freeing thread has had the engine's lock.
        if (window.isFreed()) {
            failure = window.name().freed();
            return true;
        }
        try {
            Region region = exposure.resolve(READ, position, Long.BYTES);
            long offset = position - region.base();
            // A plain look first, since taking the stripe in a loop would slow the very update that is awaited.
            VarHandle.acquireFence();
            if (!passes(region.getWord(offset, Long.BYTES))) {
                return false;
            }
            word = Updater.updateWord(READ, exposure.stripes(), region, offset, position, Long.BYTES, 0, 0);
            return passes(word);
        } catch (MpiError | IllegalStateException gone) {
            failure = MpiError.from(gone);
            return true;
        }
    }

    private boolean passes(long seen) {
        return Objects.requireNonNull(test).passes(seen, value);
    }

    @Override
    public Waiting describe() {
        return Waiting.on("the word at " + position + " of " + window.name().get() + " to be " + test + " " + value);
    }

    @Override
    public Nature nature() {
        try {
            return exposure.resolve(READ, position, Long.BYTES).heapOffset() < 0 ? Nature.FOREIGN_STORE : Nature.STORE;
        } catch (MpiError detached) {
            return Nature.STORE; // The next look ends the wait.
        }
    }

    /** A signal wakes the rank, but a put or a plain store does not. */
    @Override
    public boolean isAnnounced() {
        return false;
    }
}
