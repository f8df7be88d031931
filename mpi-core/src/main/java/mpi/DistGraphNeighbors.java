package mpi;

import casement.comm.DistributedGraph;

/** The edges that reach and leave one rank of a distributed graph. */
public final class DistGraphNeighbors {
    private final int[] sources;
    private final int[] sourceWeights;
    private final int[] destinations;
    private final int[] destinationWeights;
    private final boolean weighted;

    DistGraphNeighbors(DistributedGraph graph) {
        sources = graph.incoming().ranks();
        sourceWeights = graph.incoming().weights();
        destinations = graph.outgoing().ranks();
        destinationWeights = graph.outgoing().weights();
        weighted = graph.weighted();
    }

    /** Returns the number of edges that reach the rank. */
    public int getInDegree() {
        return sources.length;
    }

    /** Returns the number of edges that leave the rank. */
    public int getOutDegree() {
        return destinations.length;
    }

    /** Tells whether the graph was given weights. If not, every weight is 1. */
    public boolean isWeighted() {
        return weighted;
    }

    /** Returns the rank from which incoming edge {@code i} comes. */
    public int getSource(int i) {
        return sources[i];
    }

    /** Returns the weight of incoming edge {@code i}. */
    public int getSourceWeight(int i) {
        return sourceWeights[i];
    }

    /** Returns the rank to which outgoing edge {@code i} goes. */
    public int getDestination(int i) {
        return destinations[i];
    }

    /** Returns the weight of outgoing edge {@code i}. */
    public int getDestinationWeight(int i) {
        return destinationWeights[i];
    }
}
