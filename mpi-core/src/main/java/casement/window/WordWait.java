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
import org.jspecify.annotations.Nullable;

/** The wait for a 64-bit word of this rank's window to pass a test. */
public final class WordWait implements Wait {
    /** A condition on the word. It runs under the engine's lock, and its {@code toString} goes into hang reports. */
    public interface Test {
        boolean passes(long word);
    }

    private static final Opcode READ = Opcode.onNumbers(Action.FETCH, Element.LONG, Operator.NO_OP);

    private final Exposure exposure;
    private final long position;
    private final Test test;
    private final WindowName window;
    private long word;
    private @Nullable MpiError failure;

    WordWait(Exposure exposure, long position, Test test, WindowName window) {
        this.exposure = exposure;
        this.position = position;
        this.test = test;
        this.window = window;
    }

    long await(Engine engine) {
        Waits.await(engine, this);
        MpiError.throwIfAny(failure);
        return word;
    }

    @Override
    public boolean isOver() {
        try {
            Region region = exposure.resolve(READ, position, Long.BYTES);
            long offset = position - region.base();
            // A plain look first, since taking the stripe in a loop would slow the very update that is awaited.
            VarHandle.acquireFence();
            if (!test.passes(region.getWord(offset, Long.BYTES))) {
                return false;
            }
            word = Updater.updateWord(READ, exposure.stripes(), region, offset, position, Long.BYTES, 0, 0);
            return test.passes(word);
        } catch (MpiError | IllegalStateException gone) {
            failure = MpiError.from(gone);
            return true;
        }
    }

    @Override
    public Waiting describe() {
        return Waiting.on("the word at " + position + " of " + window.get() + " to be " + test);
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
