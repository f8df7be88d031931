package casement.protocol;

import static casement.protocol.Frames.require;

import casement.error.MpiError;
import casement.exposure.Action;
import casement.exposure.Exposure;
import casement.exposure.Opcode;
import casement.exposure.Ranges;
import casement.exposure.Region;
import casement.exposure.Updater;
import casement.link.BulkListener;
import casement.link.Channel;
import casement.link.Frame;
import casement.link.Link;
import casement.link.Transfer;
import casement.memory.LibraryMemory;
import casement.protocol.Frames.Payload;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * Validates one origin's operation frames, applies them to the window, and answers. A frame that no correct origin
 * sends throws. An operation that the window refuses touches nothing, and its error goes home to the origin.
 */
final class Applier {
    private static final Payload[] PAYLOADS = Payload.values();

    private final Exposure exposure;
    private final Channel channel;
    private final int endpoint;
    private boolean failedSinceReply;

    // The span of the latest operation whose data did not land. The origin knows, and its signal must not be raised.
    private long spoiledStart;
    private long spoiledLength;

    @SuppressWarnings("UnusedVariable") // Without it the compiler would drop the loads.
    private long prefetched;

    Applier(Exposure exposure, Channel channel, int endpoint) {
        this.exposure = exposure;
        this.channel = channel;
        this.endpoint = endpoint;
    }

    void acknowledge() {
        claimReply(0);
        channel.commit();
    }

    void applyWords(Frame frame) {
        Opcode opcode = opcodeOf(frame);
        int bytes = frame.getByte(Frames.DETAIL_OFFSET);
        require(bytes > 0 && bytes <= Long.BYTES && (bytes == opcode.width() || !opcode.isAtomic()), "bad width");
        int entryLength = Frames.entryLength(opcode);
        if (frame.length() > Frames.HEADER_LENGTH + entryLength) {
            prefetch(frame, entryLength);
        }
        for (int entry = Frames.HEADER_LENGTH; entry < frame.length(); entry += entryLength) {
            applyWord(opcode, bytes, frame, entry);
        }
    }

    void applyBlocks(Frame frame) {
        Opcode opcode = opcodeOf(frame);
        Action action = opcode.action();
        require(action != Action.COMPARE_AND_SWAP && action != Action.SIGNAL, "bad action");
        Payload payload = PAYLOADS[frame.getByte(Frames.DETAIL_OFFSET)];
        long spanStart = frame.getLong(Frames.SPAN_START_OFFSET);
        long spanLength = frame.getLong(Frames.SPAN_LENGTH_OFFSET);
        long bytes = Groups.validate(frame, opcode.element(), spanLength);
        if (isSpoiled(spanStart, spanLength)) {
            spoil(0, 0);
        }
        try {
            Region region = exposure.resolve(opcode, spanStart, spanLength);
            switch (payload) {
                case INLINE -> applyInline(frame, opcode, region, bytes);
                case HEAP -> applyOnHeap(frame, opcode, region, bytes);
                case BULK -> startBulk(frame, opcode, region, bytes);
            }
        } catch (MpiError | IllegalStateException refused) {
            spoil(spanStart, spanLength);
            refuse(action.returnsData() || payload == Payload.HEAP, refused);
        }
    }

    private void spoil(long spanStart, long spanLength) {
        spoiledStart = spanStart;
        spoiledLength = spanLength;
    }

    private boolean isSpoiled(long spanStart, long spanLength) {
        return spanLength == spoiledLength && spanStart == spoiledStart;
    }

    /** In a loop this short the cache misses overlap. Among the operations they would come one after another. */
    private void prefetch(Frame frame, int entryLength) {
        long words = 0;
        for (int entry = Frames.HEADER_LENGTH; entry < frame.length(); entry += entryLength) {
            words += exposure.peek(frame.getLong(entry + Frames.POSITION_IN_ENTRY));
        }
        prefetched = words;
    }

    private void applyWord(Opcode opcode, int bytes, Frame frame, int entry) {
        Action action = opcode.action();
        long position = frame.getLong(entry + Frames.POSITION_IN_ENTRY);
        long operand = opcode.hasOperand() ? frame.getLong(entry + Frames.OPERAND_IN_ENTRY) : 0;
        long expected = action == Action.COMPARE_AND_SWAP ? frame.getLong(entry + Frames.EXPECTED_IN_ENTRY) : 0;
        long old;
        try {
            if (action == Action.SIGNAL && !hasLanded(frame, entry)) {
                return;
            }
            Region region = exposure.resolve(opcode, position, bytes);
            long offset = position - region.base();
            old = Updater.applyWord(opcode, exposure.stripes(), region, offset, position, bytes, operand, expected);
        } catch (MpiError | IllegalStateException refused) {
            refuse(action.returnsData(), refused);
            return;
        }
        if (action.returnsData()) {
            answerWord(old);
        }
    }

    /** A signal says that its data has landed, so it fails wherever the data did. */
    private boolean hasLanded(Frame frame, int entry) {
        long start = frame.getLong(entry + Frames.DATA_START_IN_ENTRY);
        long length = frame.getLong(entry + Frames.DATA_LENGTH_IN_ENTRY);
        if (length != 0) {
            if (isSpoiled(start, length)) {
                return false;
            }
            exposure.resolve(Opcode.PUT, start, length);
        }
        return true;
    }

    private void answerWord(long word) {
        failedSinceReply = false;
        long key = Frames.keyOf(Frames.REPLY, 0, 0, endpoint);
        Frame answer = channel.extend(key, Long.BYTES);
        if (answer != null) {
            answer.putLong(0, word);
        } else {
            Frames.reply(channel.begin(key, Frames.REPLY_DATA_OFFSET + Long.BYTES), endpoint)
                    .putLong(Frames.REPLY_DATA_OFFSET, word);
        }
    }

    private void applyInline(Frame frame, Opcode opcode, Region region, long bytes) {
        require(bytes <= channel.maxFrame() - Frames.REPLY_DATA_OFFSET, "too much inline data");
        MemorySegment operands = opcode.hasOperand() ? frame.memory() : null;
        long operandsAt = opcode.hasOperand() ? frame.offset(Groups.end(frame), bytes) : 0;
        if (!opcode.action().returnsData()) {
            applyGroups(frame, opcode, region, operands, operandsAt, null, 0);
            return;
        }
        Frame reply = claimReply((int) bytes);
        long resultsAt = reply.offset(Frames.REPLY_DATA_OFFSET, bytes);
        applyGroups(frame, opcode, region, operands, operandsAt, reply.memory(), resultsAt);
        channel.commit();
    }

    private void applyOnHeap(Frame frame, Opcode opcode, Region region, long bytes) {
        boolean reads = opcode.hasOperand();
        require(reads != opcode.action().returnsData() && LibraryMemory.shares(channel.rank()), "bad use of a heap");
        MemorySegment heap = LibraryMemory.peerHeap(channel.rank());
        long at = frame.getLong(Frames.HEAP_OFFSET_OFFSET);
        require(bytes <= Frames.MAX_HEAP_BYTES && Ranges.fits(at, bytes, heap.byteSize()), "bad heap offset");
        applyGroups(frame, opcode, region, reads ? heap : null, at, reads ? null : heap, at);
        acknowledge();
    }

    private void applyGroups(
            Frame frame,
            Opcode opcode,
            Region region,
            @Nullable MemorySegment operands,
            long operandsAt,
            @Nullable MemorySegment results,
            long resultsAt) {
        long spanStart = frame.getLong(Frames.SPAN_START_OFFSET);
        long done = 0;
        for (int group = Frames.GROUPS_OFFSET, end = Groups.end(frame); group < end; group += Frames.GROUP_LENGTH) {
            long position = spanStart + frame.getLong(group);
            long stride = frame.getLong(group + Frames.STRIDE_IN_GROUP);
            long length = frame.getInt(group + Frames.BLOCK_LENGTH_IN_GROUP);
            long count = frame.getInt(group + Frames.BLOCKS_IN_GROUP);
            Updater.applyBlocks(
                    opcode,
                    exposure.stripes(),
                    region.segment(),
                    position - region.base(),
                    position,
                    length,
                    stride,
                    count,
                    operands,
                    operandsAt + done,
                    results,
                    resultsAt + done);
            done += length * count;
        }
    }

    private void startBulk(Frame frame, Opcode opcode, Region region, long bytes) {
        boolean put = opcode.action() == Action.PUT;
        boolean oneRun = frame.getInt(Frames.GROUPS_OFFSET + Frames.BLOCK_LENGTH_IN_GROUP) == bytes;
        require(!opcode.isAtomic() && oneRun && channel.carriesBulk(), "bad bulk operation");
        require(frame.bulkLength() == (put ? bytes : 0), "bad bulk length");
        long offset = frame.getLong(Frames.SPAN_START_OFFSET) + frame.getLong(Frames.GROUPS_OFFSET) - region.base();
        region.beginTransfer();
        if (put) {
            frame.receiveBulk(region.segment(), offset, new BulkPut(region, frame));
        } else {
            failedSinceReply = false;
            channel.enqueue(new BulkReply(region, offset, bytes));
        }
    }

    private Frame claimReply(int bytes) {
        failedSinceReply = false;
        return Frames.reply(channel.claimOrSpill(Frames.REPLY_DATA_OFFSET + bytes), endpoint);
    }

    private void refuse(boolean replyIsDue, RuntimeException cause) {
        if (replyIsDue || !failedSinceReply) {
            Frames.sendError(channel, replyIsDue ? Frames.REPLY : Frames.FAILED, endpoint, MpiError.from(cause));
        }
        failedSinceReply = !replyIsDue;
    }

    private static Opcode opcodeOf(Frame frame) {
        Opcode opcode = Opcode.of(frame.getShort(Frames.OPCODE_OFFSET));
        require(opcode.isLegal(), "illegal opcode");
        return opcode;
    }

    private final class BulkPut implements BulkListener {
        private final Region region;
        private final long spanStart;
        private final long spanLength;

        BulkPut(Region region, Frame frame) {
            this.region = region;
            this.spanStart = frame.getLong(Frames.SPAN_START_OFFSET);
            this.spanLength = frame.getLong(Frames.SPAN_LENGTH_OFFSET);
        }

        @Override
        public void bulkDone(@Nullable MpiError failure) {
            region.endTransfer();
            if (failure == null) {
                return;
            }
            spoil(spanStart, spanLength);
            // If it was the origin's memory that went away, the origin reports that itself.
            if (!region.segment().scope().isAlive()) {
                refuse(false, failure);
            }
        }
    }

    private final class BulkReply implements Transfer, BulkListener {
        private final Region region;
        private final long offset;
        private final long bytes;

        BulkReply(Region region, long offset, long bytes) {
            this.region = region;
            this.offset = offset;
            this.bytes = bytes;
        }

        @Override
        public boolean advance(Link link) {
            Frame frame = link.claim(Frames.REPLY_DATA_OFFSET);
            if (frame != null) {
                Frames.reply(frame, endpoint);
                link.commitWithBulk(region.segment(), offset, bytes, this);
            }
            return frame != null;
        }

        @Override
        public void bulkDone(@Nullable MpiError failure) {
            // The link tells the origin of a failure.
            region.endTransfer();
        }
    }
}
