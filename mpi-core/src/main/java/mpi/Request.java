package mpi;

import static java.util.Objects.requireNonNull;

import casement.error.ErrorClass;
import casement.error.MpiError;
import casement.job.Job;
import casement.link.Engine;
import casement.link.Operation;
import casement.message.Receive;
import casement.osc.Completion;
import org.jspecify.annotations.Nullable;

/**
 * A nonblocking operation: a message, a collective or an RMA call. Its buffers belong to the library until a wait or a
 * test reports it complete. That makes the request null, or inactive if it is a {@link Prequest}; such a request counts
 * as complete, with an empty {@link Status}.
 *
 * <p>All calls are local. One thread at a time may complete a request, and if its buffer is confined it must be the
 * buffer's owner. The operation's error goes to the handler of its communicator or window, once, and the request is
 * complete nonetheless. The {@code All} and {@code Some} calls first complete all that they would have, and then raise
 * {@code ERR_IN_STATUS} with each failure in the message. A null array or array entry is {@code ERR_REQUEST}: use
 * {@link MPI#REQUEST_NULL} for gaps.
 */
public class Request implements Freeable {
    final ErrorScope errors;

    /** Null while the request is null or inactive. */
    @Nullable Operation operation;

    Request(@Nullable Operation operation, ErrorScope errors) {
        this.operation = operation;
        this.errors = errors;
    }

    /** Tells whether the request has been completed or freed. A {@link Prequest} is null only once it is freed. */
    public boolean isNull() {
        return operation == null;
    }

    /** Waits until the operation is complete. */
    public final void waitFor() {
        try {
            await();
        } catch (RuntimeException e) {
            throw errors.raise("Request.waitFor", e);
        }
    }

    /** Waits until the operation is complete, and returns its status. */
    public final Status waitStatus() {
        try {
            return Status.of(await());
        } catch (RuntimeException e) {
            throw errors.raise("Request.waitStatus", e);
        }
    }

    /** Completes the operation if that needs no waiting, and tells whether it is complete. */
    public final boolean test() {
        try {
            if (!poll()) {
                return false;
            }
            complete();
            return true;
        } catch (RuntimeException e) {
            throw errors.raise("Request.test", e);
        }
    }

    /** Does what {@link #test} does, and returns the status, or null if the operation is not complete. */
    public final @Nullable Status testStatus() {
        try {
            return poll() ? Status.of(complete()) : null;
        } catch (RuntimeException e) {
            throw errors.raise("Request.testStatus", e);
        }
    }

    /** Does what {@link #testStatus} does, but leaves the request as it is, unless the operation has failed. */
    public final @Nullable Status getStatus() {
        try {
            Operation active = operation;
            if (!poll()) {
                return null;
            }
            complete();
            if (active != null) {
                operation = active;
            }
            return Status.of(active);
        } catch (RuntimeException e) {
            throw errors.raise("Request.getStatus", e);
        }
    }

    /**
     * Withdraws a receive that no message has matched yet; a send goes on. The request must still be completed or
     * freed, and {@link Status#isCancelled} tells what happened. Another thread may be waiting for it.
     *
     * @throws MPIException {@code ERR_REQUEST} if the request is null, or stands for a collective or an RMA call
     */
    public final void cancel() {
        try {
            Engine engine = Job.current().engine();
            Operation active = operation;
            if (active == null) {
                requireNotNull();
                return;
            }
            engine.lock();
            try {
                active.cancel();
            } finally {
                engine.unlock();
            }
        } catch (RuntimeException e) {
            throw errors.raise("Request.cancel", e);
        }
    }

    /**
     * Makes the request null without waiting. An active operation goes on, and an error in it is not reported. Freeing
     * a null request does nothing.
     *
     * @throws MPIException {@code ERR_REQUEST} for an unfinished receive into confined memory, which only a wait or a
     *     test could fill: cancel it first
     */
    @Override
    public final void free() {
        try {
            release(Job.current());
        } catch (RuntimeException e) {
            throw errors.raise("Request.free", e);
        }
    }

    /** Does what {@link #free} does, and nothing after {@code Finalize}. */
    @Override
    public final void close() {
        try {
            if (Job.isRunning()) {
                release(Job.current());
            }
        } catch (RuntimeException e) {
            throw ErrorScope.describe("Request.close", e);
        }
    }

    /** Waits until all the requests are complete. */
    public static void waitAll(Request[] requests) {
        new RequestArray("Request.waitAll", requests).completeAll(true, false);
    }

    /** Waits until all the requests are complete, and returns their statuses in the same order. */
    public static Status[] waitAllStatus(Request[] requests) {
        return requireNonNull(new RequestArray("Request.waitAllStatus", requests).completeAll(true, true));
    }

    /** Completes all the requests if that needs no waiting, and otherwise none. Tells which. */
    public static boolean testAll(Request[] requests) {
        return new RequestArray("Request.testAll", requests).completeAll(false, false) != null;
    }

    /** Does what {@link #testAll} does, and returns the statuses, or null if it completed none. */
    public static Status @Nullable [] testAllStatus(Request[] requests) {
        return new RequestArray("Request.testAllStatus", requests).completeAll(false, true);
    }

    /** Waits for one active request, and returns its index, or {@code UNDEFINED} if none is active. */
    public static int waitAny(Request[] requests) {
        return indexOf(new RequestArray("Request.waitAny", requests).completeAny(true));
    }

    /** Does what {@link #waitAny} does, and returns the status, which holds the index. */
    public static Status waitAnyStatus(Request[] requests) {
        return requireNonNull(new RequestArray("Request.waitAnyStatus", requests).completeAny(true));
    }

    /** Completes one active request if that needs no waiting, and returns its index, or else {@code UNDEFINED}. */
    public static int testAny(Request[] requests) {
        return indexOf(new RequestArray("Request.testAny", requests).completeAny(false));
    }

    /**
     * Does what {@link #testAny} does, and returns the status. That is null if no active request is complete, and has
     * the index {@code UNDEFINED} if none is active.
     */
    public static @Nullable Status testAnyStatus(Request[] requests) {
        return new RequestArray("Request.testAnyStatus", requests).completeAny(false);
    }

    /**
     * Waits for one active request, completes all that are ready, and returns their indices; null if none is active.
     */
    public static int @Nullable [] waitSome(Request[] requests) {
        return indicesOf(new RequestArray("Request.waitSome", requests).completeSome(true));
    }

    /** Does what {@link #waitSome} does, and returns the statuses, which hold the indices. */
    public static Status @Nullable [] waitSomeStatus(Request[] requests) {
        return new RequestArray("Request.waitSomeStatus", requests).completeSome(true);
    }

    /** Completes the active requests that are ready, if any, and returns their indices; null if none is active. */
    public static int @Nullable [] testSome(Request[] requests) {
        return indicesOf(new RequestArray("Request.testSome", requests).completeSome(false));
    }

    /** Does what {@link #testSome} does, and returns the statuses, which hold the indices. */
    public static Status @Nullable [] testSomeStatus(Request[] requests) {
        return new RequestArray("Request.testSomeStatus", requests).completeSome(false);
    }

    /** Takes the operation, which is over, out of the request, and throws its failure if it has one. */
    final @Nullable Operation complete() {
        Operation finished = operation;
        if (finished != null) {
            finished.requireOwner(); // Before anything changes, so that the owner can still complete the request.
            operation = null;
            finished.finishInCaller();
            MpiError.throwIfAny(finished.failure());
        }
        return finished;
    }

    /** Gives up what the handle holds beside its operation. Runs under the engine's lock. */
    void discard() {}

    /** Raises {@code ERR_REQUEST} if the handle is null. */
    void requireNotNull() {
        if (operation == null) {
            throw ErrorClass.REQUEST.error("the request is null: it has been completed or freed");
        }
    }

    private @Nullable Operation await() {
        Engine engine = Job.current().engine();
        Operation active = operation;
        if (active != null && active != Completion.IMMEDIATE) {
            engine.lock();
            try {
                engine.await(active);
            } finally {
                engine.unlock();
            }
        }
        return complete();
    }

    private boolean poll() {
        Engine engine = Job.current().engine();
        Operation active = operation;
        if (active == null || active == Completion.IMMEDIATE) {
            return true;
        }
        boolean over;
        engine.lock();
        try {
            if (!active.isOver()) {
                engine.progress();
            }
            over = active.isOver();
        } finally {
            engine.unlock();
        }
        if (!over) {
            engine.giveWay();
        }
        return over;
    }

    private void release(Job job) {
        Operation active = operation;
        boolean over;
        job.engine().lock();
        try {
            if (active instanceof Receive receive && receive.needsItsThread()) {
                throw ErrorClass.REQUEST.error(
                        "a pending receive into confined memory cannot be freed, as only a wait"
                                + " or a test can fill the buffer: cancel it first, or use Arena.ofShared()");
            }
            over = active != null && active.isOver();
            discard();
        } finally {
            job.engine().unlock();
        }
        if (active != null) {
            operation = null;
            if (over) {
                active.finishInCaller();
            }
        }
    }

    private static int indexOf(@Nullable Status status) {
        return status == null ? MPI.UNDEFINED : status.getIndex();
    }

    private static int @Nullable [] indicesOf(Status @Nullable [] statuses) {
        if (statuses == null) {
            return null;
        }
        int[] indices = new int[statuses.length];
        for (int i = 0; i < indices.length; i++) {
            indices[i] = statuses[i].getIndex();
        }
        return indices;
    }
}
