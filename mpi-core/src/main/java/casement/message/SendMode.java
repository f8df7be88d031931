package casement.message;

/** When a send completes. A ready send is a standard one, which MPI allows. */
public enum SendMode {
    /** Once the buffer may be reused, which may or may not need the matching receive. */
    STANDARD,

    /** Once the matching receive has started, too. */
    SYNCHRONOUS,

    /** At once, as the data is copied, within the size of the attached buffer. */
    BUFFERED
}
