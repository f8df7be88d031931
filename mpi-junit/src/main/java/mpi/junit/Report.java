package mpi.junit;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What a rank tells the JVM that drives the tests. */
record Report(int rank, Kind kind, @Nullable Throwable thrown) {
    enum Kind {
        /** MPI is initialised. */
        READY,
        PASSED,
        /** An assumption did not hold. */
        SKIPPED,
        FAILED
    }

    /** A failure or a skip as an error that names the rank and has the rank's own stack trace. */
    AssertionError toError() {
        Throwable thrown = Objects.requireNonNull(this.thrown);
        AssertionError error = new AssertionError("rank " + rank + ": " + thrown, thrown.getCause());
        error.setStackTrace(thrown.getStackTrace());
        for (Throwable suppressed : thrown.getSuppressed()) {
            error.addSuppressed(suppressed);
        }
        return error;
    }
}
