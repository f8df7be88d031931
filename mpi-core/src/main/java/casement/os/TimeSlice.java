package casement.os;

/**
 * Lets a thread that works in short bursts take a busy core as soon as it wakes. From 6.12 on, Linux prefers the thread
 * that has asked for the shorter slice, without giving it a larger share. Earlier kernels ignore the request.
 */
public final class TimeSlice {
    /** The least that Linux grants. */
    private static final long SHORTEST_NANOS = 100_000;

    private TimeSlice() {}

    /** Shortens the slice of the calling thread, where that is possible. */
    public static void shorten() {
        if (Platform.SCHED_SETATTR_CALL >= 0 && Platform.hasNativeAccess()) {
            Libc.setTimeSlice(SHORTEST_NANOS);
        }
    }
}
