package mpi;

import static mpi.Datatype.layoutOf;

import casement.collective.Turn;
import casement.collective.schedule.Neighbours;
import casement.comm.Communicator;
import casement.error.ErrorClass;
import org.jspecify.annotations.Nullable;

/** The collectives of {@link Comm} among the neighbours of a topology. */
abstract class CommNeighbourhood extends CommExchanges {
    CommNeighbourhood(@Nullable Communicator communicator, ErrorScope errors) {
        super(communicator, errors);
    }

    /**
     * Sends the same items to each neighbour, and receives a block from each. On a grid the neighbours are the lower
     * and the upper one of each dimension in turn, and the block of an absent one stays unchanged. {@code
     * ERR_TOPOLOGY} without a topology. Collective.
     */
    public void neighborAllGather(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype) {
        try (Turn turn = turn("Comm.neighborAllGather")) {
            turn.neighbourAllGather(
                            neighbours(),
                            sendbuf,
                            sendcount,
                            layoutOf(sendtype),
                            recvbuf,
                            turn.received().even(recvcount, layoutOf(recvtype)))
                    .run();
        } catch (RuntimeException e) {
            throw errors.raise("Comm.neighborAllGather", e);
        }
    }

    /**
     * Starts {@link #neighborAllGather(Object, int, Datatype, Object, int, Datatype)}. Collective; the buffers belong
     * to the call until the request completes.
     */
    public Request iNeighborAllGather(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype) {
        try (Turn turn = turn("Comm.iNeighborAllGather")) {
            return new Request(
                    turn.neighbourAllGather(
                                    neighbours(),
                                    sendbuf,
                                    sendcount,
                                    layoutOf(sendtype),
                                    recvbuf,
                                    turn.received().even(recvcount, layoutOf(recvtype)))
                            .start(),
                    errors);
        } catch (RuntimeException e) {
            throw errors.raise("Comm.iNeighborAllGather", e);
        }
    }

    /** As {@link #neighborAllGather}, with a count and a displacement in extents for each source. Collective. */
    public void neighborAllGatherv(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcount,
            int[] displs,
            Datatype recvtype) {
        try (Turn turn = turn("Comm.neighborAllGatherv")) {
            turn.neighbourAllGather(
                            neighbours(),
                            sendbuf,
                            sendcount,
                            layoutOf(sendtype),
                            recvbuf,
                            turn.received().of(recvcount, displs, layoutOf(recvtype)))
                    .run();
        } catch (RuntimeException e) {
            throw errors.raise("Comm.neighborAllGatherv", e);
        }
    }

    /**
     * Starts {@link #neighborAllGatherv(Object, int, Datatype, Object, int[], int[], Datatype)}. Collective; the
     * buffers belong to the call until the request completes.
     */
    public Request iNeighborAllGatherv(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcount,
            int[] displs,
            Datatype recvtype) {
        try (Turn turn = turn("Comm.iNeighborAllGatherv")) {
            return new Request(
                    turn.neighbourAllGather(
                                    neighbours(),
                                    sendbuf,
                                    sendcount,
                                    layoutOf(sendtype),
                                    recvbuf,
                                    turn.received().of(recvcount, displs, layoutOf(recvtype)))
                            .start(),
                    errors);
        } catch (RuntimeException e) {
            throw errors.raise("Comm.iNeighborAllGatherv", e);
        }
    }

    /** As {@link #neighborAllGather}, with a block of its own for each destination. Collective. */
    public void neighborAllToAll(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype) {
        try (Turn turn = turn("Comm.neighborAllToAll")) {
            turn.neighbourAllToAll(
                            neighbours(),
                            sendbuf,
                            turn.sent().even(sendcount, layoutOf(sendtype)),
                            recvbuf,
                            turn.received().even(recvcount, layoutOf(recvtype)))
                    .run();
        } catch (RuntimeException e) {
            throw errors.raise("Comm.neighborAllToAll", e);
        }
    }

    /**
     * Starts {@link #neighborAllToAll(Object, int, Datatype, Object, int, Datatype)}. Collective; the buffers belong
     * to the call until the request completes.
     */
    public Request iNeighborAllToAll(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype) {
        try (Turn turn = turn("Comm.iNeighborAllToAll")) {
            return new Request(
                    turn.neighbourAllToAll(
                                    neighbours(),
                                    sendbuf,
                                    turn.sent().even(sendcount, layoutOf(sendtype)),
                                    recvbuf,
                                    turn.received().even(recvcount, layoutOf(recvtype)))
                            .start(),
                    errors);
        } catch (RuntimeException e) {
            throw errors.raise("Comm.iNeighborAllToAll", e);
        }
    }

    /** As {@link #neighborAllToAll}, with a count and a displacement in extents for each neighbour. Collective. */
    public void neighborAllToAllv(
            @Nullable Object sendbuf,
            int[] sendcount,
            int[] sdispls,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcount,
            int[] rdispls,
            Datatype recvtype) {
        try (Turn turn = turn("Comm.neighborAllToAllv")) {
            turn.neighbourAllToAll(
                            neighbours(),
                            sendbuf,
                            turn.sent().of(sendcount, sdispls, layoutOf(sendtype)),
                            recvbuf,
                            turn.received().of(recvcount, rdispls, layoutOf(recvtype)))
                    .run();
        } catch (RuntimeException e) {
            throw errors.raise("Comm.neighborAllToAllv", e);
        }
    }

    /**
     * Starts {@link #neighborAllToAllv(Object, int[], int[], Datatype, Object, int[], int[], Datatype)}. Collective;
     * the buffers belong to the call until the request completes.
     */
    public Request iNeighborAllToAllv(
            @Nullable Object sendbuf,
            int[] sendcount,
            int[] sdispls,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcount,
            int[] rdispls,
            Datatype recvtype) {
        try (Turn turn = turn("Comm.iNeighborAllToAllv")) {
            return new Request(
                    turn.neighbourAllToAll(
                                    neighbours(),
                                    sendbuf,
                                    turn.sent().of(sendcount, sdispls, layoutOf(sendtype)),
                                    recvbuf,
                                    turn.received().of(recvcount, rdispls, layoutOf(recvtype)))
                            .start(),
                    errors);
        } catch (RuntimeException e) {
            throw errors.raise("Comm.iNeighborAllToAllv", e);
        }
    }

    /** This rank's neighbours, which never change. */
    Neighbours neighbours() {
        throw ErrorClass.TOPOLOGY.error(
                "%s has no topology: make one with createCart, createGraph or createDistGraph", communicator().name());
    }
}
