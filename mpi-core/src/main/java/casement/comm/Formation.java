package casement.comm;

import casement.collective.BackgroundCall;
import casement.collective.Call;
import casement.collective.Turn;
import casement.collective.schedule.Pattern;
import casement.error.ErrorClass;
import casement.group.RankSet;
import casement.link.Operation;
import casement.op.Operator;
import casement.op.Reduction;
import casement.type.Element;
import casement.type.Layout;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One rank's part in agreeing on a new communicator. A single all-reduce over the parent spreads the id that its rank 0
 * proposes, and tells everybody if any member is at its limit of teams. The disjoint parts of a split share the id.
 */
final class Formation {
    private static final int ID = 0;

    /** The limit in the upper half and the world rank in the lower, from a rank that has reached it; else 0. */
    private static final int REFUSAL = 1;

    private final Communicators registry;
    private final Communicator parent;
    private final RankSet members;
    private final long[] ballot = new long[2];
    private boolean holdsPlace;

    Formation(Communicators registry, Communicator parent, RankSet members) {
        this.registry = registry;
        this.parent = parent;
        this.members = members;
    }

    /** Takes part as a member. */
    Communicator agree(String call) {
        abstain(call);
        return open(call);
    }

    /** Takes part in the vote only. */
    void abstain(String call) {
        try (Turn turn = parent.collectives().turn(call)) {
            vote(turn).run();
        } catch (RuntimeException e) {
            giveUpPlace();
            throw e;
        }
        requireConsent();
    }

    /** Hands {@code result} the communicator, or null if the call fails. */
    Operation startAgreeing(String call, Consumer<@Nullable Communicator> result) {
        try (Turn turn = parent.collectives().turn(call)) {
            BackgroundCall voting = vote(turn).start();
            voting.thenInCaller(() -> {
                if (voting.failure() == null && ballot[REFUSAL] == 0) {
                    result.accept(open(call));
                    return;
                }
                giveUpPlace();
                result.accept(null);
                requireConsent();
            });
            return voting;
        }
    }

    private Call vote(Turn turn) {
        if (parent.rank() == 0) {
            ballot[ID] = registry.newId();
        }
        if (members.size() > 0) {
            holdsPlace = registry.takePlace();
            ballot[REFUSAL] = holdsPlace ? 0 : (long) registry.maxTeams << Integer.SIZE | registry.engine.rank();
        }
        Reduction greatest = Reduction.of(Operator.MAX, Layout.of(Element.LONG));
        return turn.reduce(Pattern.ALL_REDUCE, null, ballot, ballot.length, greatest);
    }

    private void requireConsent() {
        long refusal = ballot[REFUSAL];
        if (refusal != 0) {
            giveUpPlace();
            throw ErrorClass.OTHER.error(
                    "world rank %d already holds %d communicators, which is the limit max_teams: free some, or raise"
                            + " it with --mca max_teams N",
                    (int) refusal, refusal >>> Integer.SIZE);
        }
    }

    private void giveUpPlace() {
        if (holdsPlace) {
            holdsPlace = false;
            registry.returnPlace();
        }
    }

    private Communicator open(String call) {
        return registry.open(ballot[ID], members, "an unnamed communicator from ".concat(call), true);
    }
}
