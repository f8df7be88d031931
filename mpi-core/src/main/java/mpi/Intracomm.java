package mpi;

import static mpi.Arguments.present;

import casement.comm.Communicator;
import casement.comm.DistributedGraph;
import casement.comm.Graph;
import casement.comm.Grid;
import casement.error.ErrorClass;
import casement.group.RankSet;
import casement.job.Job;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A communicator from which others can be made; also called a team.
 *
 * <p>A rank that is left out of a new communicator gets one whose {@link #isNull} is true. If any member already holds
 * {@code max_teams} communicators, every rank of the call gets the same {@code ERR_OTHER}. Ranks are never reordered.
 */
public class Intracomm extends CommScans {
    static final Intracomm WORLD = predefined(Standing.WORLD, ErrorScope.WORLD);
    static final Intracomm SELF = predefined(Standing.SELF, new ErrorScope(Errhandler.FATAL));

    Intracomm(@Nullable Communicator communicator, ErrorScope errors) {
        super(communicator, errors);
    }

    private static Intracomm predefined(Standing standing, ErrorScope scope) {
        Intracomm handle = new Intracomm(null, scope);
        handle.become(standing, null);
        return handle;
    }

    @Override
    Intracomm sibling(@Nullable Communicator communicator, ErrorScope scope) {
        return new Intracomm(communicator, scope);
    }

    @Override
    public Intracomm dup() {
        return (Intracomm) duplicate();
    }

    @Override
    public Intracomm dupWithInfo(Info info) {
        return (Intracomm) duplicateWith(info);
    }

    @Override
    public Intracomm iDup() {
        return (Intracomm) startDuplicate();
    }

    @Override
    public Intracomm clone() {
        return (Intracomm) duplicate();
    }

    /**
     * Returns the communicator of the ranks that pass the same colour, ordered by key and then by rank. Collective.
     *
     * @param colour {@code MPI.UNDEFINED} to be left out. Any other negative one is {@code ERR_ARG} on every rank
     */
    public Intracomm split(int colour, int key) {
        try {
            return team(communicator().split("Intracomm.split", colour, key, MPI.UNDEFINED));
        } catch (RuntimeException e) {
            throw errors.raise("Intracomm.split", e);
        }
    }

    /**
     * Returns the communicator of the ranks that can share memory with this one, ordered by key and then by rank.
     * Collective.
     *
     * @param splitType {@link #TYPE_SHARED}, or {@code MPI.UNDEFINED} to be left out; else {@code ERR_ARG}
     */
    public Intracomm splitType(int splitType, int key, Info info) {
        try {
            Communicator parent = communicator();
            Map<String, String> hints = Info.entriesOf(info);
            if (splitType != TYPE_SHARED && splitType != MPI.UNDEFINED) {
                throw ErrorClass.ARG.error("split type %d is neither TYPE_SHARED nor UNDEFINED", splitType);
            }
            int colour = splitType == TYPE_SHARED ? parent.firstSharingMemory() : MPI.UNDEFINED;
            Intracomm team = team(parent.split("Intracomm.splitType", colour, key, MPI.UNDEFINED));
            team.addHints(hints);
            return team;
        } catch (RuntimeException e) {
            throw errors.raise("Intracomm.splitType", e);
        }
    }

    /**
     * Returns the team whose rank i is rank {@code start + i * stride} here. Collective, with the same arguments on
     * every rank.
     *
     * @param stride may be negative, and zero if {@code size} is 1
     * @throws MPIException {@code ERR_ARG} unless the team has at least one rank, and all are distinct ranks of this
     *     one
     */
    public Intracomm splitStrided(int start, int stride, int size) {
        try {
            Communicator parent = communicator();
            long last = start + (size - 1L) * stride;
            if (size < 1
                    || (stride == 0 && size > 1)
                    || Math.min(start, last) < 0
                    || Math.max(start, last) >= parent.size()) {
                throw ErrorClass.ARG.error(
                        "start %d, stride %d and size %d do not name distinct ranks among 0 to %d",
                        start, stride, size, parent.size() - 1);
            }
            String call = "Intracomm.splitStrided(" + start + ", " + stride + ", " + size + ")";
            return team(parent.derive(call, parent.ranks().selectStrided(start, size == 1 ? 1 : stride, size)));
        } catch (RuntimeException e) {
            throw errors.raise("Intracomm.splitStrided", e);
        }
    }

    /**
     * Lays the ranks out in rows of {@code xRange}, of which the last may be short. Collective, with the same argument
     * on every rank.
     *
     * @param xRange at least 1, else {@code ERR_ARG}; more than the size counts as the size
     * @return this rank's row at index 0, in which it has rank {@code getRank() % xRange}, and its column at index 1
     */
    public Intracomm[] split2d(int xRange) {
        try {
            Communicator parent = communicator();
            if (xRange < 1) {
                throw ErrorClass.ARG.error("a row needs at least one rank, but xRange is %d", xRange);
            }
            int size = parent.size();
            int width = Math.min(xRange, size);
            int x = parent.rank() % width;
            int rowStart = parent.rank() - x;
            String call = "Intracomm.split2d(" + width + ")";
            RankSet ranks = parent.ranks();
            Communicator row =
                    parent.deriveOwn(call, ranks.selectStrided(rowStart, 1, Math.min(width, size - rowStart)));
            try {
                Communicator column =
                        parent.deriveOwn(call, ranks.selectStrided(x, width, Math.ceilDiv(size - x, width)));
                return new Intracomm[] {team(row), team(column)};
            } catch (RuntimeException e) {
                row.release();
                throw e;
            }
        } catch (RuntimeException e) {
            throw errors.raise("Intracomm.split2d", e);
        }
    }

    /**
     * Returns the rank that a rank of this team has in another. Local.
     *
     * @return {@code MPI.UNDEFINED} if it is no member there, or if either team {@link #isNull}
     * @throws MPIException {@code ERR_RANK} if this team has no such rank
     */
    public int translateRank(int rank, Comm other) {
        try {
            Job.current();
            if (isNull() || (other != null && other.isNull())) {
                return MPI.UNDEFINED;
            }
            RankSet ranks = communicator().ranks();
            int translated = communicatorOf(other).ranks().indexOf(ranks.worldRank(ranks.checkedIndex(rank)));
            return translated == RankSet.ABSENT ? MPI.UNDEFINED : translated;
        } catch (RuntimeException e) {
            throw errors.raise("Intracomm.translateRank", e);
        }
    }

    /**
     * Returns the communicator of a group. Collective over this communicator, whose ranks may pass disjoint groups. A
     * group with other ranks is {@code ERR_GROUP}.
     */
    public Intracomm create(Group group) {
        try {
            return team(communicator().derive("Intracomm.create", Group.ranksOf(group)));
        } catch (RuntimeException e) {
            throw errors.raise("Intracomm.create", e);
        }
    }

    /**
     * As {@link #create}, but collective over the group only.
     *
     * @param tag tells apart calls that threads make at the same time; a negative one is {@code ERR_TAG}
     */
    public Intracomm createGroup(Group group, int tag) {
        try {
            Communicator parent = communicator();
            if (tag < 0) {
                throw ErrorClass.TAG.error("tag %d is negative", tag);
            }
            return team(parent.deriveAmong("Intracomm.createGroup", Group.ranksOf(group), tag));
        } catch (RuntimeException e) {
            throw errors.raise("Intracomm.createGroup", e);
        }
    }

    /**
     * Returns a communicator of the first ranks, arranged as a grid. Collective, with the same arguments on every rank.
     *
     * @throws MPIException {@code ERR_DIMS} for a dimension that is not positive, {@code ERR_ARG} if ranks are lacking
     */
    public CartComm createCart(int[] dims, boolean[] periods, boolean reorder) {
        try {
            Communicator parent = communicator();
            Grid grid = CartComm.gridOf(dims, periods, parent);
            Communicator made = firstRanks(parent, "Intracomm.createCart for " + grid, grid.size());
            return new CartComm(made, scopeFor(made), grid);
        } catch (RuntimeException e) {
            throw errors.raise("Intracomm.createCart", e);
        }
    }

    /**
     * Returns a communicator of the first {@code index.length} ranks, joined as a graph. Collective, with the same
     * arguments on every rank.
     *
     * @param index for each node, how many of {@code edges} belong to it and the nodes before it
     * @throws MPIException {@code ERR_RANK} for an edge to no node, {@code ERR_ARG} for a bad index
     */
    public GraphComm createGraph(int[] index, int[] edges, boolean reorder) {
        try {
            Communicator parent = communicator();
            Graph graph = GraphComm.graphOf(index, edges, parent);
            Communicator made = firstRanks(parent, "Intracomm.createGraph for " + graph, graph.size());
            return new GraphComm(made, scopeFor(made), graph, null);
        } catch (RuntimeException e) {
            throw errors.raise("Intracomm.createGraph", e);
        }
    }

    /**
     * Returns a communicator of all ranks, joined by the directed edges that any of them name. Collective.
     *
     * @param degrees how many of {@code destinations} belong to each of {@code sources}
     * @throws MPIException {@code ERR_RANK} for an edge to no rank, {@code ERR_ARG} for a negative degree or weight
     */
    public GraphComm createDistGraph(
            int[] sources, int[] degrees, int[] destinations, int[] weights, Info info, boolean reorder) {
        return assemble(sources, degrees, destinations, weights, info);
    }

    /** The same without weights. */
    public GraphComm createDistGraph(int[] sources, int[] degrees, int[] destinations, Info info, boolean reorder) {
        return assemble(sources, degrees, destinations, null, info);
    }

    /**
     * Returns a communicator of all ranks, each of which names the edges that reach it and those that leave it.
     * Collective, with the errors of {@link #createDistGraph(int[], int[], int[], int[], Info, boolean)}.
     */
    public GraphComm createDistGraphAdjacent(
            int[] sources, int[] sourceWeights, int[] destinations, int[] destWeights, Info info, boolean reorder) {
        return adjoin(sources, sourceWeights, destinations, destWeights, info);
    }

    /** The same without weights. */
    public GraphComm createDistGraphAdjacent(int[] sources, int[] destinations, Info info, boolean reorder) {
        return adjoin(sources, null, destinations, null, info);
    }

    private GraphComm assemble(int[] sources, int[] degrees, int[] destinations, int @Nullable [] weights, Info info) {
        String call = "Intracomm.createDistGraph";
        try {
            Communicator parent = communicator();
            Map<String, String> hints = Info.entriesOf(info);
            DistributedGraph graph =
                    DistributedGraph.assemble(
                            parent,
                            call,
                            present(sources, "sources"),
                            present(degrees, "degrees"),
                            present(destinations, "destinations"),
                            weights);
            return distributed(parent.duplicateTeam(call), graph, hints);
        } catch (RuntimeException e) {
            throw errors.raise(call, e);
        }
    }

    private GraphComm adjoin(
            int[] sources, int @Nullable [] sourceWeights, int[] destinations, int @Nullable [] weights, Info info) {
        String call = "Intracomm.createDistGraphAdjacent";
        try {
            Communicator parent = communicator();
            Map<String, String> hints = Info.entriesOf(info);
            DistributedGraph graph =
                    DistributedGraph.adjacent(
                            present(sources, "sources"),
                            sourceWeights,
                            present(destinations, "destinations"),
                            weights,
                            parent.size());
            return distributed(parent.duplicateTeam(call), graph, hints);
        } catch (RuntimeException e) {
            throw errors.raise(call, e);
        }
    }

    private GraphComm distributed(Communicator made, DistributedGraph graph, Map<String, String> hints) {
        GraphComm handle = new GraphComm(made, scopeFor(made), null, graph);
        handle.addHints(hints);
        return handle;
    }

    private static @Nullable Communicator firstRanks(Communicator parent, String call, int count) {
        return parent.derive(call, count == 0 ? RankSet.EMPTY : parent.ranks().selectStrided(0, 1, count));
    }

    private Intracomm team(@Nullable Communicator made) {
        return new Intracomm(made, scopeFor(made));
    }
}
