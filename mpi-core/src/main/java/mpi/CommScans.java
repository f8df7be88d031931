package mpi;

import casement.collective.Turn;
import casement.collective.schedule.Pattern;
import casement.comm.Communicator;
import org.jspecify.annotations.Nullable;

/** The prefix reductions of {@link Intracomm}. */
abstract class CommScans extends Comm {
    CommScans(@Nullable Communicator communicator, ErrorScope errors) {
        super(communicator, errors);
    }

    /** Gives rank i the reduction of the items of ranks 0 to i. A null {@code sendbuf} means in place. Collective. */
    public void scan(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op) {
        try (Turn turn = turn("Intracomm.scan")) {
            turn.reduce(Pattern.SCAN, sendbuf, recvbuf, count, Op.reductionOf(op, type)).run();
        } catch (RuntimeException e) {
            throw errors.raise("Intracomm.scan", e);
        }
    }

    /**
     * Starts {@link #scan(Object, Object, int, Datatype, Op)}. Collective; the buffers belong to the call until the
     * request completes.
     */
    public Request iScan(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op) {
        try (Turn turn = turn("Intracomm.iScan")) {
            return new Request(
                    turn.reduce(Pattern.SCAN, sendbuf, recvbuf, count, Op.reductionOf(op, type)).start(), errors);
        } catch (RuntimeException e) {
            throw errors.raise("Intracomm.iScan", e);
        }
    }

    /** Scans in place: the result replaces the operand. Collective. */
    public void scan(@Nullable Object buf, int count, Datatype type, Op op) {
        try (Turn turn = turn("Intracomm.scan")) {
            turn.reduce(Pattern.SCAN, null, buf, count, Op.reductionOf(op, type)).run();
        } catch (RuntimeException e) {
            throw errors.raise("Intracomm.scan", e);
        }
    }

    /**
     * Starts {@link #scan(Object, int, Datatype, Op)}. Collective; the buffers belong to the call until the request
     * completes.
     */
    public Request iScan(@Nullable Object buf, int count, Datatype type, Op op) {
        try (Turn turn = turn("Intracomm.iScan")) {
            return new Request(turn.reduce(Pattern.SCAN, null, buf, count, Op.reductionOf(op, type)).start(), errors);
        } catch (RuntimeException e) {
            throw errors.raise("Intracomm.iScan", e);
        }
    }

    /**
     * Gives rank i the reduction of the items of ranks 0 to i - 1. Rank 0's {@code recvbuf} stays unchanged. A null
     * {@code sendbuf} means in place. Collective.
     */
    public void exScan(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op) {
        try (Turn turn = turn("Intracomm.exScan")) {
            turn.reduce(Pattern.EXCLUSIVE_SCAN, sendbuf, recvbuf, count, Op.reductionOf(op, type)).run();
        } catch (RuntimeException e) {
            throw errors.raise("Intracomm.exScan", e);
        }
    }

    /**
     * Starts {@link #exScan(Object, Object, int, Datatype, Op)}. Collective; the buffers belong to the call until the
     * request completes.
     */
    public Request iExScan(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op) {
        try (Turn turn = turn("Intracomm.iExScan")) {
            return new Request(
                    turn.reduce(Pattern.EXCLUSIVE_SCAN, sendbuf, recvbuf, count, Op.reductionOf(op, type)).start(),
                    errors);
        } catch (RuntimeException e) {
            throw errors.raise("Intracomm.iExScan", e);
        }
    }

    /** Scans exclusively in place: the result replaces the operand, except on rank 0. Collective. */
    public void exScan(@Nullable Object buf, int count, Datatype type, Op op) {
        try (Turn turn = turn("Intracomm.exScan")) {
            turn.reduce(Pattern.EXCLUSIVE_SCAN, null, buf, count, Op.reductionOf(op, type)).run();
        } catch (RuntimeException e) {
            throw errors.raise("Intracomm.exScan", e);
        }
    }

    /**
     * Starts {@link #exScan(Object, int, Datatype, Op)}. Collective; the buffers belong to the call until the request
     * completes.
     */
    public Request iExScan(@Nullable Object buf, int count, Datatype type, Op op) {
        try (Turn turn = turn("Intracomm.iExScan")) {
            return new Request(
                    turn.reduce(Pattern.EXCLUSIVE_SCAN, null, buf, count, Op.reductionOf(op, type)).start(), errors);
        } catch (RuntimeException e) {
            throw errors.raise("Intracomm.iExScan", e);
        }
    }
}
