package casement.link;

import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Link} together with the output that waits for room in it. Frames reach the peer in the order in which they
 * were committed or enqueued. What is not flushed here is flushed by the engine's next pass. Every method needs the
 * engine's lock.
 */
public final class Channel implements Link {
    private final Engine engine;
    private final Link link;
    private final int rank;
    private final int id;
    private final int maxFrame;
    private final ArrayDeque<Transfer> backlog = new ArrayDeque<>(0);
    private final Link headOfLine = new HeadOfLine();
    private final Room room = new Room();
    private @Nullable Draft draft;
    private @Nullable Spill claimedSpill;
    private boolean unflushed;
    private boolean listed;
    private long framesSent;

    Channel(Engine engine, Link link, int rank, int id) {
        this.engine = engine;
        this.link = link;
        this.rank = rank;
        this.id = id;
        this.maxFrame = link.maxFrame();
    }

    /** The peer's world rank. */
    public int rank() {
        return rank;
    }

    /** A small number, unique in this process, by which users of the channel can index their own state. */
    public int id() {
        return id;
    }

    @Override
    public int maxFrame() {
        return maxFrame;
    }

    /** Room for a frame, or null while the link is full or earlier output is waiting. */
    @Override
    public @Nullable Frame claim(int length) {
        commitDraft();
        if (claimedSpill != null) {
            claimedSpill = null;
        }
        return backlog.isEmpty() ? link.claim(length) : null;
    }

    /**
     * Room for a frame, on the Java heap if the link has none. For handlers, which may not block; the caller's protocol
     * must bound how much it sends this way.
     */
    public Frame claimOrSpill(int length) {
        Frame frame = claim(length);
        if (frame != null) {
            return frame;
        }
        claimedSpill = new Spill(MemorySegment.ofArray(new byte[length]));
        return new Frame().wrap(claimedSpill.bytes, 0, length);
    }

    /**
     * Starts a short frame that can be {@linkplain #extend extended}. It needs no commit: any other use of the channel
     * does that, as {@link #claimOrSpill} allows, and so does the engine's next pass.
     *
     * @param key tells the frame from those that must not be joined with it
     */
    public Frame begin(long key, int length) {
        commitDraft();
        if (draft == null) {
            draft = new Draft();
        }
        list();
        return draft.begin(key, length);
    }

    /** Room at the end of the last frame, if that was begun with this key, is not committed and not full; or null. */
    public @Nullable Frame extend(long key, int length) {
        return draft == null ? null : draft.extend(key, length);
    }

    /** Waits until no output is held back for want of room. Other threads and handlers may run meanwhile. */
    public void awaitRoom() {
        commitDraft();
        if (!backlog.isEmpty()) {
            claimOrWait(1);
        }
    }

    /** Commits a ready-made frame, as {@link #claimOrSpill} allows. For rare frames. */
    public void send(byte[] frame) {
        claimOrSpill(frame.length).putBytes(0, MemorySegment.ofArray(frame), 0, frame.length);
        commit();
    }

    /** Room for a frame, after waiting for it if need be. Other threads and handlers may run meanwhile. */
    public Frame claimOrWait(int length) {
        Frame frame = claim(length);
        while (frame == null) {
            room.length = Math.max(room.length, length);
            list();
            engine.await(room);
            frame = claim(length);
        }
        return frame;
    }

    @Override
    public void commit() {
        if (claimedSpill != null) {
            backlog.add(claimedSpill);
            claimedSpill = null;
            list();
        } else {
            link.commit();
            committed();
        }
    }

    @Override
    public boolean carriesBulk() {
        return link.carriesBulk();
    }

    /** Not for a frame from {@link #claimOrSpill}. */
    @Override
    public void commitWithBulk(MemorySegment payload, long offset, long length, BulkListener listener) {
        committed();
        link.commitWithBulk(payload, offset, length, listener);
    }

    /** Writes as much of the transfer as fits now, and the rest during later passes of the engine. */
    public void enqueue(Transfer transfer) {
        commitDraft();
        backlog.add(transfer);
        if (backlog.size() == 1) {
            advanceBacklog();
        }
        list();
    }

    @Override
    public void flush() {
        commitDraft();
        if (unflushed) {
            unflushed = false;
            link.flush();
        }
    }

    long framesSent() {
        return framesSent;
    }

    /** Whether the engine still has to come back to this channel. */
    boolean hasOutput() {
        return unflushed || hasDraft() || !backlog.isEmpty() || room.length > 0;
    }

    /** The engine's visit to a listed channel. Returns the number of frames that it wrote. */
    int service() {
        long before = framesSent;
        advanceBacklog();
        flush();
        return (int) (framesSent - before);
    }

    void unlist() {
        listed = false;
    }

    private boolean hasDraft() {
        return draft != null && !draft.isEmpty();
    }

    private void commitDraft() {
        if (draft != null && !draft.isEmpty()) {
            draft.commitTo(this);
        }
    }

    private void advanceBacklog() {
        for (Transfer head = backlog.peek(); head != null && head.advance(headOfLine); head = backlog.peek()) {
            backlog.remove();
        }
    }

    private void committed() {
        framesSent++;
        unflushed = true;
        list();
    }

    private void list() {
        if (!listed) {
            listed = true;
            engine.outbox().add(this);
        }
    }

    /** The link as the oldest transfer sees it: nothing is in front. */
    private final class HeadOfLine implements Link {
        @Override
        public int maxFrame() {
            return maxFrame;
        }

        @Override
        public @Nullable Frame claim(int length) {
            return link.claim(length);
        }

        @Override
        public void commit() {
            link.commit();
            committed();
        }

        @Override
        public boolean carriesBulk() {
            return link.carriesBulk();
        }

        @Override
        public void commitWithBulk(MemorySegment payload, long offset, long length, BulkListener listener) {
            Channel.this.commitWithBulk(payload, offset, length, listener);
        }

        @Override
        public void flush() {
            Channel.this.flush();
        }
    }

    private record Spill(MemorySegment bytes) implements Transfer {
        @Override
        public boolean advance(Link link) {
            Frame frame = link.claim((int) bytes.byteSize());
            if (frame == null) {
                return false;
            }
            frame.putBytes(0, bytes, 0, bytes.byteSize());
            link.commit();
            return true;
        }
    }

    /** The wait for room for the longest frame that any thread wants. A length of 0 means that nobody waits. */
    private final class Room implements Wait {
        int length;

        @Override
        public boolean isOver() {
            if (length > 0 && claim(length) != null) {
                length = 0;
            }
            return length == 0;
        }

        @Override
        public Waiting describe() {
            return Waiting.on("room to send", rank);
        }

        @Override
        public boolean isAnnounced() {
            return false;
        }
    }
}
