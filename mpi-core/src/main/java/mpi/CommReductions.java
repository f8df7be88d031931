package mpi;

import static mpi.Datatype.layoutOf;

import casement.collective.Turn;
import casement.collective.schedule.Pattern;
import casement.comm.Communicator;
import org.jspecify.annotations.Nullable;

/** The collectives of {@link Comm} that combine data. */
abstract class CommReductions extends CommNeighbourhood {
    CommReductions(@Nullable Communicator communicator, ErrorScope errors) {
        super(communicator, errors);
    }

    /**
     * Combines the ranks' items, position by position, at the root. Only the root uses {@code recvbuf}, unless {@code
     * sendbuf} is null, which means in place. Collective.
     */
    public void reduce(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op, int root) {
        try (Turn turn = turn("Comm.reduce")) {
            turn.reduce(sendbuf, recvbuf, count, Op.reductionOf(op, type), root).run();
        } catch (RuntimeException e) {
            throw errors.raise("Comm.reduce", e);
        }
    }

    /**
     * Starts {@link #reduce(Object, Object, int, Datatype, Op, int)}. Collective; the buffers belong to the call until
     * the request completes.
     */
    public Request iReduce(
            @Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op, int root) {
        try (Turn turn = turn("Comm.iReduce")) {
            return new Request(turn.reduce(sendbuf, recvbuf, count, Op.reductionOf(op, type), root).start(), errors);
        } catch (RuntimeException e) {
            throw errors.raise("Comm.iReduce", e);
        }
    }

    /** Reduces in place: the result replaces the root's operand, and the others' stay unchanged. Collective. */
    public void reduce(@Nullable Object buf, int count, Datatype type, Op op, int root) {
        try (Turn turn = turn("Comm.reduce")) {
            turn.reduce(null, buf, count, Op.reductionOf(op, type), root).run();
        } catch (RuntimeException e) {
            throw errors.raise("Comm.reduce", e);
        }
    }

    /**
     * Starts {@link #reduce(Object, int, Datatype, Op, int)}. Collective; the buffers belong to the call until the
     * request completes.
     */
    public Request iReduce(@Nullable Object buf, int count, Datatype type, Op op, int root) {
        try (Turn turn = turn("Comm.iReduce")) {
            return new Request(turn.reduce(null, buf, count, Op.reductionOf(op, type), root).start(), errors);
        } catch (RuntimeException e) {
            throw errors.raise("Comm.iReduce", e);
        }
    }

    /**
     * Combines the ranks' items, position by position, and gives every rank the same bits. A null {@code sendbuf}
     * means in place. Collective.
     */
    public void allReduce(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op) {
        try (Turn turn = turn("Comm.allReduce")) {
            turn.reduce(Pattern.ALL_REDUCE, sendbuf, recvbuf, count, Op.reductionOf(op, type)).run();
        } catch (RuntimeException e) {
            throw errors.raise("Comm.allReduce", e);
        }
    }

    /**
     * Starts {@link #allReduce(Object, Object, int, Datatype, Op)}. Collective; the buffers belong to the call until
     * the request completes.
     */
    public Request iAllReduce(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op) {
        try (Turn turn = turn("Comm.iAllReduce")) {
            return new Request(
                    turn.reduce(Pattern.ALL_REDUCE, sendbuf, recvbuf, count, Op.reductionOf(op, type)).start(), errors);
        } catch (RuntimeException e) {
            throw errors.raise("Comm.iAllReduce", e);
        }
    }

    /** Reduces in place on every rank: the result replaces the operand. Collective. */
    public void allReduce(@Nullable Object buf, int count, Datatype type, Op op) {
        try (Turn turn = turn("Comm.allReduce")) {
            turn.reduce(Pattern.ALL_REDUCE, null, buf, count, Op.reductionOf(op, type)).run();
        } catch (RuntimeException e) {
            throw errors.raise("Comm.allReduce", e);
        }
    }

    /**
     * Starts {@link #allReduce(Object, int, Datatype, Op)}. Collective; the buffers belong to the call until the
     * request completes.
     */
    public Request iAllReduce(@Nullable Object buf, int count, Datatype type, Op op) {
        try (Turn turn = turn("Comm.iAllReduce")) {
            return new Request(
                    turn.reduce(Pattern.ALL_REDUCE, null, buf, count, Op.reductionOf(op, type)).start(), errors);
        } catch (RuntimeException e) {
            throw errors.raise("Comm.iAllReduce", e);
        }
    }

    /** Reduces, and gives rank i the next {@code recvcounts[i]} items of the result. Collective. */
    public void reduceScatter(
            @Nullable Object sendbuf, @Nullable Object recvbuf, int[] recvcounts, Datatype type, Op op) {
        try (Turn turn = turn("Comm.reduceScatter")) {
            turn.reduceScatter(
                            sendbuf,
                            recvbuf,
                            turn.received().of(recvcounts, null, layoutOf(type)),
                            Op.reductionOf(op, type))
                    .run();
        } catch (RuntimeException e) {
            throw errors.raise("Comm.reduceScatter", e);
        }
    }

    /**
     * Starts {@link #reduceScatter(Object, Object, int[], Datatype, Op)}. Collective; the buffers belong to the call
     * until the request completes.
     */
    public Request iReduceScatter(
            @Nullable Object sendbuf, @Nullable Object recvbuf, int[] recvcounts, Datatype type, Op op) {
        try (Turn turn = turn("Comm.iReduceScatter")) {
            return new Request(
                    turn.reduceScatter(
                                    sendbuf,
                                    recvbuf,
                                    turn.received().of(recvcounts, null, layoutOf(type)),
                                    Op.reductionOf(op, type))
                            .start(),
                    errors);
        } catch (RuntimeException e) {
            throw errors.raise("Comm.iReduceScatter", e);
        }
    }

    /**
     * Reduces and scatters in place: the buffer holds the whole operand, and this rank's share lands at index 0.
     * Collective.
     */
    public void reduceScatter(@Nullable Object buf, int[] counts, Datatype type, Op op) {
        try (Turn turn = turn("Comm.reduceScatter")) {
            turn.reduceScatter(null, buf, turn.received().of(counts, null, layoutOf(type)), Op.reductionOf(op, type))
                    .run();
        } catch (RuntimeException e) {
            throw errors.raise("Comm.reduceScatter", e);
        }
    }

    /**
     * Starts {@link #reduceScatter(Object, int[], Datatype, Op)}. Collective; the buffers belong to the call until the
     * request completes.
     */
    public Request iReduceScatter(@Nullable Object buf, int[] counts, Datatype type, Op op) {
        try (Turn turn = turn("Comm.iReduceScatter")) {
            return new Request(
                    turn.reduceScatter(
                                    null,
                                    buf,
                                    turn.received().of(counts, null, layoutOf(type)),
                                    Op.reductionOf(op, type))
                            .start(),
                    errors);
        } catch (RuntimeException e) {
            throw errors.raise("Comm.iReduceScatter", e);
        }
    }

    /** Reduces, and gives each rank the next {@code recvcount} items of the result. Collective. */
    public void reduceScatterBlock(
            @Nullable Object sendbuf, @Nullable Object recvbuf, int recvcount, Datatype type, Op op) {
        try (Turn turn = turn("Comm.reduceScatterBlock")) {
            turn.reduceScatter(
                            sendbuf, recvbuf, turn.received().even(recvcount, layoutOf(type)), Op.reductionOf(op, type))
                    .run();
        } catch (RuntimeException e) {
            throw errors.raise("Comm.reduceScatterBlock", e);
        }
    }

    /**
     * Starts {@link #reduceScatterBlock(Object, Object, int, Datatype, Op)}. Collective; the buffers belong to the
     * call until the request completes.
     */
    public Request iReduceScatterBlock(
            @Nullable Object sendbuf, @Nullable Object recvbuf, int recvcount, Datatype type, Op op) {
        try (Turn turn = turn("Comm.iReduceScatterBlock")) {
            return new Request(
                    turn.reduceScatter(
                                    sendbuf,
                                    recvbuf,
                                    turn.received().even(recvcount, layoutOf(type)),
                                    Op.reductionOf(op, type))
                            .start(),
                    errors);
        } catch (RuntimeException e) {
            throw errors.raise("Comm.iReduceScatterBlock", e);
        }
    }

    /**
     * Reduces and scatters equal shares in place: the buffer holds the whole operand, and this rank's share lands at
     * index 0. Collective.
     */
    public void reduceScatterBlock(@Nullable Object buf, int count, Datatype type, Op op) {
        try (Turn turn = turn("Comm.reduceScatterBlock")) {
            turn.reduceScatter(null, buf, turn.received().even(count, layoutOf(type)), Op.reductionOf(op, type)).run();
        } catch (RuntimeException e) {
            throw errors.raise("Comm.reduceScatterBlock", e);
        }
    }

    /**
     * Starts {@link #reduceScatterBlock(Object, int, Datatype, Op)}. Collective; the buffers belong to the call until
     * the request completes.
     */
    public Request iReduceScatterBlock(@Nullable Object buf, int count, Datatype type, Op op) {
        try (Turn turn = turn("Comm.iReduceScatterBlock")) {
            return new Request(
                    turn.reduceScatter(null, buf, turn.received().even(count, layoutOf(type)), Op.reductionOf(op, type))
                            .start(),
                    errors);
        } catch (RuntimeException e) {
            throw errors.raise("Comm.iReduceScatterBlock", e);
        }
    }

    /** Sets each item of {@code inOutBuf} to {@code in op inOut}. Local, with the errors of a reduction. */
    public static void reduceLocal(@Nullable Object inBuf, @Nullable Object inOutBuf, int count, Datatype type, Op op) {
        try {
            LocalCalls.reduceLocal(inBuf, inOutBuf, count, type, op);
        } catch (RuntimeException e) {
            throw ErrorScope.WORLD.raise("Comm.reduceLocal", e);
        }
    }
}
