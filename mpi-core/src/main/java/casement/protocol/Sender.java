package casement.protocol;

import casement.exposure.Opcode;
import casement.link.BulkListener;
import casement.link.Channel;
import casement.link.Frame;
import java.lang.foreign.MemorySegment;
import java.util.Objects;

/**
 * Puts one endpoint's frames on its channel, and holds the origin back so that the target never has to store much: few
 * frames behind a lock that may not be granted, and few replies that the link has no room for. Needs the engine's lock.
 */
final class Sender {
    private static final int MIN_REPLY_BUDGET = 128 << 10;
    private static final int FRAMES_IN_REPLY_BUDGET = 4;

    private final Channel channel;
    private final int window;
    private final int id;
    private final Replies replies;
    private final int replyBudget;
    private final Runnable nudge = new Nudge();

    /** Whether frames have gone out that no reply will vouch for. */
    private boolean unacknowledged;

    /** The number of the reply that shows that the lock has been granted. */
    private long grantReply;

    private int ungrantedBytes;

    Sender(Channel channel, int window, int id, Replies replies) {
        this.channel = channel;
        this.window = window;
        this.id = id;
        this.replies = replies;
        this.replyBudget = Math.max(MIN_REPLY_BUDGET, FRAMES_IN_REPLY_BUDGET * channel.maxFrame());
    }

    int id() {
        return id;
    }

    Channel channel() {
        return channel;
    }

    /** Waits until an operation frame may go, and claims it with its header written. */
    Frame claim(int kind, int detail, Opcode opcode, int length) {
        awaitTurn(length);
        return Frames.request(channel.claimOrWait(length), kind, detail, opcode.code(), window, id);
    }

    /**
     * Waits until an operation on a word may go, and returns room for its entry, in the last frame if that holds its
     * like. It is sent without a commit; if it gets a reply, the caller goes on to {@link #expectReply}.
     */
    Frame addWord(Opcode opcode, int width) {
        int length = Frames.entryLength(opcode);
        awaitTurn(length);
        long key = Frames.keyOf(Frames.WORDS, width, opcode.code(), id);
        Frame entry = channel.extend(key, length);
        if (entry == null) {
            channel.awaitRoom();
            Frames.request(channel.begin(key, Frames.HEADER_LENGTH), Frames.WORDS, width, opcode.code(), window, id);
            entry = Objects.requireNonNull(channel.extend(key, length));
        }
        unacknowledged = true;
        return entry;
    }

    /** Commits a frame that gets no reply. */
    void commit() {
        channel.commit();
        unacknowledged = true;
    }

    void commitWithBulk(MemorySegment payload, long offset, long length, BulkListener listener) {
        unacknowledged = true;
        channel.commitWithBulk(payload, offset, length, listener);
    }

    /** Commits a frame that gets a reply, and returns the entry for the caller to describe it in. */
    Replies.Expected commitForReply(int replyBytes) {
        channel.commit();
        return expectReply(replyBytes);
    }

    /** Notes that what was sent last gets a reply, and returns the entry for the caller to describe it in. */
    Replies.Expected expectReply(int replyBytes) {
        unacknowledged = false;
        return replies.expect(replyBytes);
    }

    void requestLock(boolean exclusive) {
        control(Frames.LOCK, exclusive ? 1 : 0, Frames.HEADER_LENGTH);
        commit();
        grantReply = replies.expected() + 1;
        ungrantedBytes = 0;
        replies.lockIsGrantedBy(grantReply, exclusive ? null : nudge);
    }

    void requestUnlock() {
        control(Frames.UNLOCK, 0, Frames.HEADER_LENGTH);
        commitForReply(0);
        channel.flush();
    }

    /** Makes sure that a reply will vouch for everything sent so far, and returns its number. */
    long requestAcknowledgement() {
        if (unacknowledged) {
            control(Frames.FLUSH, 0, Frames.HEADER_LENGTH);
            commitForReply(0);
        }
        channel.flush();
        return replies.expected();
    }

    void awaitGrant() {
        if (!isGranted()) {
            requestAcknowledgement();
            replies.await(grantReply);
        }
    }

    void signal(int slot, long value) {
        control(Frames.SIGNAL, 0, Frames.SIGNAL_LENGTH)
                .putInt(Frames.SLOT_OFFSET, slot)
                .putLong(Frames.VALUE_OFFSET, value);
        channel.commit();
    }

    private void awaitTurn(int length) {
        if (!isGranted() && (ungrantedBytes += length) > Frames.MAX_UNGRANTED_BYTES) {
            awaitGrant();
        }
        if (replies.bytesDue() > replyBudget) {
            replies.awaitBytesDue(replyBudget / 2);
        }
    }

    private boolean isGranted() {
        return replies.received() >= grantReply;
    }

    /** Synchronisation frames never wait: each call sends one, so they cannot pile up. */
    private Frame control(int kind, int detail, int length) {
        return Frames.request(channel.claimOrSpill(length), kind, detail, 0, window, id);
    }

    private final class Nudge implements Runnable {
        @Override
        public void run() {
            control(Frames.NUDGE, 0, Frames.HEADER_LENGTH);
            channel.commit();
        }
    }
}
