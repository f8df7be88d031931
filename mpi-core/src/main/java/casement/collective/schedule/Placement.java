package casement.collective.schedule;

import org.agrona.collections.Int2IntHashMap;
import org.agrona.collections.IntArrayList;

/** Which ranks of a communicator share a node, as one of them sees it. */
public final class Placement {
    private final int rank;
    private final int[] nodeOfRank;
    private final int[] firstRankOfNode;
    private final Members all;
    private final Members neighbours;
    private final boolean inRankOrder;

    /** Takes any number for each rank's node, equal for the ranks that share one. */
    public Placement(int[] nodes, int rank) {
        this.rank = rank;
        nodeOfRank = new int[nodes.length];
        Int2IntHashMap indexOfNode = new Int2IntHashMap(-1);
        IntArrayList firstRanks = new IntArrayList();
        IntArrayList sameNode = new IntArrayList();
        boolean ordered = true;
        for (int i = 0; i < nodes.length; i++) {
            if (!indexOfNode.containsKey(nodes[i])) {
                indexOfNode.put(nodes[i], firstRanks.size());
                firstRanks.addInt(i);
            }
            nodeOfRank[i] = indexOfNode.get(nodes[i]);
            ordered &= nodeOfRank[i] == firstRanks.size() - 1;
            if (nodes[i] == nodes[rank]) {
                sameNode.addInt(i);
            }
        }
        firstRankOfNode = firstRanks.toIntArray();
        all = new Members(nodes.length, rank);
        neighbours = new Members(sameNode.toIntArray(), rank);
        inRankOrder = ordered;
    }

    Members all() {
        return all;
    }

    /** The ranks on this rank's node. */
    public Members onThisNode() {
        return neighbours;
    }

    boolean isOneNode() {
        return firstRankOfNode.length == 1;
    }

    /** Whether it pays to work within nodes and between them in separate phases. */
    boolean hasTwoLevels() {
        return !isOneNode() && firstRankOfNode.length < nodeOfRank.length;
    }

    /** Whether each node holds consecutive ranks, so that going node by node keeps the order of operands. */
    boolean isInRankOrder() {
        return inRankOrder;
    }

    /** One rank for each node: {@code root} for its own, and the lowest for the others. */
    Members leaders(int root) {
        int[] leaders = firstRankOfNode.clone();
        leaders[nodeOf(root)] = root;
        return new Members(leaders, rank);
    }

    /** The index in {@link #onThisNode} of the one among {@link #leaders}. */
    int leaderOnThisNode(int root) {
        return Math.max(0, neighbours.indexOf(root));
    }

    /** The index in {@link #leaders} of a rank's node. */
    int nodeOf(int someRank) {
        return nodeOfRank[someRank];
    }

    /** Merges adjacent blocks, one for each rank, into one for each node. Needs {@link #isInRankOrder}. */
    Blocks byNode(Blocks byRank) {
        int nodes = firstRankOfNode.length;
        Blocks merged = new Blocks();
        merged.resize(nodes);
        for (int node = 0; node < nodes; node++) {
            int first = firstRankOfNode[node];
            int end = node + 1 < nodes ? firstRankOfNode[node + 1] : nodeOfRank.length;
            merged.set(node, byRank.start(first), byRank.span(first, end));
        }
        return merged;
    }
}
