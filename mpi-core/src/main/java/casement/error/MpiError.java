package casement.error;

import java.io.PrintWriter;
import java.io.StringWriter;
import org.jspecify.annotations.Nullable;

/** A failure inside the library, on its way to the public call, which passes it to an error handler. */
public final class MpiError extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final ErrorClass errorClass;

    /** Records no stack trace: the exception that the user sees has the one that matters. */
    public MpiError(ErrorClass errorClass, String message, @Nullable Throwable cause) {
        super(message, cause, false, false);
        this.errorClass = errorClass;
    }

    /**
     * Classifies any exception. The JDK's refusals to touch closed or confined memory are the user's buffer's fault.
     */
    public static MpiError from(Throwable failure) {
        if (failure instanceof MpiError error) {
            return error;
        }
        if (failure instanceof WrongThreadException) {
            return new MpiError(ErrorClass.BUFFER, "the memory is confined to another thread", failure);
        }
        if (failure instanceof IllegalStateException && "Already closed".equals(failure.getMessage())) {
            return new MpiError(ErrorClass.BUFFER, "the memory has been freed, or its arena closed", failure);
        }
        return new MpiError(ErrorClass.INTERN, failure.toString(), failure);
    }

    /** Throws a failure that was kept until its call had done the rest of its work. */
    public static void throwIfAny(@Nullable MpiError failure) {
        if (failure != null) {
            throw failure;
        }
    }

    /** The stack trace of any exception, as {@link Throwable#printStackTrace} prints it. */
    public static String traceOf(Throwable thrown) {
        StringWriter trace = new StringWriter();
        thrown.printStackTrace(new PrintWriter(trace));
        return trace.toString();
    }

    public ErrorClass errorClass() {
        return errorClass;
    }

    /** The message, and the cause's stack trace if there is one: what to print when no call can throw this. */
    public String describeWithCause() {
        Throwable cause = getCause();
        return (cause == null ? getMessage() : getMessage() + System.lineSeparator() + traceOf(cause)).stripTrailing();
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }
}
