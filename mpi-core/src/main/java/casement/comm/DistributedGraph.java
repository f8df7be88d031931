package casement.comm;

import casement.collective.Parts;
import casement.collective.Turn;
import casement.collective.schedule.Neighbours;
import casement.error.ErrorClass;
import casement.type.Element;
import casement.type.Layout;
import java.util.Arrays;
import org.agrona.collections.IntArrayList;
import org.jspecify.annotations.Nullable;

/**
 * One rank's edges in a graph that no rank knows in full.
 *
 * @param weighted if not, every weight is 1
 */
public record DistributedGraph(Edges incoming, Edges outgoing, boolean weighted) {
    private static final Layout INTS = Layout.of(Element.INT);

    // What one end of an edge is told: whether the edge leaves it, the other end, and the weight.
    private static final int NOTICE_INTS = 3;
    private static final int INCOMING = 0;
    private static final int OUTGOING = 1;

    /** The other ends of some edges, and their weights. Immutable. */
    public static final class Edges {
        private final int[] ranks;
        private final int[] weights;

        /** Checks and copies the first {@code count} edges, whose ends are among {@code size} ranks. */
        Edges(int[] ranks, int @Nullable [] weights, long count, int size) {
            if (ranks.length < count || (weights != null && weights.length < count)) {
                throw ErrorClass.ARG.error(
                        "%d edges need as many ranks and weights, but there are only %d",
                        count, weights == null ? ranks.length : Math.min(ranks.length, weights.length));
            }
            this.ranks = Arrays.copyOf(ranks, (int) count);
            this.weights = new int[(int) count];
            for (int edge = 0; edge < count; edge++) {
                requireRank(this.ranks[edge], size);
                this.weights[edge] = weights == null ? 1 : weights[edge];
                if (this.weights[edge] < 0) {
                    throw ErrorClass.ARG.error("edge %d has the negative weight %d", edge, this.weights[edge]);
                }
            }
        }

        /** The other end of each edge. */
        public int[] ranks() {
            return ranks.clone();
        }

        /** The weight of each edge. */
        public int[] weights() {
            return weights.clone();
        }
    }

    /** The graph in which this rank names all of its own edges, among {@code size} ranks. Local. */
    public static DistributedGraph adjacent(
            int[] sources, int @Nullable [] sourceWeights, int[] destinations, int @Nullable [] weights, int size) {
        return new DistributedGraph(
                new Edges(sources, sourceWeights, sources.length, size),
                new Edges(destinations, weights, destinations.length, size),
                sourceWeights != null || weights != null);
    }

    /**
     * The graph in which any rank may name any edge. Collective. A rank's edges are in the order of the ranks that
     * named them, and then in the order named.
     *
     * @param degrees how many of {@code destinations} belong to each of {@code sources}
     */
    public static DistributedGraph assemble(
            Communicator communicator,
            String call,
            int[] sources,
            int[] degrees,
            int[] destinations,
            int @Nullable [] weights) {
        int size = communicator.size();
        Edges named = new Edges(destinations, weights, countEdges(sources, degrees, size), size);
        IntArrayList[] notices = new IntArrayList[size];
        Arrays.setAll(notices, rank -> new IntArrayList());
        for (int i = 0, edge = 0; i < sources.length; i++) {
            for (int end = edge + degrees[i]; edge < end; edge++) {
                add(notices[sources[i]], OUTGOING, named.ranks[edge], named.weights[edge]);
                add(notices[named.ranks[edge]], INCOMING, sources[i], named.weights[edge]);
            }
        }
        int[] received = exchange(communicator, call, notices);
        return new DistributedGraph(
                edgesIn(received, INCOMING, size), edgesIn(received, OUTGOING, size), weights != null);
    }

    /** The neighbours for collectives. */
    public Neighbours neighbours() {
        return Neighbours.inGraph(incoming.ranks, outgoing.ranks);
    }

    private static long countEdges(int[] sources, int[] degrees, int size) {
        if (degrees.length < sources.length) {
            throw ErrorClass.ARG.error("%d sources need as many degrees, not %d", sources.length, degrees.length);
        }
        long count = 0;
        for (int i = 0; i < sources.length; i++) {
            requireRank(sources[i], size);
            if (degrees[i] < 0) {
                throw ErrorClass.ARG.error("source %d has the negative degree %d", sources[i], degrees[i]);
            }
            count += degrees[i];
        }
        return count;
    }

    private static void add(IntArrayList notices, int direction, int otherEnd, int weight) {
        notices.addInt(direction);
        notices.addInt(otherEnd);
        notices.addInt(weight);
    }

    private static int[] exchange(Communicator communicator, String call, IntArrayList[] notices) {
        int[] sentCounts = Arrays.stream(notices).mapToInt(IntArrayList::size).toArray();
        int[] counts = new int[notices.length];
        try (Turn turn = communicator.collectives().turn(call)) {
            turn.allToAll(sentCounts, 1, INTS, counts, 1, INTS).run();
        }
        int[] sent = Arrays.stream(notices).flatMapToInt(list -> Arrays.stream(list.toIntArray())).toArray();
        int[] received = new int[Arrays.stream(counts).reduce(0, Math::addExact)];
        try (Turn turn = communicator.collectives().turn(call)) {
            turn.allToAll(sent, backToBack(turn.sent(), sentCounts), received, backToBack(turn.received(), counts))
                    .run();
        }
        return received;
    }

    private static Parts backToBack(Parts parts, int[] counts) {
        int[] displacements = new int[counts.length];
        for (int i = 1; i < counts.length; i++) {
            displacements[i] = displacements[i - 1] + counts[i - 1];
        }
        return parts.of(counts, displacements, INTS);
    }

    private static Edges edgesIn(int[] notices, int direction, int size) {
        IntArrayList ranks = new IntArrayList();
        IntArrayList weights = new IntArrayList();
        for (int at = 0; at < notices.length; at += NOTICE_INTS) {
            if (notices[at] == direction) {
                ranks.addInt(notices[at + 1]);
                weights.addInt(notices[at + 2]);
            }
        }
        return new Edges(ranks.toIntArray(), weights.toIntArray(), ranks.size(), size);
    }

    private static void requireRank(int rank, int size) {
        if (rank < 0 || rank >= size) {
            throw ErrorClass.RANK.error(
                    "an edge ends at rank %d, which is not among the ranks 0 to %d", rank, size - 1);
        }
    }
}
