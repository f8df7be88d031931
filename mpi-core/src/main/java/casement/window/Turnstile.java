package casement.window;

import casement.error.MpiError;
import casement.os.Backoff;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLongArray;

/**
 * Counts the threads that are inside an operation on one window, so that a {@code free} can wait for them: a late one
 * would write to memory that is in new use. A thread marks itself and then looks whether the turnstile is closed, and
 * {@link #close} does the two the other way round. Every access is volatile, so one of them sees the other.
 */
public final class Turnstile {
    private static final int LANES = 32;

    /** Longs from one lane to the next: two cache lines. */
    private static final int STRIDE = 16;

    /** The ticket of a thread whose lane was taken. */
    private static final int OVERFLOW = -1;

    /** Each is 0, or the number of the window that a thread is in. That costs one atomic instruction, a counter two. */
    private final AtomicLongArray lanes;

    private final AtomicInteger overflow = new AtomicInteger();
    private final WindowName window;
    private final long number;
    private volatile boolean closed;

    /** @param lanes from {@link #newLanes} */
    Turnstile(AtomicLongArray lanes, WindowName window) {
        this.lanes = lanes;
        this.window = window;
        this.number = window.number();
    }

    /** Lanes for all the windows of a process. */
    static AtomicLongArray newLanes() {
        return new AtomicLongArray((LANES + 1) * STRIDE);
    }

    /**
     * Returns the ticket for {@link #leave}.
     *
     * @throws MpiError {@code ERR_WIN} if the turnstile is closed
     */
    public int enter() {
        // None is at index 0, beside the array's length, which every thread reads.
        int lane = (((int) Thread.currentThread().threadId() & (LANES - 1)) + 1) * STRIDE;
        int ticket = lanes.compareAndSet(lane, 0, number) ? lane : enterOther();
        if (closed) {
            leave(ticket);
            throw window.freed();
        }
        return ticket;
    }

    public void leave(int ticket) {
        if (ticket == OVERFLOW) {
            overflow.decrementAndGet();
        } else {
            lanes.setRelease(ticket, 0);
        }
    }

    /** Refuses every thread from now on. */
    void close() {
        closed = true;
    }

    /** Waits for the threads that entered before {@link #close}. */
    void awaitEmpty() {
        for (int attempt = 0; isOccupied(); ) {
            attempt = Backoff.pause(attempt);
        }
    }

    void reopen() {
        closed = false;
    }

    private int enterOther() {
        overflow.incrementAndGet();
        return OVERFLOW;
    }

    private boolean isOccupied() {
        for (int lane = STRIDE; lane < lanes.length(); lane += STRIDE) {
            if (lanes.get(lane) == number) {
                return true;
            }
        }
        return overflow.get() > 0;
    }
}
