package mpi;

import casement.error.ErrorClass;
import casement.error.MpiError;
import casement.intercept.Actor;
import casement.job.Job;
import org.jspecify.annotations.Nullable;

/**
 * The error handler of one window or communicator, and the last step of every public call's dispatch:
 *
 * {@snippet :
 * try {
 *     window().detach(base); // checks the job, the handle and the arguments, then calls the modules
 * } catch (RuntimeException e) {
 *     throw errors.raise("Win.detach", e);
 * }
 * }
 */
final class ErrorScope {
    /** The scope of {@code COMM_WORLD}, which also takes the errors that have no live window or communicator. */
    static final ErrorScope WORLD = new ErrorScope(Errhandler.FATAL);

    private volatile Errhandler handler;
    private volatile boolean retired;

    ErrorScope(Errhandler handler) {
        this.handler = handler;
    }

    /** The exception for a failed call, with no handler run. */
    static MPIException describe(String call, RuntimeException failure) {
        MpiError error = MpiError.from(failure);
        if (error.errorClass() == ErrorClass.LIFE_CYCLE) {
            return new MPIException(0, call + ": " + error.getMessage(), null);
        }
        String where = Job.isRunning() ? " on rank " + Job.current().engine().rank() : "";
        String message = call + where + ": ERR_" + error.errorClass() + ": " + error.getMessage();
        return new MPIException(error.errorClass().code(), message, error.getCause());
    }

    Errhandler handler() {
        return handler;
    }

    void setHandler(@Nullable Errhandler handler) {
        if (handler == null) {
            throw ErrorClass.ARG.error("the error handler is null");
        }
        this.handler = handler;
    }

    /** The object has been freed: its errors now go to {@code COMM_WORLD}'s handler. */
    void retire() {
        retired = true;
    }

    /** Runs the handler for a failed call, and returns what the call must throw. The engine's lock must not be held. */
    MPIException raise(String call, RuntimeException failure) {
        if (failure instanceof MPIException alreadyRaised) {
            return alreadyRaised;
        }
        MPIException exception = describe(call, failure);
        // A tool's mistake is its own to catch: the program's handlers, and the job, must not suffer from it.
        if (Job.isRunning()
                && exception.getErrorClass() != ErrorClass.LIFE_CYCLE.code()
                && Actor.current() != Actor.TOOL) {
            (retired ? WORLD : this).handler.handle(exception);
        }
        return exception;
    }

    /** Runs the handler on the program's request. Unlike a failed call, this returns normally if the handler does. */
    void callHandler(String call, int errorCode) {
        int rank = Job.current().engine().rank();
        String message =
                call
                        + " on rank "
                        + rank
                        + ": ERR_"
                        + ErrorClass.of(errorCode)
                        + ": the program reported error code "
                        + errorCode;
        handler.handle(new MPIException(errorCode, message, null));
    }
}
