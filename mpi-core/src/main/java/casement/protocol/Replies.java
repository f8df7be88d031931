package casement.protocol;

import static casement.protocol.Frames.require;

import casement.error.MpiError;
import casement.link.BulkListener;
import casement.link.Channel;
import casement.link.Engine;
import casement.link.Frame;
import casement.link.Wait;
import casement.link.Waiting;
import casement.memory.Block;
import casement.osc.Completion;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The replies that one endpoint is owed, in the order in which they will come, and the waits for them. Replies are
 * numbered from 1. Needs the engine's lock.
 */
final class Replies implements BulkListener, Wait {
    /** What a reply is charged beyond its data, so that the number of replies is bounded too. */
    private static final int OVERHEAD = 32;

    /** What to do with one reply. Entries are reused. With no field set, it is a bare acknowledgement. */
    static final class Expected {
        private int charge;

        /** For a word: its width, and where it goes. */
        int width;

        @Nullable Object result;

        @Nullable Block pinned;

        @Nullable Completion completion;

        /** For a part of a larger operation: which, and the part's length. */
        @Nullable Shipment shipment;

        int partBytes;
    }

    private final Engine engine;
    private final Channel channel;
    private final int windowId;
    private final Supplier<String> windowName;
    private final Outcomes outcomes = new Outcomes();
    private final Arrival reusedWait = new Arrival();
    private Expected[] queue = {new Expected()};
    private long expected;
    private long received;
    private long bytesDue;
    private long grantReply;
    private @Nullable Runnable nudge;

    Replies(Engine engine, Channel channel, int windowId, Supplier<String> windowName) {
        this.engine = engine;
        this.channel = channel;
        this.windowId = windowId;
        this.windowName = windowName;
    }

    Outcomes outcomes() {
        return outcomes;
    }

    long expected() {
        return expected;
    }

    long received() {
        return received;
    }

    long bytesDue() {
        return bytesDue;
    }

    Expected expect(int replyBytes) {
        if (expected - received == queue.length) {
            grow();
        }
        Expected entry = entry(expected++);
        entry.charge = OVERHEAD + replyBytes;
        bytesDue += entry.charge;
        return entry;
    }

    /** @param nudge what to do, once, if that reply is long in coming */
    void lockIsGrantedBy(long reply, @Nullable Runnable nudge) {
        this.grantReply = reply;
        this.nudge = nudge;
    }

    /** Waits for the reply with this number. */
    void await(long reply) {
        if (received < reply) {
            await(reply, Long.MAX_VALUE);
        }
    }

    void awaitBytesDue(long most) {
        await(0, most);
    }

    void onAnswer(Channel from, int kind, Frame frame) {
        require(from.rank() == channel.rank(), "an answer from the wrong rank");
        if (kind == Frames.FAILED) {
            outcomes.fail(Frames.readError(frame), null);
            return;
        }
        require(received < expected, "a reply to nothing");
        Expected entry = entry(received);
        if (Frames.hasError(frame)) {
            finish(Frames.readError(frame), 0);
        } else if (entry.width > 0) {
            finishWords(frame);
        } else if (entry.shipment == null) {
            finish(null, 0);
        } else if (frame.bulkLength() > 0) {
            entry.shipment.receiveBulk(frame, entry.partBytes, this);
        } else {
            finish(entry.shipment.receive(frame, entry.partBytes), 0);
        }
    }

    @Override
    public void bulkDone(@Nullable MpiError failure) {
        finish(failure, 0);
    }

    @Override
    public boolean isOver() {
        return received == expected;
    }

    @Override
    public Waiting describe() {
        if (received < grantReply) {
            return Waiting.forLock(windowName.get(), new Waiting.Lock(channel.rank(), windowId));
        }
        return Waiting.on("its operations on " + windowName.get() + " to complete", channel.rank());
    }

    @Override
    public void stalled() {
        if (received < grantReply && nudge != null) {
            nudge.run();
            nudge = null;
        }
    }

    private void finishWords(Frame frame) {
        int at = Frames.REPLY_DATA_OFFSET;
        do {
            require(received < expected && entry(received).width > 0, "a word that nothing has asked for");
            finish(null, frame.getLong(at));
            at += Long.BYTES;
        } while (at < frame.length());
    }

    private void finish(@Nullable MpiError failure, long word) {
        Expected entry = entry(received++);
        bytesDue -= entry.charge;
        Shipment shipment = entry.shipment;
        if (shipment != null) {
            entry.shipment = null;
            shipment.endPart(failure);
        } else if (entry.width > 0 || failure != null) {
            outcomes.finishWord(failure, word, entry.width, entry.result, entry.completion);
            if (entry.pinned != null) {
                entry.pinned.unpin();
                entry.pinned = null;
            }
            entry.width = 0;
            entry.result = null;
            entry.completion = null;
        }
    }

    private Expected entry(long index) {
        return queue[(int) index & (queue.length - 1)];
    }

    private void grow() {
        Expected[] larger = new Expected[2 * queue.length];
        for (long index = received; index < received + larger.length; index++) {
            larger[(int) index & (larger.length - 1)] = index < expected ? entry(index) : new Expected();
        }
        queue = larger;
    }

    private void await(long reply, long mostBytesDue) {
        Arrival wait = reusedWait.inUse ? new Arrival() : reusedWait;
        wait.inUse = true;
        wait.reply = reply;
        wait.mostBytesDue = mostBytesDue;
        engine.await(wait);
        wait.inUse = false;
    }

    private final class Arrival implements Wait {
        boolean inUse;
        long reply;
        long mostBytesDue;

        @Override
        public boolean isOver() {
            return received >= reply && bytesDue <= mostBytesDue;
        }

        @Override
        public Waiting describe() {
            return Replies.this.describe();
        }

        @Override
        public void stalled() {
            Replies.this.stalled();
        }
    }
}
