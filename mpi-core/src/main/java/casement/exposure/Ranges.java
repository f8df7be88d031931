package casement.exposure;

import casement.error.ErrorClass;
import casement.error.MpiError;

/** The bounds check of every access, and its errors. */
public final class Ranges {
    private Ranges() {}

    /** Whether {@code length} bytes from {@code offset} lie within {@code size} bytes. No argument can overflow it. */
    public static boolean fits(long offset, long length, long size) {
        return (offset | length) >= 0 && length <= size - offset;
    }

    /** The error for an access outside a window of fixed size. */
    static MpiError outsideWindow(int rank, long offset, long length, long size) {
        return ErrorClass.RMA_RANGE.error(
                "%d bytes at byte offset %d lie outside rank %d's window of %d bytes", length, offset, rank, size);
    }

    /** The error for an access that starts in a region's range of displacements, but does not fit in the region. */
    static MpiError outsideRegion(int rank, long displacement, long length, long base, long size) {
        return ErrorClass.RMA_RANGE.error(
                "%d bytes at displacement %d lie outside the region of %d bytes that rank %d attached at %d",
                length, displacement, size, rank, base);
    }

    /** The error for an access to no region. */
    public static MpiError notAttached(int rank, long displacement, long length) {
        return ErrorClass.RMA_RANGE.error(
                "rank %d has no region for %d bytes at displacement %d: it was detached, or attach never returned it",
                rank, length, displacement);
    }
}
