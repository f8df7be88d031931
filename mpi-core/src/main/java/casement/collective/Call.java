package casement.collective;

import casement.collective.Plans.Plan;
import casement.collective.schedule.Shape;
import casement.error.MpiError;
import casement.link.Engine;
import casement.op.Reduction;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A collective call whose arguments have been checked, ready to {@link #run} or {@link #start}. Reused. */
public final class Call {
    final Shape shape = new Shape();
    final Operand input;
    final Operand output;

    private final Collectives owner;
    private final Circle circle;
    private final Engine engine;
    private final Area scratch;
    private final Execution execution;
    private final Foreground foreground;
    private @Nullable Plan plan;

    Call(Collectives owner, Circle circle) {
        ScratchPool pool = circle.services.pool;
        this.owner = owner;
        this.circle = circle;
        this.engine = circle.services.engine;
        this.input = new Operand(pool);
        this.output = new Operand(pool);
        this.scratch = new Area(pool);
        this.execution = new Execution(circle, input.area, output.area, scratch);
        this.foreground = new Foreground(circle, execution);
    }

    /** Ends the description of the call. */
    @SuppressWarnings("ReferenceEquality") // Spares the collector's write barrier.
    Call planned(String name, @Nullable Reduction reduction) {
        if (input.overlaps(output)) {
            input.stage(shape.sent);
        }
        Plan found = owner.plans.find(name, shape, reduction);
        if (plan != found) {
            plan = found;
        }
        return this;
    }

    /** Makes the call, and returns when this rank's part is done. */
    public void run() {
        Plan chosen = plan();
        input.pinIfAtRisk();
        output.pinIfAtRisk();
        int tag = tagOf(circle.history().add(chosen.signature(), chosen.digest()));
        int stamp = circle.history().stamp();
        run(tag, stamp, owner.mailboxes(tag, stamp));
    }

    void run(int tag, int stamp, @Nullable Mailboxes mailboxes) {
        try {
            input.open(true);
            output.open(shape.inPlace);
            execution.start(plan(), tag, stamp, mailboxes);
            foreground.run(mailboxes);
        } catch (RuntimeException | Error e) {
            throw abandonUnlocked(e);
        }
        MpiError.throwIfAny(execution.flaw());
        output.deliver();
    }

    /** Starts the call, which then goes on by itself. Its buffers stay reachable and allocated until it ends. */
    public BackgroundCall start() {
        Plan chosen = plan();
        input.pin();
        output.pin();
        int tag = tagOf(circle.history().add(chosen.signature(), chosen.digest()));
        try {
            input.open(true);
            output.open(shape.inPlace);
        } catch (RuntimeException | Error e) {
            throw abandonUnlocked(e);
        }
        owner.replace();
        execution.start(chosen, tag, circle.history().stamp(), null);
        BackgroundCall background = new BackgroundCall(circle, this, execution, chosen.signature());
        engine.lock();
        try {
            circle.services.messenger.lookIfDue();
            background.begin();
        } finally {
            engine.unlock();
        }
        return background;
    }

    private static int tagOf(long callNumber) {
        return (int) callNumber & Integer.MAX_VALUE;
    }

    private Plan plan() {
        return Objects.requireNonNull(plan);
    }

    boolean deliversOnlyInCaller() {
        return output.isConfined();
    }

    void deliver() {
        output.deliver();
    }

    private MpiError abandonUnlocked(Throwable cause) {
        engine.lock();
        try {
            return abandon(cause);
        } finally {
            engine.unlock();
        }
    }

    /**
     * Gives up in the middle, which leaves the ranks out of step for good, and tells the others so. Needs the engine's
     * lock.
     */
    MpiError abandon(Throwable cause) {
        MpiError failure = MpiError.from(cause);
        if (!execution.cancel()) {
            input.area.forfeit();
            output.area.forfeit();
            scratch.forfeit();
        }
        release();
        circle.reportFailure();
        circle.services.inquiries.condemn(
                circle,
                failure.errorClass()
                        .error(
                                "%s on %s failed on world rank %d: %s",
                                plan().signature(), circle.name(), engine.rank(), failure.getMessage()));
        return failure;
    }

    /** Forgets the buffers. */
    void clear() {
        input.clear();
        output.clear();
        scratch.clear();
    }

    /** Forgets the buffers, and gives back all borrowed memory. */
    void release() {
        clear();
        input.area.release();
        output.area.release();
        scratch.release();
    }

    /** Offers a nonblocking call that has ended for another use. */
    void recycle() {
        release();
        owner.recycle(this);
    }
}
