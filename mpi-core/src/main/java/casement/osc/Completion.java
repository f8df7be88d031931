package casement.osc;

import casement.error.ErrorClass;
import casement.error.MpiError;
import casement.link.Operation;
import casement.link.Wait;
import casement.link.Waiting;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * The local completion of one RMA operation, for a request or for a call that returns a value. It counts as complete
 * unless an endpoint calls {@link #begin}. Endpoints change it under the engine's lock.
 */
public final class Completion extends Operation {
    /** Serves every request whose operation is over when its call returns. It is never begun, so it never changes. */
    public static final Completion IMMEDIATE = new Completion(true);

    private final boolean request;
    private final AtomicReference<@Nullable MpiError> unreported = new AtomicReference<>();
    private @Nullable Wait pending;
    private @Nullable Delivery delivery;
    private @Nullable MpiError taken;
    private long value;

    /** The user holds a {@code request}, so a flush may be what completes it and reports its failure. */
    public Completion(boolean request) {
        this.request = request;
    }

    /**
     * The operation goes on after its submit has returned.
     *
     * @param endpoint describes a wait for the operation, and hears when one stalls
     */
    public void begin(Wait endpoint) {
        pending = endpoint;
    }

    /**
     * The operation is locally complete.
     *
     * @param delivery what the caller's thread still has to do
     */
    public void end(@Nullable MpiError failure, @Nullable Delivery delivery) {
        this.delivery = delivery;
        unreported.set(failure);
        pending = null;
        complete(null);
    }

    /** Whether the user holds a request for the operation. */
    public boolean isRequest() {
        return request;
    }

    /** The old value, for an operation that was submitted without a result buffer. */
    public long value() {
        return value;
    }

    /** Stores the {@link #value}, before {@link #end}. */
    public void setValue(long value) {
        this.value = value;
    }

    /** Whether {@link #takeFailure} has one to give. Any thread. */
    public boolean hasUnreportedFailure() {
        return unreported.get() != null;
    }

    /** The failure, unless it has been taken before. Any thread. */
    public @Nullable MpiError takeFailure() {
        return hasUnreportedFailure() ? unreported.getAndSet(null) : null;
    }

    @Override
    public boolean isOver() {
        return pending == null;
    }

    /** The failure, unless a flush has reported it. No flush reports it afterwards. */
    @Override
    public @Nullable MpiError failure() {
        if (taken == null && hasUnreportedFailure()) {
            taken = takeFailure();
        }
        return taken;
    }

    @Override
    public void finishInCaller() {
        if (delivery != null && !delivery.deliver()) {
            throw ErrorClass.BUFFER.error("the result buffer is confined to another thread");
        }
    }

    @Override
    public void cancel() {
        throw ErrorClass.REQUEST.error("a one-sided operation cannot be cancelled");
    }

    @Override
    public Waiting describe() {
        return pending == null ? Waiting.on("a finished one-sided operation") : pending.describe();
    }

    @Override
    public void stalled() {
        if (pending != null) {
            pending.stalled();
        }
    }
}
