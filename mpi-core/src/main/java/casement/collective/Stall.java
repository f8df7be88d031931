package casement.collective;

import casement.collective.schedule.Step;
import casement.error.ErrorClass;
import casement.link.Waiting;
import java.util.Arrays;

/** What a call says and does when it waits for long. Every method needs the engine's lock. */
final class Stall {
    /** How often a rank whose stamp was foreign is asked for details, which it lacks once it has freed its side. */
    private static final int PATIENCE = 4;

    private final Circle circle;
    private final Execution execution;
    private int unanswered;

    Stall(Circle circle, Execution execution) {
        this.circle = circle;
        this.execution = execution;
    }

    Waiting describe() {
        int[] worldRanks = Arrays.stream(execution.awaitedRanks()).map(circle::worldRank).toArray();
        return Waiting.on(execution.plan().signature().call() + " on " + circle.name(), worldRanks);
    }

    /** One awaited rank is enough to ask: if it is stuck too, it asks the next. */
    void investigate() {
        Inquiries inquiries = circle.services.inquiries;
        Signature call = execution.plan().signature();
        int foreign = execution.rankWithForeignStamp();
        if (foreign != Step.NONE && ++unanswered > PATIENCE) {
            inquiries.condemn(
                    circle,
                    ErrorClass.OTHER.error(
                            "the ranks have made different collective calls on %s: world rank %d called %s, but"
                                    + " world rank %d something else",
                            circle.name(), circle.services.engine.rank(), call, circle.worldRank(foreign)));
        } else if (foreign != Step.NONE) {
            inquiries.ask(circle, foreign, true);
        } else {
            int[] awaited = execution.awaitedRanks();
            if (awaited.length > 0) {
                askAbout(call, awaited[0]);
            }
        }
    }

    private void askAbout(Signature call, int rank) {
        CollectiveServices services = circle.services;
        int worldRank = circle.worldRank(rank);
        services.inquiries.ask(circle, rank, false);
        if (!call.isFinalize() && services.engine.departures().hasFinalized(worldRank)) {
            services.inquiries.condemn(
                    circle,
                    ErrorClass.OTHER.error(
                            "world rank %d has called MPI.Finalize while world rank %d waits for it in %s on %s",
                            worldRank, services.engine.rank(), call, circle.name()));
        }
    }
}
