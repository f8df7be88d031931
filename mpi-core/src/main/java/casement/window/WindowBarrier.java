package casement.window;

import casement.exposure.Signals;
import casement.group.RankSet;
import java.lang.invoke.VarHandle;

/**
 * The barrier inside a window's collective calls: a dissemination barrier over signals, in log2(n) rounds. Each signal
 * also says which calls its sender has heard of, so ranks that have made different calls all find that out.
 */
final class WindowBarrier {
    static final int FENCE = 1;
    static final int FREE = 2;

    /** Accompanies {@link #FREE} when the call is a {@code close}. */
    static final int CLOSING = 4;

    private static final int CALL_BITS = 3;

    private final int ownRank;
    private final RankSet ranks;
    private final Targets targets;
    private final BarrierWait wait;

    WindowBarrier(int ownRank, RankSet ranks, Targets targets, BarrierWait wait) {
        this.ownRank = ownRank;
        this.ranks = ranks;
        this.targets = targets;
        this.wait = wait;
    }

    /** Returns once every rank has called it. All that they stored before is then visible. */
    void await(int call) {
        VarHandle.releaseFence();
        int size = ranks.size();
        long sequence = wait.begin(call);
        long arrived = sequence << CALL_BITS;
        int calls = call;
        for (int round = 0, distance = 1; distance < size; round++, distance *= 2) {
            int slot = Signals.barrier(round, sequence);
            int to = ownRank + distance;
            int from = ownRank - distance;
            targets.get(to < size ? to : to - size).endpoint().signal(slot, arrived | calls);
            calls |= (int) (wait.await(slot, arrived, ranks.worldRank(from < 0 ? from + size : from)) - arrived);
        }
        if ((calls & (FENCE | FREE)) == (FENCE | FREE)) {
            refuse(call, calls);
        }
    }

    private void refuse(int call, int calls) {
        if (call == FENCE && (calls & CLOSING) != 0) {
            wait.reprieve();
        }
        throw wait.mismatch();
    }
}
