package mpi;

import static java.util.Objects.requireNonNull;

import casement.comm.Communicator;
import casement.message.Context;
import casement.message.SendMode;
import casement.type.Layout;
import casement.type.TypedBuffer;
import org.jspecify.annotations.Nullable;

/** The point-to-point calls of {@link Comm}. */
abstract class CommMessages extends CommBase {
    CommMessages(@Nullable Communicator communicator, ErrorScope errors) {
        super(communicator, errors);
    }

    /**
     * Sends {@code count} items, and returns once the buffer may be reused. A short message leaves at once; a long one
     * waits for its receive. Not collective. Messages from one rank to another on one communicator are matched in the
     * order in which they were sent.
     *
     * @param buf a primitive array, a {@link java.nio.Buffer} or a {@link java.lang.foreign.MemorySegment}, read from
     *     its index 0
     * @param dest a rank of this communicator, or {@code PROC_NULL} to send nothing
     * @param tag any number from 0 up
     * @throws MPIException {@code ERR_RANK}, {@code ERR_TAG}, {@code ERR_COUNT}, {@code ERR_TYPE} or {@code ERR_BUFFER}
     *     for a bad argument; {@code ERR_OTHER} if it has to wait for a rank that has called {@code Finalize}
     */
    public final void send(@Nullable Object buf, long count, Datatype type, int dest, int tag) {
        blockingSend("Comm.send", SendMode.STANDARD, buf, count, type, dest, tag);
    }

    /** Sends as {@link #send} does, but returns only after the matching receive has started. */
    public final void sSend(@Nullable Object buf, long count, Datatype type, int dest, int tag) {
        blockingSend("Comm.sSend", SendMode.SYNCHRONOUS, buf, count, type, dest, tag);
    }

    /**
     * Sends as {@link #send} does, but never waits for the receiver: the data is copied.
     *
     * @throws MPIException {@code ERR_BUFFER} too, if it does not fit in what {@link MPI#attachBuffer} allows
     */
    public final void bSend(@Nullable Object buf, long count, Datatype type, int dest, int tag) {
        blockingSend("Comm.bSend", SendMode.BUFFERED, buf, count, type, dest, tag);
    }

    /** Sends as {@link #send} does. MPI asks that the receive be posted already; here that makes no difference. */
    public final void rSend(@Nullable Object buf, long count, Datatype type, int dest, int tag) {
        blockingSend("Comm.rSend", SendMode.STANDARD, buf, count, type, dest, tag);
    }

    /**
     * Waits for the oldest matching message and stores it. Not collective. A shorter message leaves the rest of the
     * buffer as it was.
     *
     * @param buf a primitive array, a {@link java.nio.Buffer} or a {@link java.lang.foreign.MemorySegment}, written
     *     from its index 0
     * @param source a rank of this communicator, {@code ANY_SOURCE}, or {@code PROC_NULL} to receive nothing
     * @param tag a number from 0 up, or {@code ANY_TAG}
     * @throws MPIException {@code ERR_RANK}, {@code ERR_TAG}, {@code ERR_COUNT}, {@code ERR_TYPE} or {@code ERR_BUFFER}
     *     for a bad argument, and then no message is consumed; {@code ERR_TRUNCATE} if the message is longer than
     *     {@code count} items, after those are stored; {@code ERR_OTHER} if every rank that could send it has called
     *     {@code Finalize}
     */
    public final Status recv(@Nullable Object buf, long count, Datatype type, int source, int tag) {
        try {
            return MessageCalls.receive(context(), buf, count, type, source, tag);
        } catch (RuntimeException e) {
            throw errors.raise("Comm.recv", e);
        }
    }

    /**
     * Does a {@link #send} and a {@link #recv} at the same time, so that ranks that exchange data cannot deadlock. The
     * buffers must not overlap. It raises the errors of both.
     */
    public final Status sendRecv(
            @Nullable Object sendbuf,
            long sendcount,
            Datatype sendtype,
            int dest,
            int sendtag,
            @Nullable Object recvbuf,
            long recvcount,
            Datatype recvtype,
            int source,
            int recvtag) {
        try {
            Context context = context();
            TypedBuffer data = MessageCalls.readable(sendbuf, sendcount, sendtype);
            TypedBuffer into = MessageCalls.writable(recvbuf, recvcount, recvtype);
            return MessageCalls.sendReceive(context, data, dest, sendtag, into, source, recvtag);
        } catch (RuntimeException e) {
            throw errors.raise("Comm.sendRecv", e);
        }
    }

    /** Does what {@link #sendRecv} does with one buffer, whose contents the received message replaces. */
    public final Status sendRecvReplace(
            @Nullable Object buf, long count, Datatype type, int dest, int sendtag, int source, int recvtag) {
        try {
            return MessageCalls.sendReceiveReplace(context(), buf, count, type, dest, sendtag, source, recvtag);
        } catch (RuntimeException e) {
            throw errors.raise("Comm.sendRecvReplace", e);
        }
    }

    /** Starts a {@link #send}. The buffer may be reused once the request is complete. */
    public final Request iSend(@Nullable Object buf, long count, Datatype type, int dest, int tag) {
        return startSend("Comm.iSend", SendMode.STANDARD, buf, count, type, dest, tag);
    }

    /** Starts a {@link #sSend}. The buffer may be reused once the request is complete. */
    public final Request isSend(@Nullable Object buf, long count, Datatype type, int dest, int tag) {
        return startSend("Comm.isSend", SendMode.SYNCHRONOUS, buf, count, type, dest, tag);
    }

    /** Starts a {@link #bSend}. The buffer may be reused at once. */
    public final Request ibSend(@Nullable Object buf, long count, Datatype type, int dest, int tag) {
        return startSend("Comm.ibSend", SendMode.BUFFERED, buf, count, type, dest, tag);
    }

    /** Starts a {@link #rSend}. The buffer may be reused once the request is complete. */
    public final Request irSend(@Nullable Object buf, long count, Datatype type, int dest, int tag) {
        return startSend("Comm.irSend", SendMode.STANDARD, buf, count, type, dest, tag);
    }

    /** Starts a {@link #recv}. The buffer holds the message, and may be used, once the request is complete. */
    public final Request iRecv(@Nullable Object buf, long count, Datatype type, int source, int tag) {
        try {
            Context context = context();
            return new Request(
                    MessageCalls.startReceive(context, MessageCalls.writable(buf, count, type), source, tag), errors);
        } catch (RuntimeException e) {
            throw errors.raise("Comm.iRecv", e);
        }
    }

    /** Checks the arguments, and returns an inactive request of which each start is an {@link #iSend}. */
    public final Prequest sendInit(@Nullable Object buf, long count, Datatype type, int dest, int tag) {
        return persistentSend("Comm.sendInit", SendMode.STANDARD, buf, count, type, dest, tag);
    }

    /** Checks the arguments, and returns an inactive request of which each start is an {@link #isSend}. */
    public final Prequest sSendInit(@Nullable Object buf, long count, Datatype type, int dest, int tag) {
        return persistentSend("Comm.sSendInit", SendMode.SYNCHRONOUS, buf, count, type, dest, tag);
    }

    /** Checks the arguments, and returns an inactive request of which each start is an {@link #ibSend}. */
    public final Prequest bSendInit(@Nullable Object buf, long count, Datatype type, int dest, int tag) {
        return persistentSend("Comm.bSendInit", SendMode.BUFFERED, buf, count, type, dest, tag);
    }

    /** Checks the arguments, and returns an inactive request of which each start is an {@link #irSend}. */
    public final Prequest rSendInit(@Nullable Object buf, long count, Datatype type, int dest, int tag) {
        return persistentSend("Comm.rSendInit", SendMode.STANDARD, buf, count, type, dest, tag);
    }

    /** Checks the arguments, and returns an inactive request of which each start is an {@link #iRecv}. */
    public final Prequest recvInit(@Nullable Object buf, long count, Datatype type, int source, int tag) {
        try {
            Context context = context();
            MessageCalls.checkSource(context, source, tag);
            Layout layout = MessageCalls.writable(buf, count, type).layout();
            return MessageCalls.persistent(
                    context,
                    errors,
                    () -> MessageCalls.startReceive(context, MessageCalls.writable(buf, count, layout), source, tag));
        } catch (RuntimeException e) {
            throw errors.raise("Comm.recvInit", e);
        }
    }

    /**
     * Waits for the message that {@link #recv} would take, and describes it without receiving it. Not collective. If
     * several threads receive, use {@link Message#mProbe}.
     *
     * @throws MPIException {@code ERR_RANK} or {@code ERR_TAG} for a bad argument; {@code ERR_OTHER} if every rank that
     *     could send it has called {@code Finalize}
     */
    public final Status probe(int source, int tag) {
        try {
            return requireNonNull(MessageCalls.probe(context(), source, tag, true, null));
        } catch (RuntimeException e) {
            throw errors.raise("Comm.probe", e);
        }
    }

    /** Does what {@link #probe} does if a matching message is there, and otherwise returns null. */
    public final @Nullable Status iProbe(int source, int tag) {
        try {
            return MessageCalls.probe(context(), source, tag, false, null);
        } catch (RuntimeException e) {
            throw errors.raise("Comm.iProbe", e);
        }
    }

    private void blockingSend(
            String call, SendMode mode, @Nullable Object buf, long count, Datatype type, int dest, int tag) {
        try {
            MessageCalls.send(mode, context(), buf, count, type, dest, tag);
        } catch (RuntimeException e) {
            throw errors.raise(call, e);
        }
    }

    private Request startSend(
            String call, SendMode mode, @Nullable Object buf, long count, Datatype type, int dest, int tag) {
        try {
            return new Request(
                    MessageCalls.startSend(mode, context(), buf, count, Datatype.layoutOf(type), dest, tag), errors);
        } catch (RuntimeException e) {
            throw errors.raise(call, e);
        }
    }

    private Prequest persistentSend(
            String call, SendMode mode, @Nullable Object buf, long count, Datatype type, int dest, int tag) {
        try {
            Context context = context();
            MessageCalls.checkDestination(context, dest, tag);
            Layout layout = MessageCalls.readable(buf, count, type).layout();
            return MessageCalls.persistent(
                    context, errors, () -> MessageCalls.startSend(mode, context, buf, count, layout, dest, tag));
        } catch (RuntimeException e) {
            throw errors.raise(call, e);
        }
    }

    private Context context() {
        return communicator().messageContext();
    }
}
