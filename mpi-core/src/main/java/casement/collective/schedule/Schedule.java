package casement.collective.schedule;

import casement.collective.schedule.Step.Action;
import java.util.ArrayList;
import java.util.List;
import org.agrona.BitUtil;
import org.agrona.collections.Int2IntHashMap;

/**
 * What one rank does in one collective call: rounds of {@link Step}s. A round starts when the one before it has
 * finished.
 *
 * <p>The steps of a round overlap, so none may write what another reads, with one exception: a round's reductions run
 * in the order listed, and each may use the result of the one before. Messages between two ranks keep their order.
 */
public final class Schedule {
    private final Step[][] rounds;
    private final long scratchBytes;
    private final int widestRound;

    private Schedule(Builder builder) {
        rounds = builder.rounds.toArray(new Step[0][]);
        scratchBytes = builder.scratchBytes;
        int widest = 0;
        for (Step[] round : rounds) {
            widest = Math.max(widest, round.length);
        }
        widestRound = widest;
    }

    /** The number of rounds. */
    public int length() {
        return rounds.length;
    }

    /** The steps of one round, which the caller must not change. */
    public Step[] round(int index) {
        return rounds[index];
    }

    /** The size of the area at {@link Address#SCRATCH}. */
    public long scratchBytes() {
        return scratchBytes;
    }

    /** The most steps in any round. */
    public int widestRound() {
        return widestRound;
    }

    /** Collects the steps that the algorithms emit. */
    static final class Builder {
        private final List<Step[]> rounds = new ArrayList<>();
        private final List<Step> steps = new ArrayList<>();
        private final Int2IntHashMap lastSendTo = new Int2IntHashMap(Step.NONE);
        private final Int2IntHashMap lastReceiveFrom = new Int2IntHashMap(Step.NONE);
        private int lastReduction = Step.NONE;
        private long scratchBytes;

        /** Reserves working memory, on cache lines of its own. */
        long scratch(long bytes) {
            long address = Address.SCRATCH + scratchBytes;
            scratchBytes += BitUtil.align(bytes, (long) BitUtil.CACHE_LINE_LENGTH);
            return address;
        }

        void send(int peer, long from, long bytes) {
            int after = lastSendTo.put(peer, steps.size());
            steps.add(new Step(Action.SEND, peer, bytes, from, from, from, false, after));
        }

        void receive(int peer, long to, long bytes) {
            int after = lastReceiveFrom.put(peer, steps.size());
            steps.add(new Step(Action.RECEIVE, peer, bytes, to, to, to, false, after));
        }

        /** Reduces {@code own} with the only data that {@code peer} sends here in this round. */
        void receiveAndReduce(int peer, long own, boolean ownIsLeft, long to, long bytes) {
            long landing = own == to ? scratch(bytes) : to;
            addReduction(new Step(Action.RECEIVE_AND_REDUCE, peer, bytes, landing, own, to, ownIsLeft, lastReduction));
        }

        void reduce(long left, long rightAndResult, long bytes) {
            addReduction(
                    new Step(
                            Action.REDUCE,
                            Step.NONE,
                            bytes,
                            rightAndResult,
                            left,
                            rightAndResult,
                            true,
                            lastReduction));
        }

        private void addReduction(Step step) {
            lastReduction = steps.size();
            steps.add(step);
        }

        /** Copies, unless the data is in place already. */
        void copy(long from, long to, long bytes) {
            if (from != to && bytes > 0) {
                steps.add(new Step(Action.COPY, Step.NONE, bytes, from, from, to, false, Step.NONE));
            }
        }

        void endRound() {
            if (!steps.isEmpty()) {
                rounds.add(steps.toArray(new Step[0]));
                steps.clear();
                lastSendTo.clear();
                lastReceiveFrom.clear();
                lastReduction = Step.NONE;
            }
        }

        Schedule build() {
            endRound();
            return new Schedule(this);
        }
    }
}
