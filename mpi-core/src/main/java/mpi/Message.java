package mpi;

import static java.util.Objects.requireNonNull;

import casement.error.ErrorClass;
import casement.job.Job;
import casement.message.Envelope;
import casement.message.Receive;
import casement.type.TypedBuffer;
import org.jspecify.annotations.Nullable;

/**
 * A message that a matched probe has set aside, so that no other receive or thread can take it. A handle holds one
 * message at a time, and is null again once that is received. All calls are local, and their errors go to the handler
 * of the communicator that was probed.
 */
public final class Message {
    private ErrorScope errors = ErrorScope.WORLD;
    private @Nullable Envelope envelope;
    private boolean noProc;

    /** Makes a null handle. */
    public Message() {}

    /** Tells whether the handle holds no message. */
    public boolean isNull() {
        return envelope == null && !noProc;
    }

    /** Tells whether the handle holds the empty message that a probe of {@code PROC_NULL} finds. */
    public boolean isNoProc() {
        return noProc;
    }

    /**
     * Waits for a matching message, as {@link Comm#probe} does, and takes it into this handle.
     *
     * @throws MPIException {@code ERR_REQUEST} if the handle still holds a message, which would be lost
     */
    public Status mProbe(int source, int tag, Comm comm) {
        return requireNonNull(probe("Message.mProbe", source, tag, comm, true));
    }

    /** Does what {@link #mProbe} does if a matching message is there, and otherwise returns null. */
    public @Nullable Status imProbe(int source, int tag, Comm comm) {
        return probe("Message.imProbe", source, tag, comm, false);
    }

    /**
     * Receives the message, as {@link Comm#recv} does. If an argument is refused, the handle keeps the message.
     *
     * @throws MPIException {@code ERR_REQUEST} if the handle is null
     */
    public Status mRecv(@Nullable Object buf, long count, Datatype type) {
        try {
            return MessageCalls.await(start(buf, count, type));
        } catch (RuntimeException e) {
            throw errors.raise("Message.mRecv", e);
        }
    }

    /** Starts what {@link #mRecv} does. The buffer may be used once the request is complete. */
    public Request imRecv(@Nullable Object buf, long count, Datatype type) {
        try {
            return new Request(start(buf, count, type), errors);
        } catch (RuntimeException e) {
            throw errors.raise("Message.imRecv", e);
        }
    }

    private @Nullable Status probe(String call, int source, int tag, @Nullable CommBase comm, boolean wait) {
        ErrorScope scope = comm == null ? ErrorScope.WORLD : comm.errors;
        try {
            Job.current();
            if (comm == null) {
                throw ErrorClass.COMM.error("the communicator is null");
            }
            if (envelope != null) {
                throw ErrorClass.REQUEST.error("the handle still holds a message: receive it with mRecv first");
            }
            Status status =
                    MessageCalls.probe(
                            comm.communicator().messageContext(), source, tag, wait, message -> envelope = message);
            errors = scope;
            noProc = source == MPI.PROC_NULL;
            return status;
        } catch (RuntimeException e) {
            throw scope.raise(call, e);
        }
    }

    private Receive start(@Nullable Object buf, long count, Datatype type) {
        Job.current();
        if (isNull()) {
            throw ErrorClass.REQUEST.error("the handle holds no message: call mProbe or imProbe first");
        }
        TypedBuffer into = MessageCalls.writable(buf, count, type);
        Receive receive =
                envelope == null
                        ? MessageCalls.startReceive(
                                MPI.COMM_SELF.communicator().messageContext(), into, MPI.PROC_NULL, 0)
                        : MessageCalls.startReceive(envelope, into);
        envelope = null;
        noProc = false;
        return receive;
    }
}
