package mpi;

/** A graph in the form that {@link Intracomm#createGraph} takes. */
public final class GraphParms {
    private final int[] index;
    private final int[] edges;

    GraphParms(int[] index, int[] edges) {
        this.index = index;
        this.edges = edges;
    }

    /** Returns the number of nodes. */
    public int getIndexCount() {
        return index.length;
    }

    /** Returns how many edges belong to node {@code i} and the nodes before it. */
    public int getIndex(int i) {
        return index[i];
    }

    /** Returns the number of edges. */
    public int getEdgeCount() {
        return edges.length;
    }

    /** Returns the node at which edge {@code i} ends. */
    public int getEdge(int i) {
        return edges[i];
    }
}
