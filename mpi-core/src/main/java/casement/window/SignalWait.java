package casement.window;

import casement.error.ErrorClass;
import casement.error.MpiError;
import casement.exposure.ControlBlock;
import casement.link.Engine;
import casement.link.Wait;
import casement.link.Waiting;

/** A reusable wait for another rank to raise one signal of this rank's control block. One thread uses it at a time. */
sealed class SignalWait implements Wait permits BarrierWait {
    private final Engine engine;
    private final ControlBlock control;
    private final WindowName window;
    private final String awaited;
    private int slot;
    private long least;
    private int worldRank;
    private boolean deserted;

    /** @param awaited the call that the other rank has to make */
    SignalWait(Engine engine, ControlBlock control, WindowName window, String awaited) {
        this.engine = engine;
        this.control = control;
        this.window = window;
        this.awaited = awaited;
    }

    /** Waits until the signal is at least {@code least}, and returns it. */
    final long await(int slot, long least, int worldRank) {
        long value = control.readSignal(slot);
        if (value >= least) {
            return value;
        }
        this.slot = slot;
        this.least = least;
        this.worldRank = worldRank;
        deserted = false;
        block();
        value = control.readSignal(slot);
        if (value < least) {
            throw failure();
        }
        return value;
    }

    void block() {
        Waits.await(engine, this);
    }

    /** Why the wait has ended without the signal. */
    MpiError failure() {
        return ErrorClass.RMA_SYNC.error(
                "rank %d has called MPI.Finalize while this rank waits for its %s on %s",
                worldRank, awaited, window.get());
    }

    final int awaitedRank() {
        return worldRank;
    }

    @Override
    public boolean isOver() {
        return control.readSignal(slot) >= least || deserted;
    }

    @Override
    public void stalled() {
        deserted = engine.departures().hasFinalized(worldRank);
    }

    @Override
    public Waiting describe() {
        return Waiting.on("a " + awaited + " on " + window.get(), worldRank);
    }
}
