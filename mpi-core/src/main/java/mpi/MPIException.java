package mpi;

import casement.error.ErrorClass;
import org.jspecify.annotations.Nullable;

/** A failed MPI call. The message names the call, the rank and the offending values. It is unchecked. */
public class MPIException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** The error class. */
    private final int errorClass;

    /** Makes an exception of class {@code ERR_OTHER}. */
    public MPIException(String message) {
        this(ErrorClass.OTHER.code(), message, null);
    }

    /** Makes an exception of class {@code ERR_OTHER}. */
    public MPIException(Throwable cause) {
        this(ErrorClass.OTHER.code(), String.valueOf(cause), cause);
    }

    MPIException(int errorClass, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.errorClass = errorClass;
    }

    /**
     * Returns one of {@link MPI}'s {@code ERR_} constants, or 0 for a call outside {@code Init} and {@code Finalize}.
     */
    public int getErrorClass() {
        return errorClass;
    }

    /** Returns the error code, which always equals the class. */
    public int getErrorCode() {
        return errorClass;
    }
}
