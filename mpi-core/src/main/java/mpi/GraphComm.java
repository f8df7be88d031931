package mpi;

import static mpi.Arguments.present;

import casement.collective.schedule.Neighbours;
import casement.comm.Communicator;
import casement.comm.DistributedGraph;
import casement.comm.Graph;
import casement.error.ErrorClass;
import org.jspecify.annotations.Nullable;

/**
 * A communicator whose ranks form a graph, which either every rank knows in full or is distributed. A query that is for
 * the other kind is {@code ERR_TOPOLOGY}.
 */
public final class GraphComm extends Intracomm {
    // Exactly one of these two is set.
    private final @Nullable Graph whole;
    private final @Nullable DistributedGraph distributed;

    private @Nullable Neighbours neighbours;

    GraphComm(
            @Nullable Communicator communicator,
            ErrorScope errors,
            @Nullable Graph whole,
            @Nullable DistributedGraph distributed) {
        super(communicator, errors);
        this.whole = whole;
        this.distributed = distributed;
    }

    static Graph graphOf(int[] index, int[] edges, Communicator ranks) {
        return new Graph(present(index, "index"), present(edges, "edges"), ranks.size());
    }

    @Override
    GraphComm sibling(@Nullable Communicator communicator, ErrorScope scope) {
        return new GraphComm(communicator, scope, whole, distributed);
    }

    @Override
    int topology() {
        return whole != null ? MPI.GRAPH : MPI.DIST_GRAPH;
    }

    @Override
    Neighbours neighbours() {
        if (neighbours == null) {
            neighbours = distributed != null ? distributed.neighbours() : graph().neighboursOf(communicator().rank());
        }
        return neighbours;
    }

    @Override
    public GraphComm dup() {
        return (GraphComm) duplicate();
    }

    @Override
    public GraphComm dupWithInfo(Info info) {
        return (GraphComm) duplicateWith(info);
    }

    @Override
    public GraphComm iDup() {
        return (GraphComm) startDuplicate();
    }

    @Override
    public GraphComm clone() {
        return (GraphComm) duplicate();
    }

    /** Returns the graph as it was given to {@link #createGraph}. */
    public GraphParms getDims() {
        try {
            return new GraphParms(graph().index(), graph().edges());
        } catch (RuntimeException e) {
            throw errors.raise("GraphComm.getDims", e);
        }
    }

    /** Returns the neighbours of any rank in a graph from {@link #createGraph}, or raises {@code ERR_RANK}. */
    public int[] getNeighbors(int rank) {
        try {
            return graph().adjacentTo(rank);
        } catch (RuntimeException e) {
            throw errors.raise("GraphComm.getNeighbors", e);
        }
    }

    /** Returns this rank's edges in a distributed graph, in the order in which neighbourhood collectives use them. */
    public DistGraphNeighbors getDistGraphNeighbors() {
        try {
            Communicator live = communicator();
            if (distributed == null) {
                throw ErrorClass.TOPOLOGY.error("the graph of %s is not distributed: use getNeighbors", live.name());
            }
            return new DistGraphNeighbors(distributed);
        } catch (RuntimeException e) {
            throw errors.raise("GraphComm.getDistGraphNeighbors", e);
        }
    }

    /** Returns the rank that {@link #createGraph} would give this one in such a graph, or {@code MPI.UNDEFINED}. */
    public int map(int[] index, int[] edges) {
        try {
            Communicator ranks = communicator();
            return ranks.rank() < graphOf(index, edges, ranks).size() ? ranks.rank() : MPI.UNDEFINED;
        } catch (RuntimeException e) {
            throw errors.raise("GraphComm.map", e);
        }
    }

    private Graph graph() {
        Communicator live = communicator();
        if (whole == null) {
            throw ErrorClass.TOPOLOGY.error("the graph of %s is distributed: use getDistGraphNeighbors", live.name());
        }
        return whole;
    }
}
