package casement.collective;

import casement.collective.schedule.Planner;
import casement.collective.schedule.Schedule;
import casement.collective.schedule.Shape;
import casement.op.Reduction;
import org.jspecify.annotations.Nullable;

/** The plans of a communicator's latest calls, since programs repeat a few. For one thread at a time. */
final class Plans {
    private static final int KEPT = 16;

    /** Everything about a call that does not depend on its buffers. */
    record Plan(Shape shape, Schedule schedule, Signature signature, long digest, @Nullable Reducer reducer) {
        boolean fits(String call, Shape wanted, @Nullable Reduction reduction) {
            return shape.sameAs(wanted)
                    && signature.call().equals(call)
                    && (reduction == null || (reducer != null && reducer.applies(reduction)));
        }
    }

    private final Circle circle;
    private final Plan[] plans = new Plan[KEPT];
    private int count;
    private int latest;
    private int nextVictim;

    Plans(Circle circle) {
        this.circle = circle;
    }

    Plan find(String call, Shape shape, @Nullable Reduction reduction) {
        // From the latest onwards: a loop asks for the same one or for the one that it made next.
        for (int i = 0, slot = latest; i < count; i++, slot = slot + 1 == count ? 0 : slot + 1) {
            if (plans[slot].fits(call, shape, reduction)) {
                latest = slot;
                return plans[slot];
            }
        }
        return make(call, shape, reduction);
    }

    private Plan make(String call, Shape shape, @Nullable Reduction reduction) {
        Reducer reducer = reduction == null ? null : new Reducer(reduction);
        Signature signature = Signature.of(call, shape, reducer == null ? "" : reducer.describe());
        Plan plan =
                new Plan(shape.copy(), Planner.plan(circle.placement(), shape), signature, signature.digest(), reducer);
        latest = count < KEPT ? count++ : nextVictim++ & (KEPT - 1);
        plans[latest] = plan;
        return plan;
    }
}
