package casement.window;

import casement.error.ErrorClass;
import casement.exposure.Signals;
import casement.group.RankSet;
import java.lang.invoke.VarHandle;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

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

    /** How long a rank whose {@code close} is unwinding an exception is given to end the job with that exception. */
    private static final Duration UNWINDING_GRACE = Duration.ofSeconds(3);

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

    private static void refuse(int call, int calls) {
        if (call == FENCE && (calls & CLOSING) != 0) {
            long until = System.nanoTime() + UNWINDING_GRACE.toNanos();
            while (System.nanoTime() - until < 0 && !Thread.currentThread().isInterrupted()) {
                LockSupport.parkNanos(until - System.nanoTime());
            }
        }
        throw ErrorClass.RMA_SYNC.error(
                "the ranks have made different collective calls on the window: some fence, and others free or close");
    }
}
