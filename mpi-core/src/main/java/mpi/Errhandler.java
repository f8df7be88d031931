package mpi;

import casement.error.ErrorClass;
import casement.error.MpiError;
import casement.intercept.Actor;
import casement.job.Job;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * What happens when a call fails: a chain of callbacks, and then an ending. {@link MPI#ERRORS_ARE_FATAL} and {@link
 * MPI#ERRORS_ABORT} print the stack trace and end the job, and {@link MPI#ERRORS_RETURN} lets the call throw. No
 * handler can make a failed call look successful.
 *
 * {@snippet :
 * win.setErrhandler(Errhandler.of(e -> log.add(e)).andThen(MPI.ERRORS_RETURN));
 * }
 *
 * <p>Callbacks run in the thread that made the call, and may call MPI. An error in such a call goes straight to the
 * ending. An exception that a callback throws is added to the error as suppressed, and the chain goes on. Handlers are
 * immutable.
 */
public final class Errhandler {
    static final Errhandler FATAL = new Errhandler(List.of(), true);
    static final Errhandler ABORT = new Errhandler(List.of(), true);
    static final Errhandler RETURN = new Errhandler(List.of(), false);

    private static final ScopedValue<Boolean> IN_CALLBACK = ScopedValue.newInstance();

    private final List<Consumer<MPIException>> callbacks;
    private final boolean endsJob;

    private Errhandler(List<Consumer<MPIException>> callbacks, boolean endsJob) {
        this.callbacks = callbacks;
        this.endsJob = endsJob;
    }

    /** Returns a handler that runs the callback and then lets the call throw. A null callback is {@code ERR_ARG}. */
    public static Errhandler of(Consumer<MPIException> callback) {
        if (callback == null) {
            throw ErrorScope.WORLD.raise("Errhandler.of", ErrorClass.ARG.error("the callback is null"));
        }
        return new Errhandler(List.of(callback), false);
    }

    /**
     * Returns a handler that runs this one's callbacks and then {@code next}, which decides how the error ends. A null
     * handler is {@code ERR_ARG}.
     */
    public Errhandler andThen(Errhandler next) {
        if (next == null) {
            throw ErrorScope.WORLD.raise("Errhandler.andThen", ErrorClass.ARG.error("the next handler is null"));
        }
        List<Consumer<MPIException>> both = new ArrayList<>(callbacks);
        both.addAll(next.callbacks);
        return new Errhandler(both, next.endsJob);
    }

    /** Runs the chain. Returns only if the error is to be thrown. */
    void handle(MPIException error) {
        if (!callbacks.isEmpty() && !IN_CALLBACK.isBound()) {
            ScopedValue.where(IN_CALLBACK, true).run(() -> runCallbacks(error));
        }
        if (endsJob) {
            Job.current().abort(error.getErrorClass(), MpiError.traceOf(error).stripTrailing());
        }
    }

    @SuppressWarnings("ReferenceEquality")
    private void runCallbacks(MPIException error) {
        for (Consumer<MPIException> callback : callbacks) {
            try {
                Actor.callBack(() -> callback.accept(error));
            } catch (RuntimeException thrown) {
                if (thrown != error) {
                    error.addSuppressed(thrown);
                }
            }
        }
    }
}
