package casement.collective;

import casement.collective.schedule.Step;
import casement.error.ErrorClass;
import casement.error.MpiError;
import casement.link.Engine;
import casement.link.Operation;
import casement.link.Poller;
import casement.link.Waiting;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * A nonblocking collective call. Whichever thread runs the engine drives it, but only after one of its messages has
 * ended, so calls that merely wait cost nothing. Its user functions run on threads of their own.
 */
public final class BackgroundCall extends Operation implements Poller, Runnable {
    private final Circle circle;
    private final Engine engine;
    private final Call call;
    private final Execution execution;
    private final Signature signature;

    /** The call's place among those on its communicator. */
    private final long number;

    /** What is left for the thread that learns of the end. */
    private final AtomicReference<@Nullable Runnable> lastStep = new AtomicReference<>();

    /** Belongs to the {@link Circle}, which ends the call by it in constant time. */
    int placeInCircle;

    private @Nullable Stall stall;
    private volatile boolean undelivered;
    private boolean due;
    private boolean inUserFunction;

    BackgroundCall(Circle circle, Call call, Execution execution, Signature signature) {
        this.circle = circle;
        this.engine = circle.services.engine;
        this.call = call;
        this.execution = execution;
        this.signature = signature;
        this.number = circle.history().length();
    }

    /** Has {@link #finishInCaller} run {@code action} once. */
    public void thenInCaller(Runnable action) {
        lastStep.set(action);
    }

    /** Needs the engine's lock. */
    void begin() {
        circle.begin(this);
        advance(true);
    }

    /** Something has changed. This runs inside frame handlers, so the work is left to the engine's pass. */
    @Override
    public void run() {
        if (!due) {
            due = true;
            engine.addPoller(this);
        }
    }

    @Override
    public int poll() {
        due = false;
        engine.removePoller(this);
        if (!isOver() && !inUserFunction) {
            advance(false);
        }
        return 1;
    }

    private void advance(boolean beginning) {
        try {
            MpiError.throwIfAny(circle.failure());
            while (beginning || finishRound()) {
                beginning = false;
                if (!execution.nextRound()) {
                    finish();
                    return;
                }
                execution.post(this);
            }
        } catch (RuntimeException | OutOfMemoryError e) {
            abandon(e);
        }
    }

    private boolean finishRound() {
        execution.collect();
        execution.work(false);
        if (execution.isRoundOver()) {
            return true;
        }
        if (execution.canGoOn(false)) {
            inUserFunction = true;
            circle.services.runUserFunction(this::runUserFunction);
            engine.activity().beginTask();
        } else if (stall == null && execution.rankWithForeignStamp() != Step.NONE) {
            stalled();
        }
        return false;
    }

    private void runUserFunction() {
        Throwable failure = null;
        try {
            execution.work(true);
        } catch (RuntimeException | Error e) {
            failure = e;
        }
        engine.lock();
        try {
            inUserFunction = false;
            engine.activity().endTask();
            if (failure == null) {
                advance(false);
            } else {
                abandon(failure);
            }
        } finally {
            engine.unlock();
        }
    }

    private void finish() {
        MpiError flaw = execution.flaw();
        if (flaw == null && call.deliversOnlyInCaller()) {
            undelivered = true;
        } else {
            if (flaw == null) {
                call.deliver();
            }
            call.recycle();
        }
        circle.end(this);
        complete(flaw);
    }

    private void abandon(Throwable cause) {
        MpiError failure = call.abandon(cause);
        circle.end(this);
        complete(failure);
    }

    @Override
    public void requireOwner() {
        if (undelivered && !call.output.isAccessible()) {
            throw ErrorClass.BUFFER.error(
                    "the receive buffer is confined to another thread, which must complete the request");
        }
    }

    @Override
    public void finishInCaller() {
        if (undelivered) {
            undelivered = false;
            try {
                call.deliver();
            } finally {
                call.recycle();
            }
        }
        Runnable step = lastStep.getAndSet(null);
        if (step != null) {
            step.run();
        }
    }

    @Override
    public void cancel() {
        throw ErrorClass.REQUEST.error("a collective call cannot be cancelled: %s on %s", signature, circle.name());
    }

    @Override
    public Waiting describe() {
        return isActive()
                ? stall().describe().in(circle.meeting(number))
                : Waiting.on(signature + " on " + circle.name());
    }

    @Override
    public void stalled() {
        if (isActive()) {
            stall().investigate();
        }
    }

    /** Whether the execution is this call's to look at: neither with a user function's thread nor reused. */
    private boolean isActive() {
        return !isOver() && !inUserFunction;
    }

    private Stall stall() {
        if (stall == null) {
            stall = new Stall(circle, execution);
        }
        return stall;
    }
}
