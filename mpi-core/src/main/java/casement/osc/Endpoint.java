package casement.osc;

import casement.error.MpiError;
import casement.exposure.Mapping;
import casement.exposure.Opcode;
import org.jspecify.annotations.Nullable;

/**
 * An origin's way to one rank's part of one window.
 *
 * <p><b>Threads.</b> Only application threads call an endpoint, and they may block in it. Under {@code
 * THREAD_MULTIPLE} the submits and flushes run concurrently with each other and with {@link #signal}, and one that
 * blocks must not hold up the rest. Locking and unlocking never overlap with submits or flushes.
 *
 * <p><b>Order.</b> Operations take effect in the order in which they were submitted.
 *
 * <p><b>Errors.</b> A submit that throws has done nothing. A failure found later is kept, and returned once, by a
 * flush or an unlock that has done all of its own work.
 */
public interface Endpoint {
    /**
     * The rank's memory, if this process can load and store it. The library then applies operations itself, and submits
     * only those for which the mapping has no memory. Asked once.
     */
    default Mapping mapping() {
        return Mapping.NONE;
    }

    /**
     * Starts an operation of 1 to 8 bytes, whose operands are words as {@link casement.memory.Words} reads them.
     *
     * @param position the byte offset in the window, or in a dynamic window the displacement
     * @param result the user's container for the old value. If it is null, that goes to the completion
     * @param completion tracks the operation for a caller that waits for it alone
     */
    void submit(
            Opcode opcode,
            long position,
            int bytes,
            long operand,
            long expected,
            @Nullable Object result,
            @Nullable Completion completion);

    /** Starts an operation of any size and layout. */
    void submit(Access access, @Nullable Completion completion);

    /**
     * Asks for the rank's lock. Operations submitted afterwards take effect under it.
     *
     * @return whether it is held already; if not, {@link #awaitLock} waits for it
     */
    boolean lock(boolean exclusive);

    /** Waits until the lock that was asked for is held. */
    void awaitLock();

    /** Lets the next {@link #unlock} start now, so that several endpoints can work at once. */
    default void startUnlock() {}

    /** Completes all operations as {@link #flush} does, and releases the lock with a full memory fence. */
    @Nullable MpiError unlock(boolean exclusive);

    /** Lets the next {@link #flush} start now, so that several endpoints can work at once. */
    default void startFlush() {}

    /** Waits until all operations submitted so far are complete here and at the target. */
    @Nullable MpiError flush();

    /** Waits until the origin buffers of all operations so far are free, and their results have arrived. */
    @Nullable MpiError flushLocal();

    /**
     * Follows a {@link #signal}, which has ordered the operations at the target. Waits as {@link #flushLocal} does, and
     * also until none of them can fail any more.
     */
    default @Nullable MpiError flushAfterSignal() {
        return flush();
    }

    /**
     * Sets a signal of the rank's {@link casement.exposure.ControlBlock}, and wakes the rank. It sees the signal only
     * after all operations submitted so far have finished with its memory.
     */
    void signal(int slot, long value);
}
