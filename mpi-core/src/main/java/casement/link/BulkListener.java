package casement.link;

import casement.error.MpiError;
import org.jspecify.annotations.Nullable;

/** Told once, under the engine's lock, that a link has finished with the memory of a bulk payload. */
public interface BulkListener {
    /** The failure, if any, says why the memory could not be used to the end: its arena was closed. */
    void bulkDone(@Nullable MpiError failure);
}
