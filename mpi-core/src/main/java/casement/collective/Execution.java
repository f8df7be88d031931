package casement.collective;

import casement.collective.Mailboxes.Peer;
import casement.collective.Plans.Plan;
import casement.collective.schedule.Address;
import casement.collective.schedule.Step;
import casement.collective.schedule.Step.Action;
import casement.error.ErrorClass;
import casement.error.MpiError;
import casement.link.Operation;
import casement.memory.Bytes;
import casement.message.Messenger;
import casement.message.Receive;
import casement.message.Send;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Carries out a schedule, round by round, without ever blocking. {@link #post} and {@link #collect} deal with messages
 * and need the engine's lock. {@link #work} does everything else and needs none. One thread at a time drives it.
 *
 * <p>A fault that concerns only the data (a wrong size, a user function that threw) does not stop it, so that no rank
 * is left waiting and the communicator stays usable. Any other fault is thrown.
 */
final class Execution {
    // The states of a step.
    private static final byte DONE = 0;
    private static final byte LOCAL = 1;
    private static final byte BY_LETTER = 2;
    private static final byte UNPOSTED = 3;
    private static final byte BY_MESSAGE = 4;
    private static final byte MET_FOREIGN_STAMP = 5;

    /** The bit of a stamp which says that a reduction has failed on the way here. */
    private static final int SPOILED = 1;

    private static final Step[] NO_STEPS = {};

    private final Circle circle;
    private final Area input;
    private final Area output;
    private final Area scratch;
    private byte[] states = {};
    private @Nullable Operation[] messages = {};

    private @Nullable Plan plan;
    private @Nullable Mailboxes mailboxes;
    private int tag;
    private int stamp;
    private boolean spoiled;
    private @Nullable MpiError flaw;

    // The current round.
    private int round;
    private Step[] steps = NO_STEPS;
    private int outgoingStamp;
    private int firstUnfinished;
    private int messagesUnfinished;

    Execution(Circle circle, Area input, Area output, Area scratch) {
        this.circle = circle;
        this.input = input;
        this.output = output;
        this.scratch = scratch;
    }

    /**
     * Readies this for a call.
     *
     * @param lanes what to use in place of messages where possible
     */
    @SuppressWarnings("ReferenceEquality") // Spares the collector's write barrier.
    void start(Plan newPlan, int newTag, int newStamp, @Nullable Mailboxes lanes) {
        if (plan != newPlan || mailboxes != lanes) {
            plan = newPlan;
            mailboxes = lanes;
            int width = newPlan.schedule().widestRound();
            if (states.length < width) {
                states = new byte[width];
                messages = new Operation[width];
            }
        }
        tag = newTag;
        stamp = newStamp & ~SPOILED;
        spoiled = false;
        flaw = null;
        round = -1;
    }

    Plan plan() {
        return Objects.requireNonNull(plan);
    }

    /** What was wrong with the data of the finished call, or null. */
    @Nullable MpiError flaw() {
        return flaw;
    }

    /** Begins the first or the next round, or returns false if there is none. */
    @SuppressWarnings("ReferenceEquality")
    boolean nextRound() {
        if (++round == plan().schedule().length()) {
            return false;
        }
        Step[] next = plan().schedule().round(round);
        if (steps != next) {
            steps = next;
        }
        outgoingStamp = spoiled ? stamp | SPOILED : stamp;
        firstUnfinished = 0;
        messagesUnfinished = 0;
        for (int i = 0; i < next.length; i++) {
            int peer = next[i].peer();
            if (peer == Step.NONE) {
                states[i] = LOCAL;
            } else if (mailboxes != null && mailboxes.peer(peer) != null) {
                states[i] = BY_LETTER;
            } else {
                states[i] = UNPOSTED;
                messagesUnfinished++;
            }
        }
        return true;
    }

    boolean isRoundOver() {
        while (firstUnfinished < steps.length && states[firstUnfinished] == DONE) {
            firstUnfinished++;
        }
        return firstUnfinished == steps.length;
    }

    boolean hasMessages() {
        return messagesUnfinished > 0;
    }

    /** Starts the round's messages. {@code listener} runs whenever one of them ends later. */
    void post(@Nullable Runnable listener) {
        Messenger messenger = circle.services.messenger;
        for (int i = 0; i < steps.length; i++) {
            if (states[i] != UNPOSTED) {
                continue;
            }
            Step step = steps[i];
            MemorySegment memory = memory(step.from(), step.bytes());
            long at = offset(step.from(), step.bytes());
            Operation message;
            if (step.action() != Action.SEND) {
                message = messenger.receive(circle.context, step.peer(), tag, memory, at, step.bytes());
            } else if (messenger.trySend(circle.context, step.peer(), tag, outgoingStamp, memory, at, step.bytes())) {
                states[i] = DONE;
                messagesUnfinished--;
                continue;
            } else {
                message = messenger.send(circle.context, step.peer(), tag, outgoingStamp, memory, at, step.bytes());
            }
            messages[i] = message;
            states[i] = BY_MESSAGE;
            if (listener != null && !message.isOver()) {
                message.whenDone(listener);
            }
        }
    }

    /** Takes note of the messages that have ended. */
    void collect() {
        for (int i = firstUnfinished; i < steps.length && messagesUnfinished > 0; i++) {
            Operation message = messages[i];
            if (message != null && message.isOver()) {
                messages[i] = null;
                messagesUnfinished--;
                states[i] = outcome(steps[i], message);
            }
        }
    }

    private byte outcome(Step step, Operation message) {
        MpiError failure = message.failure();
        if (message instanceof Receive receive) {
            int theirStamp = receive.stamp();
            long bytes = receive.bytes();
            circle.services.messenger.recycle(receive);
            if (failure == null || failure.errorClass() == ErrorClass.TRUNCATE) {
                if (isForeign(theirStamp)) {
                    return MET_FOREIGN_STAMP;
                }
                return accept(step, theirStamp, bytes) && step.action() == Action.RECEIVE_AND_REDUCE ? LOCAL : DONE;
            }
        }
        MpiError.throwIfAny(failure);
        if (message instanceof Send send) {
            circle.services.messenger.recycle(send);
        }
        return DONE;
    }

    /** Gives up what is under way, and returns whether nothing still uses memory. Needs the engine's lock. */
    boolean cancel() {
        if (mailboxes != null) {
            mailboxes.abandonLoans();
        }
        boolean clean = !hasLetterToSend();
        for (int i = 0; i < messages.length; i++) {
            Operation message = messages[i];
            if (message != null) {
                message.whenDone(null);
                message.cancel();
                clean &= message.isOver();
                messages[i] = null;
            }
        }
        return clean;
    }

    /** Takes every step as far as it goes, except for user functions unless {@code mayRunUserCode}. */
    void work(boolean mayRunUserCode) {
        for (int i = firstUnfinished; i < steps.length; i++) {
            Step step = steps[i];
            if (states[i] == BY_LETTER && isUnblocked(step)) {
                states[i] = step.action() == Action.SEND ? sendLetters(step) : receiveLetters(step);
            }
            if (states[i] == LOCAL && isUnblocked(step) && (mayRunUserCode || !isUserCode(step))) {
                runLocally(step);
                states[i] = DONE;
            }
        }
    }

    /** Whether {@link #work} has something to do, or {@link #collect}, which is asked only with the engine's lock. */
    boolean canGoOn(boolean locked) {
        for (int i = firstUnfinished; i < steps.length; i++) {
            byte state = states[i];
            if (state == BY_MESSAGE
                    ? locked && !awaitsPeer(i)
                    : (state == LOCAL || (state == BY_LETTER && !awaitsPeer(i))) && isUnblocked(steps[i])) {
                return true;
            }
        }
        return false;
    }

    /** The ranks for which the round waits. Needs the engine's lock. */
    int[] awaitedRanks() {
        return IntStream.range(0, steps.length).filter(this::awaitsPeer).map(i -> steps[i].peer()).distinct().toArray();
    }

    /** Watches one lane for a few microseconds, and returns whether it has moved. A receive's is the likelier to. */
    boolean spinForLetter() {
        Step sending = null;
        for (int i = firstUnfinished; i < steps.length; i++) {
            Step step = steps[i];
            if (states[i] == BY_LETTER && step.action() != Action.SEND) {
                return isUnblocked(step) && lanes().lanesTo(step.peer()).in.spinForLetter();
            }
            if (states[i] == BY_LETTER && sending == null) {
                sending = step;
            }
        }
        return sending != null && lanes().lanesTo(sending.peer()).out.spinForReader();
    }

    /** Whether a letter waits for room in its lane, or for its reader. */
    boolean hasLetterToSend() {
        for (int i = firstUnfinished; i < steps.length; i++) {
            if (states[i] == BY_LETTER && steps[i].action() == Action.SEND) {
                return true;
            }
        }
        return false;
    }

    /** A rank that has sent something with another history's stamp, or {@link Step#NONE}. */
    int rankWithForeignStamp() {
        for (int i = firstUnfinished; i < steps.length; i++) {
            if (states[i] == MET_FOREIGN_STAMP) {
                return steps[i].peer();
            }
        }
        return Step.NONE;
    }

    private boolean awaitsPeer(int index) {
        Step step = steps[index];
        if (states[index] == BY_LETTER) {
            Peer peer = lanes().lanesTo(step.peer());
            return !(step.action() == Action.SEND ? peer.out.isReady() : peer.in.hasLetter());
        }
        Operation message = messages[index];
        return states[index] == MET_FOREIGN_STAMP || (message != null && !message.isOver());
    }

    private boolean isUnblocked(Step step) {
        return step.after() == Step.NONE || states[step.after()] == DONE;
    }

    private boolean isUserCode(Step step) {
        return step.action() != Action.COPY && reducer().runsUserCode();
    }

    private byte sendLetters(Step step) {
        Peer peer = lanes().lanesTo(step.peer());
        long before = peer.out.posted();
        long bytes = step.bytes();
        boolean sent = peer.out.send(outgoingStamp, memory(step.from(), bytes), offset(step.from(), bytes), bytes);
        if (peer.out.posted() != before) {
            lanes().touch(step.peer(), peer);
        }
        return sent ? DONE : BY_LETTER;
    }

    private byte receiveLetters(Step step) {
        Peer peer = lanes().lanesTo(step.peer());
        Incoming in = peer.in;
        while (in.open()) {
            if (isForeign(in.stamp())) {
                return MET_FOREIGN_STAMP;
            }
            boolean reduces = step.action() == Action.RECEIVE_AND_REDUCE;
            boolean atOnce = reduces && reducer().worksOnPieces();
            boolean wanted = accept(step, in.stamp(), in.messageBytes()) && step.bytes() > 0;
            if (wanted && atOnce) {
                reduce(step, in.heap, in.pieceStart(), in.position(), in.pieceBytes());
            } else if (wanted) {
                long at = Address.offset(step.from()) + in.position();
                Bytes.copy(in.heap, in.pieceStart(), memory(step.from()), at, in.pieceBytes());
            }
            if (in.messageBytes() > Letters.INLINE_BYTES) {
                lanes().touch(step.peer(), peer);
            }
            if (in.close()) {
                return wanted && reduces && !atOnce ? LOCAL : DONE;
            }
        }
        return BY_LETTER;
    }

    private boolean isForeign(int theirStamp) {
        return (theirStamp & ~SPOILED) != stamp;
    }

    /** Whether a message of this call holds what the step expects. */
    private boolean accept(Step step, int theirStamp, long bytes) {
        if (theirStamp == stamp && bytes == step.bytes()) {
            return true;
        }
        spoiled |= theirStamp != stamp;
        if (flaw == null) {
            flaw =
                    theirStamp != stamp
                            ? ErrorClass.OP.error("the user's operator failed on another rank")
                            : ErrorClass.TRUNCATE.error(
                                    "rank %d of %s sent %d bytes, but this rank expects %d",
                                    step.peer(), circle.name(), bytes, step.bytes());
        }
        return false;
    }

    private void runLocally(Step step) {
        if (step.bytes() == 0) {
            return;
        }
        MemorySegment from = memory(step.from());
        long at = Address.offset(step.from());
        if (step.action() == Action.COPY) {
            Bytes.copy(from, at, memory(step.to()), Address.offset(step.to()), step.bytes());
        } else if (!spoiled) {
            reduce(step, from, at, 0, step.bytes());
        }
    }

    /** Reduces {@code bytes} of the other operand with those at {@code position} in the step's own. */
    private void reduce(Step step, MemorySegment other, long otherAt, long position, long bytes) {
        MemorySegment own = memory(step.own());
        long ownAt = Address.offset(step.own()) + position;
        MemorySegment to = memory(step.to());
        long toAt = Address.offset(step.to()) + position;
        boolean left = step.ownIsLeft();
        try {
            reducer()
                    .combine(
                            left ? own : other,
                            left ? ownAt : otherAt,
                            left ? other : own,
                            left ? otherAt : ownAt,
                            to,
                            toAt,
                            bytes);
        } catch (MpiError failure) {
            if (failure.errorClass() != ErrorClass.OP) {
                throw failure;
            }
            spoiled = true;
            flaw = failure;
        }
    }

    private MemorySegment memory(long address) {
        long area = Address.area(address);
        if (area == Address.SCRATCH) {
            // Borrowed on first use: with letters, large reductions never touch theirs.
            return scratch.borrow(plan().schedule().scratchBytes());
        }
        return area == Address.INPUT ? input.memory() : output.memory();
    }

    // An empty block has an address, but there may be no memory behind it.

    private MemorySegment memory(long address, long bytes) {
        return bytes == 0 ? MemorySegment.NULL : memory(address);
    }

    private static long offset(long address, long bytes) {
        return bytes == 0 ? 0 : Address.offset(address);
    }

    private Reducer reducer() {
        return Objects.requireNonNull(plan().reducer());
    }

    private Mailboxes lanes() {
        return Objects.requireNonNull(mailboxes);
    }
}
