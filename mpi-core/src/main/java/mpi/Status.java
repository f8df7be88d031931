package mpi;

import casement.error.ErrorClass;
import casement.link.Operation;
import casement.message.Envelope;
import casement.message.Receive;
import casement.type.Layout;
import org.jspecify.annotations.Nullable;

/**
 * What a receive or a probe found. Other operations, and null or inactive requests, give an empty status: source {@code
 * ANY_SOURCE}, tag {@code ANY_TAG} and count 0. Errors go to the handler of {@code COMM_WORLD}.
 */
public final class Status {
    private final int source;
    private final int tag;
    private long bytes;
    private int index = MPI.UNDEFINED;
    private boolean cancelled;

    private Status(int source, int tag, long bytes) {
        this.source = source;
        this.tag = tag;
        this.bytes = bytes;
    }

    static Status empty() {
        return new Status(MPI.ANY_SOURCE, MPI.ANY_TAG, 0);
    }

    static Status ofProcNull() {
        return new Status(MPI.PROC_NULL, MPI.ANY_TAG, 0);
    }

    static Status of(Envelope message) {
        return new Status(message.source(), message.tag(), message.bytes());
    }

    /** The status of an operation that is over, or of none. */
    static Status of(@Nullable Operation operation) {
        if (operation instanceof Receive receive && !receive.isCancelled()) {
            return new Status(receive.source(), receive.tag(), receive.bytes());
        }
        Status status = empty();
        status.cancelled = operation instanceof Receive;
        return status;
    }

    Status withIndex(int position) {
        index = position;
        return this;
    }

    /** Returns the sender's rank in the communicator, or {@code PROC_NULL}. */
    public int getSource() {
        return source;
    }

    /** Returns the message's tag. */
    public int getTag() {
        return tag;
    }

    /** Returns {@code SUCCESS}: an operation that fails throws instead of giving a status. */
    public int getError() {
        return MPI.SUCCESS;
    }

    /** Returns the request's position in the array of an {@code Any} or {@code Some} call, else {@code UNDEFINED}. */
    public int getIndex() {
        return index;
    }

    /** Tells whether the operation was cancelled instead of matched. */
    public boolean isCancelled() {
        return cancelled;
    }

    /** Sets what {@link #isCancelled} returns. */
    public void setCancelled(boolean flag) {
        cancelled = flag;
    }

    /**
     * Returns the message's length in items of any datatype, or {@code UNDEFINED} if that is not a whole number or does
     * not fit an {@code int}.
     *
     * @throws MPIException {@code ERR_TYPE} if the datatype is null or freed
     */
    public int getCount(Datatype datatype) {
        long size = layoutFor("Status.getCount", datatype).size();
        if (size == 0) {
            return 0;
        }
        return bytes % size == 0 ? narrow(bytes / size) : MPI.UNDEFINED;
    }

    /**
     * Returns the message's length in the predefined elements that the datatype is made of, or {@code UNDEFINED} if the
     * message ends inside one or the number does not fit an {@code int}.
     *
     * @throws MPIException {@code ERR_TYPE} if the datatype is null or freed
     */
    public int getElements(Datatype datatype) {
        return narrow(elements(layoutFor("Status.getElements", datatype)));
    }

    /** Returns what {@link #getElements} does, without the limit of an {@code int}. */
    public Count getElementsX(Datatype datatype) {
        return new Count(elements(layoutFor("Status.getElementsX", datatype)));
    }

    /**
     * Sets the length, so that {@link #getElements} returns {@code count}.
     *
     * @throws MPIException {@code ERR_TYPE} if the datatype is null or freed, {@code ERR_COUNT} for a negative count
     */
    public void setElements(Datatype datatype, int count) {
        setLength("Status.setElements", datatype, new Count(count));
    }

    /** Does what {@link #setElements} does, without the limit of an {@code int}. */
    public void setElementsX(Datatype datatype, Count count) {
        setLength("Status.setElementsX", datatype, count);
    }

    @Override
    public String toString() {
        return cancelled ? "Status[cancelled]" : "Status[source=" + source + ", tag=" + tag + ", bytes=" + bytes + "]";
    }

    private void setLength(String call, Datatype datatype, Count count) {
        Layout layout = layoutFor(call, datatype);
        try {
            long elements = Arguments.present(count, "the count").getCount();
            if (elements < 0) {
                throw ErrorClass.COUNT.error("the count %d is negative", elements);
            }
            bytes = layout.bytesOfElements(elements);
        } catch (RuntimeException e) {
            throw ErrorScope.WORLD.raise(call, e);
        }
    }

    private long elements(Layout layout) {
        long elements = layout.elementsIn(bytes);
        return elements < 0 ? MPI.UNDEFINED : elements;
    }

    private static int narrow(long count) {
        return count > Integer.MAX_VALUE ? MPI.UNDEFINED : (int) count;
    }

    private static Layout layoutFor(String call, Datatype datatype) {
        try {
            return Datatype.definitionOf(datatype);
        } catch (RuntimeException e) {
            throw ErrorScope.WORLD.raise(call, e);
        }
    }
}
