package mpi;

import static mpi.Datatype.layoutOf;

import casement.collective.Parts;
import casement.collective.Turn;
import casement.collective.schedule.Shape;
import casement.comm.Communicator;
import casement.error.ErrorClass;
import org.jspecify.annotations.Nullable;

/** The collectives of {@link Comm} in which every rank hears from every other. */
abstract class CommExchanges extends CommRooted {
    CommExchanges(@Nullable Communicator communicator, ErrorScope errors) {
        super(communicator, errors);
    }

    /** Returns once every rank has called it. Collective. */
    public void barrier() {
        try (Turn turn = turn("Comm.barrier")) {
            turn.barrier().run();
        } catch (RuntimeException e) {
            throw errors.raise("Comm.barrier", e);
        }
    }

    /** Starts {@link #barrier()}. Collective. */
    public Request iBarrier() {
        try (Turn turn = turn("Comm.iBarrier")) {
            return new Request(turn.barrier().start(), errors);
        } catch (RuntimeException e) {
            throw errors.raise("Comm.iBarrier", e);
        }
    }

    /** Gives every rank {@code recvcount} items from each rank, in rank order. Collective. */
    public void allGather(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype) {
        try (Turn turn = turn("Comm.allGather")) {
            turn.gather(sendbuf, sendcount, layoutOf(sendtype), recvbuf, recvcount, layoutOf(recvtype), Shape.NO_ROOT)
                    .run();
        } catch (RuntimeException e) {
            throw errors.raise("Comm.allGather", e);
        }
    }

    /**
     * Starts {@link #allGather(Object, int, Datatype, Object, int, Datatype)}. Collective; the buffers belong to the
     * call until the request completes.
     */
    public Request iAllGather(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype) {
        try (Turn turn = turn("Comm.iAllGather")) {
            return new Request(
                    turn.gather(
                                    sendbuf,
                                    sendcount,
                                    layoutOf(sendtype),
                                    recvbuf,
                                    recvcount,
                                    layoutOf(recvtype),
                                    Shape.NO_ROOT)
                            .start(),
                    errors);
        } catch (RuntimeException e) {
            throw errors.raise("Comm.iAllGather", e);
        }
    }

    /** Gathers in place on every rank, whose own block is in the array already. Collective. */
    public void allGather(@Nullable Object buf, int count, Datatype type) {
        try (Turn turn = turn("Comm.allGather")) {
            turn.gather(null, 0, null, buf, count, layoutOf(type), Shape.NO_ROOT).run();
        } catch (RuntimeException e) {
            throw errors.raise("Comm.allGather", e);
        }
    }

    /**
     * Starts {@link #allGather(Object, int, Datatype)}. Collective; the buffers belong to the call until the request
     * completes.
     */
    public Request iAllGather(@Nullable Object buf, int count, Datatype type) {
        try (Turn turn = turn("Comm.iAllGather")) {
            return new Request(turn.gather(null, 0, null, buf, count, layoutOf(type), Shape.NO_ROOT).start(), errors);
        } catch (RuntimeException e) {
            throw errors.raise("Comm.iAllGather", e);
        }
    }

    /**
     * Gives every rank {@code recvcount[i]} items from rank i, {@code displs[i]} extents into its buffer. Collective.
     */
    public void allGatherv(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcount,
            int[] displs,
            Datatype recvtype) {
        try (Turn turn = turn("Comm.allGatherv")) {
            turn.gather(
                            sendbuf,
                            sendcount,
                            layoutOf(sendtype),
                            recvbuf,
                            turn.received().of(recvcount, displs, layoutOf(recvtype)),
                            Shape.NO_ROOT)
                    .run();
        } catch (RuntimeException e) {
            throw errors.raise("Comm.allGatherv", e);
        }
    }

    /**
     * Starts {@link #allGatherv(Object, int, Datatype, Object, int[], int[], Datatype)}. Collective; the buffers
     * belong to the call until the request completes.
     */
    public Request iAllGatherv(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcount,
            int[] displs,
            Datatype recvtype) {
        try (Turn turn = turn("Comm.iAllGatherv")) {
            return new Request(
                    turn.gather(
                                    sendbuf,
                                    sendcount,
                                    layoutOf(sendtype),
                                    recvbuf,
                                    turn.received().of(recvcount, displs, layoutOf(recvtype)),
                                    Shape.NO_ROOT)
                            .start(),
                    errors);
        } catch (RuntimeException e) {
            throw errors.raise("Comm.iAllGatherv", e);
        }
    }

    /**
     * Gathers blocks of differing sizes in place on every rank, whose own block is in the array already. Collective.
     */
    public void allGatherv(@Nullable Object recvbuf, int[] recvcount, int[] displs, Datatype recvtype) {
        try (Turn turn = turn("Comm.allGatherv")) {
            turn.gather(
                            null,
                            0,
                            null,
                            recvbuf,
                            turn.received().of(recvcount, displs, layoutOf(recvtype)),
                            Shape.NO_ROOT)
                    .run();
        } catch (RuntimeException e) {
            throw errors.raise("Comm.allGatherv", e);
        }
    }

    /**
     * Starts {@link #allGatherv(Object, int[], int[], Datatype)}. Collective; the buffers belong to the call until the
     * request completes.
     */
    public Request iAllGatherv(@Nullable Object recvbuf, int[] recvcount, int[] displs, Datatype recvtype) {
        try (Turn turn = turn("Comm.iAllGatherv")) {
            return new Request(
                    turn.gather(
                                    null,
                                    0,
                                    null,
                                    recvbuf,
                                    turn.received().of(recvcount, displs, layoutOf(recvtype)),
                                    Shape.NO_ROOT)
                            .start(),
                    errors);
        } catch (RuntimeException e) {
            throw errors.raise("Comm.iAllGatherv", e);
        }
    }

    /** Makes rank i's block j the block i of rank j. Collective. */
    public void allToAll(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype) {
        try (Turn turn = turn("Comm.allToAll")) {
            turn.allToAll(sendbuf, sendcount, layoutOf(sendtype), recvbuf, recvcount, layoutOf(recvtype)).run();
        } catch (RuntimeException e) {
            throw errors.raise("Comm.allToAll", e);
        }
    }

    /**
     * Starts {@link #allToAll(Object, int, Datatype, Object, int, Datatype)}. Collective; the buffers belong to the
     * call until the request completes.
     */
    public Request iAllToAll(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype) {
        try (Turn turn = turn("Comm.iAllToAll")) {
            return new Request(
                    turn.allToAll(sendbuf, sendcount, layoutOf(sendtype), recvbuf, recvcount, layoutOf(recvtype))
                            .start(),
                    errors);
        } catch (RuntimeException e) {
            throw errors.raise("Comm.iAllToAll", e);
        }
    }

    /** Exchanges a block of its own size with each rank. Displacements count extents. Collective. */
    public void allToAllv(
            @Nullable Object sendbuf,
            int[] sendcount,
            int[] sdispls,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcount,
            int[] rdispls,
            Datatype recvtype) {
        try (Turn turn = turn("Comm.allToAllv")) {
            turn.allToAll(
                            sendbuf,
                            turn.sent().of(sendcount, sdispls, layoutOf(sendtype)),
                            recvbuf,
                            turn.received().of(recvcount, rdispls, layoutOf(recvtype)))
                    .run();
        } catch (RuntimeException e) {
            throw errors.raise("Comm.allToAllv", e);
        }
    }

    /**
     * Starts {@link #allToAllv(Object, int[], int[], Datatype, Object, int[], int[], Datatype)}. Collective; the
     * buffers belong to the call until the request completes.
     */
    public Request iAllToAllv(
            @Nullable Object sendbuf,
            int[] sendcount,
            int[] sdispls,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcount,
            int[] rdispls,
            Datatype recvtype) {
        try (Turn turn = turn("Comm.iAllToAllv")) {
            return new Request(
                    turn.allToAll(
                                    sendbuf,
                                    turn.sent().of(sendcount, sdispls, layoutOf(sendtype)),
                                    recvbuf,
                                    turn.received().of(recvcount, rdispls, layoutOf(recvtype)))
                            .start(),
                    errors);
        } catch (RuntimeException e) {
            throw errors.raise("Comm.iAllToAllv", e);
        }
    }

    /** Exchanges a block of its own size and datatype with each rank. Displacements count bytes. Collective. */
    public void allToAllw(
            @Nullable Object sendBuf,
            int[] sendCount,
            int[] sDispls,
            Datatype[] sendTypes,
            @Nullable Object recvBuf,
            int[] recvCount,
            int[] rDispls,
            Datatype[] recvTypes) {
        try (Turn turn = turn("Comm.allToAllw")) {
            turn.allToAll(
                            sendBuf,
                            typedParts(turn.sent(), sendCount, sDispls, sendTypes),
                            recvBuf,
                            typedParts(turn.received(), recvCount, rDispls, recvTypes))
                    .run();
        } catch (RuntimeException e) {
            throw errors.raise("Comm.allToAllw", e);
        }
    }

    /**
     * Starts {@link #allToAllw(Object, int[], int[], Datatype[], Object, int[], int[], Datatype[])}. Collective; the
     * buffers belong to the call until the request completes.
     */
    public Request iAllToAllw(
            @Nullable Object sendBuf,
            int[] sendCount,
            int[] sDispls,
            Datatype[] sendTypes,
            @Nullable Object recvBuf,
            int[] recvCount,
            int[] rDispls,
            Datatype[] recvTypes) {
        try (Turn turn = turn("Comm.iAllToAllw")) {
            return new Request(
                    turn.allToAll(
                                    sendBuf,
                                    typedParts(turn.sent(), sendCount, sDispls, sendTypes),
                                    recvBuf,
                                    typedParts(turn.received(), recvCount, rDispls, recvTypes))
                            .start(),
                    errors);
        } catch (RuntimeException e) {
            throw errors.raise("Comm.iAllToAllw", e);
        }
    }

    private Parts typedParts(Parts parts, int[] counts, int[] displacements, Datatype @Nullable [] types) {
        int size = communicator().size();
        int given = types == null ? 0 : types.length;
        if (types == null || given < size) {
            throw ErrorClass.ARG.error("the call needs %d datatypes, but got %d", size, given);
        }
        parts.of(counts, displacements, size);
        for (int rank = 0; rank < size; rank++) {
            parts.setLayout(rank, layoutOf(types[rank]));
        }
        return parts;
    }
}
