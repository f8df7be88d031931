package casement.comm;

import casement.collective.schedule.Neighbours;
import casement.error.ErrorClass;
import java.util.Arrays;

/** A graph topology that every rank knows in full. Immutable. */
public final class Graph {
    private final int[] index;
    private final int[] edges;

    /**
     * Checks and copies a graph of at most {@code ranks} nodes.
     *
     * @param index for each node, how many of {@code edges} belong to it and the nodes before it
     * @param edges the neighbours of each node in turn
     */
    public Graph(int[] index, int[] edges, int ranks) {
        this.index = index.clone();
        if (size() > ranks) {
            throw ErrorClass.ARG.error("a graph of %d nodes needs more than the %d ranks", size(), ranks);
        }
        for (int node = 0; node < size(); node++) {
            if (this.index[node] < firstEdge(node) || this.index[node] > edges.length) {
                throw ErrorClass.ARG.error(
                        "index[%d] is %d, but must lie between %d and the number of edges, %d",
                        node, this.index[node], firstEdge(node), edges.length);
            }
        }
        this.edges = Arrays.copyOf(edges, firstEdge(size()));
        for (int neighbour : this.edges) {
            requireNode(neighbour);
        }
    }

    /** The number of nodes. */
    public int size() {
        return index.length;
    }

    /** As given. */
    public int[] index() {
        return index.clone();
    }

    /** As given, without entries that no node uses. */
    public int[] edges() {
        return edges.clone();
    }

    /** The neighbours of a node, or {@code ERR_RANK}. */
    public int[] adjacentTo(int node) {
        requireNode(node);
        return Arrays.copyOfRange(edges, firstEdge(node), index[node]);
    }

    /** The neighbours for collectives, or {@code ERR_TOPOLOGY} if some rank would wait for one that never sends. */
    public Neighbours neighboursOf(int node) {
        long[] forwards = new long[edges.length];
        long[] backwards = new long[edges.length];
        for (int from = 0; from < size(); from++) {
            for (int edge = firstEdge(from); edge < index[from]; edge++) {
                forwards[edge] = (long) from * size() + edges[edge];
                backwards[edge] = (long) edges[edge] * size() + from;
            }
        }
        Arrays.sort(forwards);
        Arrays.sort(backwards);
        int odd = Arrays.mismatch(forwards, backwards);
        if (odd >= 0) {
            long pair = Math.min(forwards[odd], backwards[odd]);
            throw ErrorClass.TOPOLOGY.error(
                    "nodes %d and %d do not list each other equally often, as neighbourhood collectives need: use a"
                            + " distributed graph for one-way edges",
                    pair / size(), pair % size());
        }
        int[] adjacent = adjacentTo(node);
        return Neighbours.inGraph(adjacent, adjacent);
    }

    private int firstEdge(int node) {
        return node == 0 ? 0 : index[node - 1];
    }

    private void requireNode(int node) {
        if (node < 0 || node >= size()) {
            throw ErrorClass.RANK.error("rank %d is not among the graph's nodes, 0 to %d", node, size() - 1);
        }
    }

    @Override
    public String toString() {
        return size()
                + " nodes and "
                + edges.length
                + " edges with the digest "
                + Integer.toHexString(31 * Arrays.hashCode(index) + Arrays.hashCode(edges));
    }
}
