package casement.protocol;

import casement.error.MpiError;
import casement.exposure.Action;
import casement.exposure.Opcode;
import casement.link.Engine;
import casement.link.Frame;
import casement.link.Wait;
import casement.link.Waiting;
import casement.memory.Block;
import casement.memory.LibraryMemory;
import casement.osc.Access;
import casement.osc.Completion;
import casement.osc.Endpoint;
import org.jspecify.annotations.Nullable;

/**
 * The origin's side of the protocol. Small operations are batched until a flush, and a lock is only asked for, so a
 * lock, a batch and the unlock cost one round trip together.
 */
public final class ProtocolEndpoint implements Endpoint {
    private final Engine engine;
    private final Sender sender;
    private final Replies replies;
    private final boolean sharesHeap;
    private final boolean targetMayRefuse;
    private boolean locked;
    private long bulkPutsQueued;
    private long bulkPutsLeft;
    private long bulkPutsVouched;

    /** The last reply whose data the target sends from its window after it has moved on to later frames. */
    private long lastBulkReply;

    ProtocolEndpoint(Engine engine, Sender sender, Replies replies, boolean sharesHeap, boolean targetMayRefuse) {
        this.engine = engine;
        this.sender = sender;
        this.replies = replies;
        this.sharesHeap = sharesHeap;
        this.targetMayRefuse = targetMayRefuse;
    }

    @Override
    public void submit(
            Opcode opcode,
            long position,
            int bytes,
            long operand,
            long expected,
            @Nullable Object result,
            @Nullable Completion completion) {
        // Keeps freeMem from taking the memory before the result has come.
        Block pinned = LibraryMemory.pinResult(result);
        engine.lock();
        try {
            Frame entry = addWord(opcode, bytes, pinned).putLong(Frames.POSITION_IN_ENTRY, position);
            if (opcode.hasOperand()) {
                entry.putLong(Frames.OPERAND_IN_ENTRY, operand);
            }
            if (opcode.action() == Action.COMPARE_AND_SWAP) {
                entry.putLong(Frames.EXPECTED_IN_ENTRY, expected);
            }
            if (opcode.action().returnsData()) {
                expectWord(bytes, result, pinned, completion);
            }
        } finally {
            engine.unlock();
        }
    }

    @Override
    public void submit(Access access, @Nullable Completion completion) {
        engine.lock();
        try {
            replies.outcomes().tidy();
            if (access.bytes() > 0) {
                new Shipment(access, this, sharesHeap, completion).send(sender, replies);
            }
            Access.Signal signal = access.signal();
            if (signal != null) {
                sender.addWord(signal.opcode(), Long.BYTES)
                        .putLong(Frames.POSITION_IN_ENTRY, signal.position())
                        .putLong(Frames.OPERAND_IN_ENTRY, signal.value())
                        .putLong(Frames.DATA_START_IN_ENTRY, access.spanStart())
                        .putLong(Frames.DATA_LENGTH_IN_ENTRY, access.spanLength());
                sender.channel().flush();
            }
        } finally {
            engine.unlock();
        }
    }

    @Override
    public boolean lock(boolean exclusive) {
        engine.lock();
        try {
            sender.requestLock(exclusive);
            locked = true;
            return false;
        } finally {
            engine.unlock();
        }
    }

    @Override
    public void awaitLock() {
        engine.lock();
        try {
            sender.awaitGrant();
        } finally {
            engine.unlock();
        }
    }

    @Override
    public void startUnlock() {
        engine.lock();
        try {
            requestUnlock();
        } finally {
            engine.unlock();
        }
    }

    @Override
    public @Nullable MpiError unlock(boolean exclusive) {
        engine.lock();
        try {
            requestUnlock();
            return settleAfter(replies.expected());
        } finally {
            engine.unlock();
        }
    }

    @Override
    public void startFlush() {
        engine.lock();
        try {
            sender.requestAcknowledgement();
        } finally {
            engine.unlock();
        }
    }

    @Override
    public @Nullable MpiError flush() {
        engine.lock();
        try {
            return settleAfter(sender.requestAcknowledgement());
        } finally {
            engine.unlock();
        }
    }

    @Override
    public @Nullable MpiError flushLocal() {
        engine.lock();
        try {
            return settleAfter(replies.expected());
        } finally {
            engine.unlock();
        }
    }

    @Override
    public @Nullable MpiError flushAfterSignal() {
        engine.lock();
        try {
            return settleAfter(requestVerdict());
        } finally {
            engine.unlock();
        }
    }

    @Override
    public void signal(int slot, long value) {
        engine.lock();
        try {
            replies.await(lastBulkReply);
            sender.signal(slot, value);
            // The flush that follows an epoch's last signal then costs no packet of its own.
            requestVerdict();
        } finally {
            engine.unlock();
        }
    }

    int id() {
        return sender.id();
    }

    Outcomes outcomes() {
        return replies.outcomes();
    }

    boolean carriesBulk() {
        return sender.channel().carriesBulk();
    }

    void bulkGetSent() {
        lastBulkReply = replies.expected();
    }

    void bulkPutQueued() {
        bulkPutsQueued++;
    }

    void bulkPutLeft() {
        bulkPutsLeft++;
    }

    private Frame addWord(Opcode opcode, int bytes, @Nullable Block pinned) {
        try {
            return sender.addWord(opcode, bytes);
        } catch (RuntimeException unsent) {
            if (pinned != null) {
                pinned.unpin();
            }
            throw unsent;
        }
    }

    private void expectWord(
            int bytes, @Nullable Object result, @Nullable Block pinned, @Nullable Completion completion) {
        Replies.Expected reply = sender.expectReply(Long.BYTES);
        reply.pinned = pinned;
        reply.width = bytes;
        reply.result = result;
        reply.completion = completion;
        if (completion != null) {
            completion.begin(replies);
        }
        replies.outcomes().tidy();
    }

    /** Sends what waits, and returns the number of the reply after which no failure can come home. */
    private long requestVerdict() {
        // A payload fails at the target if its memory here is closed on the way.
        if (targetMayRefuse || bulkPutsVouched != bulkPutsQueued) {
            bulkPutsVouched = bulkPutsQueued;
            return sender.requestAcknowledgement();
        }
        sender.channel().flush();
        return replies.expected();
    }

    private void requestUnlock() {
        if (locked) {
            locked = false;
            replies.await(lastBulkReply);
            sender.requestUnlock();
        }
    }

    private @Nullable MpiError settleAfter(long reply) {
        long bulkPuts = bulkPutsQueued;
        replies.await(reply);
        if (bulkPutsLeft < bulkPuts) {
            engine.await(new BulkPutsLeft(bulkPuts));
        }
        return replies.outcomes().settle();
    }

    private final class BulkPutsLeft implements Wait {
        private final long count;

        BulkPutsLeft(long count) {
            this.count = count;
        }

        @Override
        public boolean isOver() {
            return bulkPutsLeft >= count;
        }

        @Override
        public Waiting describe() {
            return replies.describe();
        }
    }
}
