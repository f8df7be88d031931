package mpi;

import casement.osc.Completion;
import casement.window.Target;
import casement.window.Window;
import org.jspecify.annotations.Nullable;

/** The calls of {@link Win} that move data from and to buffers. */
abstract class WinTransfers extends WinEpochs {
    WinTransfers(Window window, long declaredSize) {
        super(window, declaredSize);
    }

    /**
     * Copies data into a rank's window. The origin buffer may be reused, and the data has landed, once the epoch is
     * flushed or closed. Puts and gets in one epoch are not ordered, and not atomic.
     *
     * @param targetRank a rank of the window, or {@code PROC_NULL} to do nothing
     * @param targetDisp where the data goes: in the target's displacement units, or in a dynamic window what {@link
     *     Win#attach} returned plus a byte offset
     * @throws MPIException {@code ERR_COUNT}, {@code ERR_RANK}, {@code ERR_DISP}, {@code ERR_TYPE} or
     *     {@code ERR_BUFFER} for that argument; {@code ERR_TRUNCATE} if the receiving side is smaller;
     *     {@code ERR_RMA_SYNC} outside an epoch to the rank; {@code ERR_RMA_RANGE}, here or from the call that
     *     completes the operation, outside the window
     */
    public void put(
            @Nullable Object origin,
            long originCount,
            Datatype originType,
            int targetRank,
            long targetDisp,
            long targetCount,
            Datatype targetType) {
        try {
            RmaCalls.put(this, origin, originCount, originType, targetRank, targetDisp, targetCount, targetType, null);
        } catch (RuntimeException e) {
            throw errors.raise("Win.put", e);
        }
    }

    /**
     * Does what {@link #put} does. The origin buffer may be reused once the request is complete; the data may land
     * later.
     */
    public Request rPut(
            @Nullable Object origin,
            long originCount,
            Datatype originType,
            int targetRank,
            long targetDisp,
            long targetCount,
            Datatype targetType) {
        try {
            Completion completion = completionFor(targetRank);
            RmaCalls.put(
                    this, origin, originCount, originType, targetRank, targetDisp, targetCount, targetType, completion);
            return new Request(completion, errors);
        } catch (RuntimeException e) {
            throw errors.raise("Win.rPut", e);
        }
    }

    /**
     * Copies data out of a rank's window. It is in the origin buffer once the epoch is flushed, even locally, or
     * closed. Arguments and errors are those of {@link #put}.
     */
    public void get(
            @Nullable Object origin,
            long originCount,
            Datatype originType,
            int targetRank,
            long targetDisp,
            long targetCount,
            Datatype targetType) {
        try {
            RmaCalls.get(this, origin, originCount, originType, targetRank, targetDisp, targetCount, targetType, null);
        } catch (RuntimeException e) {
            throw errors.raise("Win.get", e);
        }
    }

    /** Does what {@link #get} does. The data is in the origin buffer once the request is complete. */
    public Request rGet(
            @Nullable Object origin,
            long originCount,
            Datatype originType,
            int targetRank,
            long targetDisp,
            long targetCount,
            Datatype targetType) {
        try {
            Completion completion = completionFor(targetRank);
            RmaCalls.get(
                    this, origin, originCount, originType, targetRank, targetDisp, targetCount, targetType, completion);
            return new Request(completion, errors);
        } catch (RuntimeException e) {
            throw errors.raise("Win.rGet", e);
        }
    }

    /**
     * Combines data with a rank's window, atomically for each element. One origin's accumulates take effect in order.
     * Completion, arguments and errors are those of {@link #put}.
     *
     * @param op a predefined operator or {@code REPLACE}
     * @throws MPIException also {@code ERR_OP} if the operator does not suit the type, and {@code ERR_ARG} unless both
     *     datatypes are built on one predefined type
     */
    public void accumulate(
            @Nullable Object origin,
            long originCount,
            Datatype originType,
            int targetRank,
            long targetDisp,
            long targetCount,
            Datatype targetType,
            Op op) {
        try {
            RmaCalls.accumulate(
                    this, origin, originCount, originType, targetRank, targetDisp, targetCount, targetType, op, null);
        } catch (RuntimeException e) {
            throw errors.raise("Win.accumulate", e);
        }
    }

    /** Does what {@link #accumulate} does. The origin buffer may be reused once the request is complete. */
    public Request rAccumulate(
            @Nullable Object origin,
            long originCount,
            Datatype originType,
            int targetRank,
            long targetDisp,
            long targetCount,
            Datatype targetType,
            Op op) {
        try {
            Completion completion = completionFor(targetRank);
            RmaCalls.accumulate(
                    this,
                    origin,
                    originCount,
                    originType,
                    targetRank,
                    targetDisp,
                    targetCount,
                    targetType,
                    op,
                    completion);
            return new Request(completion, errors);
        } catch (RuntimeException e) {
            throw errors.raise("Win.rAccumulate", e);
        }
    }

    /**
     * Does what {@link #accumulate} does, and fetches the old elements, which are in the result buffer once the epoch
     * is flushed, even locally, or closed. With {@code NO_OP} it is an atomic read, and ignores the origin arguments.
     */
    public void getAccumulate(
            @Nullable Object origin,
            long originCount,
            @Nullable Datatype originType,
            @Nullable Object result,
            long resultCount,
            Datatype resultType,
            int targetRank,
            long targetDisp,
            long targetCount,
            Datatype targetType,
            Op op) {
        try {
            RmaCalls.getAccumulate(
                    this,
                    origin,
                    originCount,
                    originType,
                    result,
                    resultCount,
                    resultType,
                    targetRank,
                    targetDisp,
                    targetCount,
                    targetType,
                    op,
                    null);
        } catch (RuntimeException e) {
            throw errors.raise("Win.getAccumulate", e);
        }
    }

    /**
     * Does what {@link #getAccumulate} does. The old elements are in the result buffer once the request is complete.
     */
    public Request rGetAccumulate(
            @Nullable Object origin,
            long originCount,
            @Nullable Datatype originType,
            @Nullable Object result,
            long resultCount,
            Datatype resultType,
            int targetRank,
            long targetDisp,
            long targetCount,
            Datatype targetType,
            Op op) {
        try {
            Completion completion = completionFor(targetRank);
            RmaCalls.getAccumulate(
                    this,
                    origin,
                    originCount,
                    originType,
                    result,
                    resultCount,
                    resultType,
                    targetRank,
                    targetDisp,
                    targetCount,
                    targetType,
                    op,
                    completion);
            return new Request(completion, errors);
        } catch (RuntimeException e) {
            throw errors.raise("Win.rGetAccumulate", e);
        }
    }

    /** Does what {@link #getAccumulate} does, for one element of a predefined type. Any other is {@code ERR_TYPE}. */
    public void fetchAndOp(
            @Nullable Object origin, Object result, Datatype type, int targetRank, long targetDisp, Op op) {
        try {
            RmaCalls.fetchAndOp(this, origin, result, type, targetRank, targetDisp, op);
        } catch (RuntimeException e) {
            throw errors.raise("Win.fetchAndOp", e);
        }
    }

    /**
     * Replaces one element with the origin's if it equals the compare buffer's, atomically, and fetches the old one as
     * {@link #getAccumulate} does. A type other than the predefined integer ones is {@code ERR_TYPE}.
     */
    public void compareAndSwap(
            Object origin, Object compare, Object result, Datatype type, int targetRank, long targetDisp) {
        try {
            RmaCalls.compareAndSwap(this, origin, compare, result, type, targetRank, targetDisp);
        } catch (RuntimeException e) {
            throw errors.raise("Win.compareAndSwap", e);
        }
    }

    /**
     * Does what {@link #put} does, and then atomically updates a 64-bit word of the same rank. Whoever sees that
     * update, as {@link Win#waitUntil} does, also sees the data. Both are sent with no need for a flush, and the origin
     * buffer may be reused on return. If the data is refused, the word stays as it was.
     *
     * @param signalDisp where the word is, counted as {@code targetDisp} is
     * @param op {@code REPLACE} to set the word to {@code value}, or {@code SUM} to add; any other is {@code ERR_OP}
     */
    public void putSignal(
            @Nullable Object origin,
            long originCount,
            Datatype originType,
            int targetRank,
            long targetDisp,
            long targetCount,
            Datatype targetType,
            long signalDisp,
            long value,
            Op op) {
        try {
            DenseRmaCalls.putSignal(
                    this,
                    origin,
                    originCount,
                    originType,
                    targetRank,
                    targetDisp,
                    targetCount,
                    targetType,
                    signalDisp,
                    value,
                    op);
        } catch (RuntimeException e) {
            throw errors.raise("Win.putSignal", e);
        }
    }

    /** Nothing is ever submitted to a target whose whole window is mapped. */
    private Completion completionFor(int rank) {
        Target target = known(rank);
        return target != null && target.isWhole() ? Completion.IMMEDIATE : new Completion(true);
    }
}
