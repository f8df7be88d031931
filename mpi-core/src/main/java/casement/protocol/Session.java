package casement.protocol;

import static casement.protocol.Frames.require;

import casement.diagnosis.Ledger;
import casement.exposure.Exposure;
import casement.exposure.LockWord;
import casement.link.Channel;
import casement.link.Engine;
import casement.link.Frame;
import casement.link.Poller;
import casement.link.Waiting;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;

/**
 * The target's side of one origin's use of one window: its lock, and the order of its frames. While the lock is not
 * granted, the origin's frames are held back here, so that the link goes on serving other windows and messages.
 */
final class Session implements Poller {
    /** Far more than a correct origin sends, even with many threads. */
    private static final int MAX_HELD_BYTES = 256 * Frames.MAX_UNGRANTED_BYTES;

    private final Engine engine;
    private final Exposure exposure;
    private final int origin;
    private final LockWord lock;
    private final Applier applier;
    private final ArrayDeque<byte[]> heldBack = new ArrayDeque<>(0);
    private int heldBytes;
    private boolean locking;
    private boolean exclusive;
    private int claim = LockWord.GRANTED;

    Session(Engine engine, Exposure exposure, Channel channel, int endpoint) {
        this.engine = engine;
        this.exposure = exposure;
        this.origin = channel.rank();
        this.lock = new LockWord(exposure.control());
        this.applier = new Applier(exposure, channel, endpoint);
    }

    void onFrame(int kind, Frame frame) {
        if (kind == Frames.SIGNAL) {
            exposure.control().signal(frame.getInt(Frames.SLOT_OFFSET), frame.getLong(Frames.VALUE_OFFSET));
        } else if (claim == LockWord.GRANTED) {
            apply(kind, frame);
        } else if (kind != Frames.NUDGE) {
            holdBack(frame);
        } else if (!exclusive && lock.overtake(claim)) {
            resume();
        }
    }

    /** Registered while the lock is awaited. Whoever releases it on this node wakes this rank. */
    @Override
    public int poll() {
        if (!lock.poll(exclusive, claim)) {
            return 0;
        }
        try {
            resume();
        } catch (RuntimeException malformed) {
            engine.fail(malformed);
        }
        return 1;
    }

    void writeTo(Ledger ledger, Waiting.Lock name) {
        if (locking && claim == LockWord.GRANTED) {
            ledger.holds(origin, name, exclusive);
        }
    }

    private void apply(int kind, Frame frame) {
        switch (kind) {
            case Frames.WORDS -> applier.applyWords(frame);
            case Frames.BLOCKS -> applier.applyBlocks(frame);
            case Frames.FLUSH -> applier.acknowledge();
            case Frames.LOCK -> lock(frame.getByte(Frames.DETAIL_OFFSET) != 0);
            case Frames.UNLOCK -> unlock();
            default -> require(kind == Frames.NUDGE, "unknown kind");
        }
    }

    private void lock(boolean wantsExclusive) {
        require(!locking, "the origin has asked for the lock already");
        locking = true;
        exclusive = wantsExclusive;
        claim = lock.request(exclusive);
        if (claim != LockWord.GRANTED) {
            engine.addPoller(this);
        }
    }

    private void unlock() {
        require(locking, "the origin holds no lock");
        locking = false;
        if (lock.release(exclusive)) {
            exposure.alerts().alertAll();
        }
        applier.acknowledge();
    }

    private void holdBack(Frame frame) {
        heldBytes += frame.length();
        require(heldBytes <= MAX_HELD_BYTES && frame.bulkLength() == 0, "too much data behind a lock not yet granted");
        heldBack.add(frame.toArray(0));
    }

    private void resume() {
        engine.removePoller(this);
        claim = LockWord.GRANTED;
        Frame frame = new Frame();
        while (claim == LockWord.GRANTED && !heldBack.isEmpty()) {
            byte[] bytes = heldBack.remove();
            heldBytes -= bytes.length;
            frame.wrap(MemorySegment.ofArray(bytes), 0, bytes.length);
            apply(frame.kind(), frame);
        }
    }
}
