package casement.link;

import java.util.BitSet;

/**
 * Finds out whether a rank has entered {@code Finalize}, so that a wait for it can fail instead of hanging. Nothing is
 * sent until a wait stalls. Both frames are only their kind. Every method needs the engine's lock.
 */
public final class Departures implements FrameHandler {
    static final int QUESTION = 30;
    static final int FAREWELL = 31;

    private final Engine engine;
    private final BitSet asked = new BitSet();
    private final BitSet askers = new BitSet();
    private final BitSet finalized = new BitSet();
    private boolean leaving;

    Departures(Engine engine) {
        this.engine = engine;
    }

    /**
     * Whether a rank is known to have entered {@code Finalize}. If so, every frame that it sent before has been
     * handled. The first call only asks the rank, which answers when it leaves: call this from {@link Wait#stalled}.
     */
    public boolean hasFinalized(int rank) {
        if (!asked.get(rank)) {
            asked.set(rank);
            send(rank, QUESTION);
        }
        return finalized.get(rank);
    }

    /** Whether this rank has entered {@code Finalize}. */
    public boolean isLeaving() {
        return leaving;
    }

    /** Says that this rank has entered {@code Finalize}, to those who have asked and those who will. */
    public void announce() {
        leaving = true;
        for (int rank = askers.nextSetBit(0); rank >= 0; rank = askers.nextSetBit(rank + 1)) {
            send(rank, FAREWELL);
        }
    }

    @Override
    public void onFrame(Channel from, Frame frame) {
        if (frame.kind() == FAREWELL) {
            finalized.set(from.rank());
        } else if (leaving) {
            send(from.rank(), FAREWELL);
        } else {
            askers.set(from.rank());
        }
    }

    private void send(int rank, int kind) {
        engine.channel(rank).send(new byte[] {(byte) kind});
    }
}
