package mpi;

import casement.error.ErrorClass;
import casement.error.MpiError;
import casement.job.Job;
import casement.link.Engine;
import casement.link.Operation;
import casement.message.Context;
import casement.message.Envelope;
import casement.message.Messenger;
import casement.message.Receive;
import casement.message.SendMode;
import casement.type.Layout;
import casement.type.TypedBuffer;
import java.lang.foreign.MemorySegment;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The argument checks and the locking behind the point-to-point calls. Ranks and tags are checked whatever {@code
 * mpi_param_check} says, since a bad one would reach the peer as an illegal frame.
 */
final class MessageCalls {
    private static final String SEND = "send";
    private static final String RECEIVE = "receive";

    private MessageCalls() {}

    static void send(
            SendMode mode, Context context, @Nullable Object buf, long count, Datatype type, int dest, int tag) {
        checkDestination(context, dest, tag);
        Layout layout = Datatype.layoutOf(type);
        MemorySegment memory = TypedBuffer.checkedMemory(buf, count, layout, SEND, false);
        Messenger messenger = lock();
        try {
            messenger.sendAndWait(mode, context, dest, tag, memory, count, layout);
        } finally {
            messenger.engine().unlock();
        }
    }

    static Status receive(Context context, @Nullable Object buf, long count, Datatype type, int source, int tag) {
        checkSource(context, source, tag);
        if (buf instanceof boolean[]) {
            return await(startReceive(context, writable(buf, count, type), source, tag));
        }
        Layout layout = Datatype.layoutOf(type);
        MemorySegment memory = TypedBuffer.checkedMemory(buf, count, layout, RECEIVE, true);
        Messenger messenger = lock();
        try {
            return conclude(messenger, messenger.receive(context, source, tag, memory, 0, count, layout));
        } finally {
            messenger.engine().unlock();
        }
    }

    /** The caller has checked both buffers, and they do not overlap. */
    static Status sendReceive(
            Context context, TypedBuffer data, int dest, int sendTag, TypedBuffer into, int source, int receiveTag) {
        checkDestination(context, dest, sendTag);
        checkSource(context, source, receiveTag);
        Messenger messenger = lock();
        try {
            Receive receive = messenger.receive(context, source, receiveTag, into);
            try {
                messenger.sendAndWait(
                        SendMode.STANDARD, context, dest, sendTag, data.memory(), data.count(), data.layout());
            } catch (RuntimeException failure) {
                // The buffer is the caller's again when the call throws.
                receive.cancel();
                messenger.engine().await(receive);
                receive.finishInCaller();
                throw failure;
            }
            return conclude(messenger, receive);
        } finally {
            messenger.engine().unlock();
        }
    }

    static Status sendReceiveReplace(
            Context context,
            @Nullable Object buf,
            long count,
            Datatype type,
            int dest,
            int sendTag,
            int source,
            int receiveTag) {
        checkDestination(context, dest, sendTag);
        checkSource(context, source, receiveTag);
        TypedBuffer buffer = writable(buf, count, type);
        Messenger messenger = lock();
        try {
            Operation send = messenger.sendCopy(context, dest, sendTag, buffer.memory(), count, buffer.layout());
            Receive receive = messenger.receive(context, source, receiveTag, buffer);
            messenger.engine().await(send);
            Status status = conclude(messenger, receive);
            MpiError.throwIfAny(send.failure());
            return status;
        } finally {
            messenger.engine().unlock();
        }
    }

    static Operation startSend(
            SendMode mode, Context context, @Nullable Object buf, long count, Layout layout, int dest, int tag) {
        checkDestination(context, dest, tag);
        MemorySegment memory = TypedBuffer.checkedMemory(buf, count, layout, SEND, false);
        Messenger messenger = lock();
        try {
            return messenger.startSend(mode, context, dest, tag, memory, count, layout);
        } finally {
            messenger.engine().unlock();
        }
    }

    static Receive startReceive(Context context, TypedBuffer into, int source, int tag) {
        checkSource(context, source, tag);
        Messenger messenger = lock();
        try {
            return messenger.receive(context, source, tag, into);
        } finally {
            messenger.engine().unlock();
        }
    }

    /** Receives a message that a matched probe has set aside. */
    static Receive startReceive(Envelope message, TypedBuffer into) {
        Messenger messenger = lock();
        try {
            return messenger.receive(message, into);
        } finally {
            messenger.engine().unlock();
        }
    }

    static Status await(Receive receive) {
        Messenger messenger = lock();
        try {
            return conclude(messenger, receive);
        } finally {
            messenger.engine().unlock();
        }
    }

    /** The caller has checked the arguments. */
    static Prequest persistent(Context context, ErrorScope errors, Supplier<Operation> starter) {
        Messenger messenger = lock();
        try {
            messenger.retain(context);
        } finally {
            messenger.engine().unlock();
        }
        return new Prequest(context, starter, errors);
    }

    /**
     * Returns null if nothing matches and it must not wait.
     *
     * @param claimant is given the message, which then leaves matching; or null
     */
    static @Nullable Status probe(
            Context context, int source, int tag, boolean wait, @Nullable Consumer<Envelope> claimant) {
        checkSource(context, source, tag);
        if (source == MPI.PROC_NULL) {
            return Status.ofProcNull();
        }
        Messenger messenger = lock();
        Engine engine = messenger.engine();
        try {
            Envelope message = wait ? messenger.probe(context, source, tag) : messenger.poll(context, source, tag);
            if (message != null) {
                if (claimant != null) {
                    messenger.claim(message);
                    claimant.accept(message);
                }
                return Status.of(message);
            }
        } finally {
            engine.unlock();
        }
        engine.giveWay();
        return null;
    }

    static void attachBuffer(byte @Nullable [] buffer) {
        Messenger messenger = lock();
        try {
            if (buffer == null) {
                throw ErrorClass.BUFFER.error("the buffer is null");
            }
            messenger.attachedBuffer().attach(buffer);
        } finally {
            messenger.engine().unlock();
        }
    }

    static byte @Nullable [] detachBuffer() {
        Messenger messenger = lock();
        try {
            return messenger.attachedBuffer().detach();
        } finally {
            messenger.engine().unlock();
        }
    }

    static TypedBuffer readable(@Nullable Object buf, long count, Datatype type) {
        return TypedBuffer.readable(buf, count, Datatype.layoutOf(type), SEND);
    }

    static TypedBuffer writable(@Nullable Object buf, long count, Datatype type) {
        return writable(buf, count, Datatype.layoutOf(type));
    }

    static TypedBuffer writable(@Nullable Object buf, long count, Layout layout) {
        return TypedBuffer.writable(buf, count, layout, RECEIVE);
    }

    static void checkDestination(Context context, int dest, int tag) {
        if (!isMember(context, dest) && dest != MPI.PROC_NULL) {
            throw badRank("destination", dest, context, "or PROC_NULL");
        }
        if (tag < 0) {
            throw ErrorClass.TAG.error("the tag %d is negative", tag);
        }
    }

    static void checkSource(Context context, int source, int tag) {
        if (!isMember(context, source) && source != MPI.ANY_SOURCE && source != MPI.PROC_NULL) {
            throw badRank("source", source, context, "ANY_SOURCE or PROC_NULL");
        }
        if (tag < 0 && tag != MPI.ANY_TAG) {
            throw ErrorClass.TAG.error("the tag %d is negative, and not ANY_TAG", tag);
        }
    }

    private static boolean isMember(Context context, int rank) {
        return rank >= 0 && rank < context.ranks().size();
    }

    private static MpiError badRank(String role, int rank, Context context, String alternatives) {
        return ErrorClass.RANK.error(
                "the %s is %d, but must be a rank from 0 to %d, %s",
                role, rank, context.ranks().size() - 1, alternatives);
    }

    private static Messenger lock() {
        Messenger messenger = Job.current().messenger();
        messenger.engine().lock();
        return messenger;
    }

    /** Waits for a receive that no request refers to. */
    private static Status conclude(Messenger messenger, Receive receive) {
        messenger.engine().await(receive);
        receive.finishInCaller();
        MpiError failure = receive.failure();
        Status status = Status.of(receive);
        messenger.recycle(receive);
        MpiError.throwIfAny(failure);
        return status;
    }
}
