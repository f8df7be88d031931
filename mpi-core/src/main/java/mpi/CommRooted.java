package mpi;

import static mpi.Datatype.layoutOf;

import casement.collective.Call;
import casement.collective.Turn;
import casement.collective.schedule.Pattern;
import casement.comm.Communicator;
import casement.error.ErrorClass;
import org.jspecify.annotations.Nullable;

/** The collectives of {@link Comm} that move data from or to one rank. */
abstract class CommRooted extends CommMessages {
    CommRooted(@Nullable Communicator communicator, ErrorScope errors) {
        super(communicator, errors);
    }

    /** Copies the root's items to every other rank. A bad root is {@code ERR_ROOT}. Collective. */
    public void bcast(@Nullable Object buf, int count, Datatype type, int root) {
        try (Turn turn = turn("Comm.bcast")) {
            turn.broadcast(buf, count, layoutOf(type), root).run();
        } catch (RuntimeException e) {
            throw errors.raise("Comm.bcast", e);
        }
    }

    /**
     * Starts {@link #bcast(Object, int, Datatype, int)}. Collective; the buffers belong to the call until the request
     * completes.
     */
    public Request iBcast(@Nullable Object buf, int count, Datatype type, int root) {
        try (Turn turn = turn("Comm.iBcast")) {
            return new Request(turn.broadcast(buf, count, layoutOf(type), root).start(), errors);
        } catch (RuntimeException e) {
            throw errors.raise("Comm.iBcast", e);
        }
    }

    /**
     * Collects {@code recvcount} items from each rank at the root, in rank order. Only the root uses the receive
     * arguments. Collective.
     */
    public void gather(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            @Nullable Datatype recvtype,
            int root) {
        try (Turn turn = turn("Comm.gather")) {
            gathering(turn, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, root).run();
        } catch (RuntimeException e) {
            throw errors.raise("Comm.gather", e);
        }
    }

    /**
     * Starts {@link #gather(Object, int, Datatype, Object, int, Datatype, int)}. Collective; the buffers belong to the
     * call until the request completes.
     */
    public Request iGather(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            @Nullable Datatype recvtype,
            int root) {
        try (Turn turn = turn("Comm.iGather")) {
            return new Request(
                    gathering(turn, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, root).start(), errors);
        } catch (RuntimeException e) {
            throw errors.raise("Comm.iGather", e);
        }
    }

    /**
     * Gathers in place. The root passes the whole array, with its own block in it; the others pass their block, at
     * index 0. Collective.
     */
    public void gather(@Nullable Object buf, int count, Datatype type, int root) {
        try (Turn turn = turn("Comm.gather")) {
            gatheringInPlace(turn, buf, count, type, root).run();
        } catch (RuntimeException e) {
            throw errors.raise("Comm.gather", e);
        }
    }

    /**
     * Starts {@link #gather(Object, int, Datatype, int)}. Collective; the buffers belong to the call until the request
     * completes.
     */
    public Request iGather(@Nullable Object buf, int count, Datatype type, int root) {
        try (Turn turn = turn("Comm.iGather")) {
            return new Request(gatheringInPlace(turn, buf, count, type, root).start(), errors);
        } catch (RuntimeException e) {
            throw errors.raise("Comm.iGather", e);
        }
    }

    /**
     * Collects {@code recvcount[i]} items from rank i at the root, {@code displs[i]} extents into its buffer. Only the
     * root uses the receive arguments. Collective.
     */
    public void gatherv(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int @Nullable [] recvcount,
            int @Nullable [] displs,
            @Nullable Datatype recvtype,
            int root) {
        try (Turn turn = turn("Comm.gatherv")) {
            gatheringParts(turn, sendbuf, sendcount, sendtype, recvbuf, recvcount, displs, recvtype, root).run();
        } catch (RuntimeException e) {
            throw errors.raise("Comm.gatherv", e);
        }
    }

    /**
     * Starts {@link #gatherv(Object, int, Datatype, Object, int[], int[], Datatype, int)}. Collective; the buffers
     * belong to the call until the request completes.
     */
    public Request iGatherv(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int @Nullable [] recvcount,
            int @Nullable [] displs,
            @Nullable Datatype recvtype,
            int root) {
        try (Turn turn = turn("Comm.iGatherv")) {
            return new Request(
                    gatheringParts(turn, sendbuf, sendcount, sendtype, recvbuf, recvcount, displs, recvtype, root)
                            .start(),
                    errors);
        } catch (RuntimeException e) {
            throw errors.raise("Comm.iGatherv", e);
        }
    }

    /**
     * The root's side of a {@code gatherv} in place: its own block is in the buffer already. {@code ERR_ARG} on any
     * other rank. Collective.
     */
    public void gatherv(@Nullable Object recvbuf, int[] recvcount, int[] displs, Datatype recvtype, int root) {
        try (Turn turn = turn("Comm.gatherv")) {
            turn.gather(
                            null,
                            0,
                            null,
                            recvbuf,
                            turn.received().of(recvcount, displs, layoutOf(recvtype)),
                            ownRoot(turn, root))
                    .run();
        } catch (RuntimeException e) {
            throw errors.raise("Comm.gatherv", e);
        }
    }

    /**
     * Starts {@link #gatherv(Object, int[], int[], Datatype, int)}. Collective; the buffers belong to the call until
     * the request completes.
     */
    public Request iGatherv(@Nullable Object recvbuf, int[] recvcount, int[] displs, Datatype recvtype, int root) {
        try (Turn turn = turn("Comm.iGatherv")) {
            return new Request(
                    turn.gather(
                                    null,
                                    0,
                                    null,
                                    recvbuf,
                                    turn.received().of(recvcount, displs, layoutOf(recvtype)),
                                    ownRoot(turn, root))
                            .start(),
                    errors);
        } catch (RuntimeException e) {
            throw errors.raise("Comm.iGatherv", e);
        }
    }

    /** The other ranks' side of a {@code gatherv}. {@code ERR_ARG} on the root. Collective. */
    public void gatherv(@Nullable Object sendbuf, int sendcount, Datatype sendtype, int root) {
        try (Turn turn = turn("Comm.gatherv")) {
            turn.asLeaf(Pattern.GATHER_VARYING, sendbuf, sendcount, layoutOf(sendtype), root).run();
        } catch (RuntimeException e) {
            throw errors.raise("Comm.gatherv", e);
        }
    }

    /**
     * Starts {@link #gatherv(Object, int, Datatype, int)}. Collective; the buffers belong to the call until the
     * request completes.
     */
    public Request iGatherv(@Nullable Object sendbuf, int sendcount, Datatype sendtype, int root) {
        try (Turn turn = turn("Comm.iGatherv")) {
            return new Request(
                    turn.asLeaf(Pattern.GATHER_VARYING, sendbuf, sendcount, layoutOf(sendtype), root).start(), errors);
        } catch (RuntimeException e) {
            throw errors.raise("Comm.iGatherv", e);
        }
    }

    /**
     * Hands each rank {@code sendcount} of the root's items, in rank order. Only the root uses the send arguments.
     * Collective.
     */
    public void scatter(
            @Nullable Object sendbuf,
            int sendcount,
            @Nullable Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int root) {
        try (Turn turn = turn("Comm.scatter")) {
            scattering(turn, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, root).run();
        } catch (RuntimeException e) {
            throw errors.raise("Comm.scatter", e);
        }
    }

    /**
     * Starts {@link #scatter(Object, int, Datatype, Object, int, Datatype, int)}. Collective; the buffers belong to
     * the call until the request completes.
     */
    public Request iScatter(
            @Nullable Object sendbuf,
            int sendcount,
            @Nullable Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int root) {
        try (Turn turn = turn("Comm.iScatter")) {
            return new Request(
                    scattering(turn, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, root).start(), errors);
        } catch (RuntimeException e) {
            throw errors.raise("Comm.iScatter", e);
        }
    }

    /**
     * Scatters in place. The root passes the whole array, which stays unchanged; the others receive at index 0.
     * Collective.
     */
    public void scatter(@Nullable Object buf, int count, Datatype type, int root) {
        try (Turn turn = turn("Comm.scatter")) {
            scatteringInPlace(turn, buf, count, type, root).run();
        } catch (RuntimeException e) {
            throw errors.raise("Comm.scatter", e);
        }
    }

    /**
     * Starts {@link #scatter(Object, int, Datatype, int)}. Collective; the buffers belong to the call until the
     * request completes.
     */
    public Request iScatter(@Nullable Object buf, int count, Datatype type, int root) {
        try (Turn turn = turn("Comm.iScatter")) {
            return new Request(scatteringInPlace(turn, buf, count, type, root).start(), errors);
        } catch (RuntimeException e) {
            throw errors.raise("Comm.iScatter", e);
        }
    }

    /**
     * Hands rank i the {@code sendcount[i]} items that lie {@code displs[i]} extents into the root's buffer. Only the
     * root uses the send arguments. Collective.
     */
    public void scatterv(
            @Nullable Object sendbuf,
            int @Nullable [] sendcount,
            int @Nullable [] displs,
            @Nullable Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int root) {
        try (Turn turn = turn("Comm.scatterv")) {
            scatteringParts(turn, sendbuf, sendcount, displs, sendtype, recvbuf, recvcount, recvtype, root).run();
        } catch (RuntimeException e) {
            throw errors.raise("Comm.scatterv", e);
        }
    }

    /**
     * Starts {@link #scatterv(Object, int[], int[], Datatype, Object, int, Datatype, int)}. Collective; the buffers
     * belong to the call until the request completes.
     */
    public Request iScatterv(
            @Nullable Object sendbuf,
            int @Nullable [] sendcount,
            int @Nullable [] displs,
            @Nullable Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int root) {
        try (Turn turn = turn("Comm.iScatterv")) {
            return new Request(
                    scatteringParts(turn, sendbuf, sendcount, displs, sendtype, recvbuf, recvcount, recvtype, root)
                            .start(),
                    errors);
        } catch (RuntimeException e) {
            throw errors.raise("Comm.iScatterv", e);
        }
    }

    /**
     * The root's side of a {@code scatterv} in place: its own block stays where it is. {@code ERR_ARG} on any other
     * rank. Collective.
     */
    public void scatterv(@Nullable Object sendbuf, int[] sendcount, int[] displs, Datatype sendtype, int root) {
        try (Turn turn = turn("Comm.scatterv")) {
            turn.scatter(
                            sendbuf,
                            turn.sent().of(sendcount, displs, layoutOf(sendtype)),
                            null,
                            0,
                            null,
                            ownRoot(turn, root))
                    .run();
        } catch (RuntimeException e) {
            throw errors.raise("Comm.scatterv", e);
        }
    }

    /**
     * Starts {@link #scatterv(Object, int[], int[], Datatype, int)}. Collective; the buffers belong to the call until
     * the request completes.
     */
    public Request iScatterv(@Nullable Object sendbuf, int[] sendcount, int[] displs, Datatype sendtype, int root) {
        try (Turn turn = turn("Comm.iScatterv")) {
            return new Request(
                    turn.scatter(
                                    sendbuf,
                                    turn.sent().of(sendcount, displs, layoutOf(sendtype)),
                                    null,
                                    0,
                                    null,
                                    ownRoot(turn, root))
                            .start(),
                    errors);
        } catch (RuntimeException e) {
            throw errors.raise("Comm.iScatterv", e);
        }
    }

    /** The other ranks' side of a {@code scatterv}. {@code ERR_ARG} on the root. Collective. */
    public void scatterv(@Nullable Object recvbuf, int recvcount, Datatype recvtype, int root) {
        try (Turn turn = turn("Comm.scatterv")) {
            turn.asLeaf(Pattern.SCATTER_VARYING, recvbuf, recvcount, layoutOf(recvtype), root).run();
        } catch (RuntimeException e) {
            throw errors.raise("Comm.scatterv", e);
        }
    }

    /**
     * Starts {@link #scatterv(Object, int, Datatype, int)}. Collective; the buffers belong to the call until the
     * request completes.
     */
    public Request iScatterv(@Nullable Object recvbuf, int recvcount, Datatype recvtype, int root) {
        try (Turn turn = turn("Comm.iScatterv")) {
            return new Request(
                    turn.asLeaf(Pattern.SCATTER_VARYING, recvbuf, recvcount, layoutOf(recvtype), root).start(), errors);
        } catch (RuntimeException e) {
            throw errors.raise("Comm.iScatterv", e);
        }
    }

    private static Call gathering(
            Turn turn,
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            @Nullable Datatype recvtype,
            int root) {
        return turn.isRoot(root)
                ? turn.gather(sendbuf, sendcount, layoutOf(sendtype), recvbuf, recvcount, layoutOf(recvtype), root)
                : turn.asLeaf(Pattern.GATHER, sendbuf, sendcount, layoutOf(sendtype), root);
    }

    private static Call gatheringInPlace(Turn turn, @Nullable Object buf, int count, Datatype type, int root) {
        return turn.isRoot(root)
                ? turn.gather(null, 0, null, buf, count, layoutOf(type), root)
                : turn.asLeaf(Pattern.GATHER, buf, count, layoutOf(type), root);
    }

    private static Call gatheringParts(
            Turn turn,
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int @Nullable [] recvcount,
            int @Nullable [] displs,
            @Nullable Datatype recvtype,
            int root) {
        return turn.isRoot(root)
                ? turn.gather(
                        sendbuf,
                        sendcount,
                        layoutOf(sendtype),
                        recvbuf,
                        turn.received().of(recvcount, displs, layoutOf(recvtype)),
                        root)
                : turn.asLeaf(Pattern.GATHER_VARYING, sendbuf, sendcount, layoutOf(sendtype), root);
    }

    private static Call scattering(
            Turn turn,
            @Nullable Object sendbuf,
            int sendcount,
            @Nullable Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int root) {
        return turn.isRoot(root)
                ? turn.scatter(sendbuf, sendcount, layoutOf(sendtype), recvbuf, recvcount, layoutOf(recvtype), root)
                : turn.asLeaf(Pattern.SCATTER, recvbuf, recvcount, layoutOf(recvtype), root);
    }

    private static Call scatteringInPlace(Turn turn, @Nullable Object buf, int count, Datatype type, int root) {
        return turn.isRoot(root)
                ? turn.scatter(buf, count, layoutOf(type), null, 0, null, root)
                : turn.asLeaf(Pattern.SCATTER, buf, count, layoutOf(type), root);
    }

    private static Call scatteringParts(
            Turn turn,
            @Nullable Object sendbuf,
            int @Nullable [] sendcount,
            int @Nullable [] displs,
            @Nullable Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int root) {
        return turn.isRoot(root)
                ? turn.scatter(
                        sendbuf,
                        turn.sent().of(sendcount, displs, layoutOf(sendtype)),
                        recvbuf,
                        recvcount,
                        layoutOf(recvtype),
                        root)
                : turn.asLeaf(Pattern.SCATTER_VARYING, recvbuf, recvcount, layoutOf(recvtype), root);
    }

    private static int ownRoot(Turn turn, int root) {
        if (!turn.isRoot(root)) {
            throw ErrorClass.ARG.error("only the root, rank %d, may use this form: the others pass one count", root);
        }
        return root;
    }
}
