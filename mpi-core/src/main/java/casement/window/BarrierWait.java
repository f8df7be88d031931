package casement.window;

import casement.diagnosis.Unwinding;
import casement.error.ErrorClass;
import casement.error.MpiError;
import casement.exposure.ControlBlock;
import casement.link.Waiting;
import casement.link.Waiting.Meeting;
import org.jspecify.annotations.Nullable;

/**
 * The wait for one round of a window's barrier. In a {@code close} it can give up, because an exception that unwinds
 * through try-with-resources would otherwise stay hidden behind ranks that never come.
 */
final class BarrierWait extends SignalWait {
    /** A {@code close} that has stalled this often is worth the slow look at its callers. */
    private static final int STALLS_BEFORE_LOOK = 2;

    private final Endpoints window;

    /** The number of the barrier, and the call that it belongs to. */
    private long number;

    private int call;

    private Nature nature = Nature.ORDINARY;
    private int stallsUntilPause;
    private boolean paused;
    private @Nullable String whyGivenUp;

    BarrierWait(Endpoints window, ControlBlock control) {
        super(window.windows().engine(), control, window.name(), "fence or free");
        this.window = window;
    }

    /** Begins the next barrier, and returns its number. */
    long begin(int call) {
        this.call = call;
        return ++number;
    }

    /** The latest barrier that this rank has entered. */
    Meeting meeting() {
        return new Meeting(window.series(), number);
    }

    /** Whether this rank has left a barrier that the others may still pass. */
    boolean hasGivenUp() {
        return whyGivenUp != null;
    }

    /** For a fence that has met a {@code close}: see {@link Reprieve}. */
    void reprieve() {
        Waits.await(window.windows().engine(), new Reprieve(window.name()));
    }

    MpiError mismatch() {
        return ErrorClass.RMA_SYNC.error(
                "the ranks have made different collective calls on %s: some fence, and others free or close",
                window.name().get());
    }

    @Override
    void block() {
        if ((call & WindowBarrier.CLOSING) == 0) {
            super.block();
        } else {
            blockInClose();
        }
    }

    private void blockInClose() {
        boolean followsFailure = window.windows().hasCloseJustFailed();
        stallsUntilPause = followsFailure ? 1 : STALLS_BEFORE_LOOK;
        super.block();
        stallsUntilPause = 0;
        paused = false;
        if (super.isOver()) {
            return;
        }
        boolean unwinding = Unwinding.isUnderWay();
        if (unwinding && followsFailure) {
            // Finding the same standstill again would take seconds for each window.
            whyGivenUp = "they did not come to the window that was closed before it";
            return;
        }
        nature = unwinding ? Nature.UNWINDING_CLOSE : Nature.CLOSE;
        super.block();
        nature = Nature.ORDINARY;
        if (super.isOver()) {
            whyGivenUp = null;
        }
    }

    @Override
    MpiError failure() {
        return whyGivenUp == null
                ? super.failure()
                : ErrorClass.RMA_SYNC.error(
                        "the other ranks cannot arrive to free %s: %s", window.name().get(), whyGivenUp);
    }

    @Override
    public boolean isOver() {
        return super.isOver() || paused || whyGivenUp != null;
    }

    @Override
    public void stalled() {
        super.stalled();
        if (stallsUntilPause > 0) {
            paused = --stallsUntilPause == 0;
        }
    }

    @Override
    public Nature nature() {
        return nature;
    }

    @Override
    public void giveUp(String report) {
        whyGivenUp = "every rank is blocked in MPI, and nothing is in flight\n" + report;
    }

    @Override
    public Waiting describe() {
        String what = (call == WindowBarrier.FENCE ? "a fence on " : "the freeing of ") + window.name().get();
        return Waiting.on(what, awaitedRank()).in(meeting());
    }
}
