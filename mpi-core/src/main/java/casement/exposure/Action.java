package casement.exposure;

/** What an operation does to target memory. */
public enum Action {
    /** Writes bytes, with no atomicity. */
    PUT,
    /** Reads bytes, with no atomicity. */
    GET,
    /** Combines each element with an operand, atomically. */
    ACCUMULATE,
    /** Accumulates, and returns the old elements. */
    FETCH,
    /** Replaces one element if it has the expected value, and returns the old one. */
    COMPARE_AND_SWAP,
    /** Accumulates one word, and wakes the target if it waits for it. */
    SIGNAL;

    /** Whether the origin gets data back. */
    public boolean returnsData() {
        return this == GET || this == FETCH || this == COMPARE_AND_SWAP;
    }
}
