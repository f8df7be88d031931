package casement.collective.schedule;

import static casement.collective.schedule.Address.INPUT;
import static casement.collective.schedule.Address.OUTPUT;

import java.util.Objects;

/**
 * Turns a call's shape into a schedule. Where ranks share nodes, one leader for each node does the work between nodes,
 * so that data crosses the network once for each node and not once for each rank.
 */
public final class Planner {
    /** On one node a signal is a single store, so fewer rounds of more signals finish sooner. */
    private static final int ON_NODE_BARRIER_RADIX = 4;

    private final Schedule.Builder schedule = new Schedule.Builder();
    private final Placement placement;
    private final Shape shape;
    private final Members all;

    private Planner(Placement placement, Shape shape) {
        this.placement = placement;
        this.shape = shape;
        this.all = placement.all();
    }

    /** The schedule of the rank whose view {@code placement} is. */
    public static Schedule plan(Placement placement, Shape shape) {
        Planner planner = new Planner(placement, shape);
        planner.emit();
        return planner.schedule.build();
    }

    private void emit() {
        long vector = shape.inPlace ? OUTPUT : INPUT;
        switch (shape.pattern) {
            case BARRIER -> barrier();
            case BROADCAST -> broadcast(all.me() == shape.root ? INPUT : OUTPUT);
            case GATHER -> {
                Blocks blocks = evenBlocks();
                among(all).gather(shape.root, contribution(blocks), OUTPUT, blocks);
            }
            case GATHER_VARYING ->
                    among(all)
                            .gatherDirectly(
                                    shape.root, contribution(shape.received), shape.bytes, OUTPUT, shape.received);
            case SCATTER -> {
                Blocks blocks = evenBlocks();
                among(all).scatter(shape.root, INPUT, blocks, share(blocks));
            }
            case SCATTER_VARYING ->
                    among(all).scatterDirectly(shape.root, INPUT, shape.sent, share(shape.sent), shape.bytes);
            case ALL_GATHER -> allGather(evenBlocks());
            case ALL_GATHER_VARYING -> allGather(shape.received);
            case NODE_ALL_GATHER -> {
                Members node = placement.onThisNode();
                among(node).allGather(INPUT, OUTPUT, Blocks.even(node.size(), shape.bytes));
            }
            case ALL_TO_ALL -> among(all).allToAll(INPUT, OUTPUT, shape.bytes);
            case ALL_TO_ALL_VARYING -> among(all).allToAllDirectly(INPUT, shape.sent, OUTPUT, shape.received);
            case NEIGHBOUR_ALL_GATHER -> exchangeWithNeighbours(true);
            case NEIGHBOUR_ALL_TO_ALL -> exchangeWithNeighbours(false);
            case REDUCE -> reduce(vector);
            case ALL_REDUCE -> allReduce(vector);
            case REDUCE_SCATTER -> reducing(all).reduceScatter(INPUT, shape.sent, OUTPUT);
            case SCAN -> reducing(all).scan(vector, OUTPUT, true);
            case EXCLUSIVE_SCAN -> reducing(all).scan(vector, OUTPUT, false);
        }
    }

    private void barrier() {
        if (!placement.hasTwoLevels()) {
            among(all).barrier(placement.isOneNode() ? ON_NODE_BARRIER_RADIX : 2);
            return;
        }
        Members node = placement.onThisNode();
        among(node).gather(0, INPUT, OUTPUT, Blocks.even(node.size(), 0));
        if (node.me() == 0) {
            among(placement.leaders(0)).barrier(2);
        }
        among(node).broadcast(0, OUTPUT, 0);
    }

    private void broadcast(long data) {
        if (!placement.hasTwoLevels()) {
            among(all).broadcast(shape.root, data, shape.bytes);
            return;
        }
        Members leaders = placement.leaders(shape.root);
        if (leaders.me() >= 0) {
            among(leaders).broadcast(placement.nodeOf(shape.root), data, shape.bytes);
        }
        among(placement.onThisNode()).broadcast(placement.leaderOnThisNode(shape.root), data, shape.bytes);
    }

    private void allGather(Blocks blocks) {
        if (!placement.hasTwoLevels() || !placement.isInRankOrder()) {
            among(all).allGather(contribution(blocks), OUTPUT, blocks);
            return;
        }
        Members node = placement.onThisNode();
        Blocks ofThisNode = blocks.slice(node.rank(0), node.rank(0) + node.size());
        among(node).gather(0, contribution(blocks), OUTPUT, ofThisNode);
        if (node.me() == 0) {
            among(placement.leaders(0)).allGather(OUTPUT + ofThisNode.start(0), OUTPUT, placement.byNode(blocks));
        }
        among(node).broadcast(0, OUTPUT + blocks.start(0), blocks.total());
    }

    private void reduce(long input) {
        if (!reducesByNode()) {
            reducing(all).reduce(shape.root, input, OUTPUT);
            return;
        }
        Members leaders = placement.leaders(shape.root);
        long ofThisNode = leaders.me() >= 0 && all.me() != shape.root ? schedule.scratch(shape.bytes) : OUTPUT;
        reducing(placement.onThisNode()).reduce(placement.leaderOnThisNode(shape.root), input, ofThisNode);
        if (leaders.me() >= 0) {
            reducing(leaders).reduce(placement.nodeOf(shape.root), ofThisNode, OUTPUT);
        }
    }

    private void allReduce(long input) {
        if (!reducesByNode()) {
            reducing(all).allReduce(input, OUTPUT);
            return;
        }
        Members node = placement.onThisNode();
        long ofThisNode = node.me() == 0 ? schedule.scratch(shape.bytes) : OUTPUT;
        reducing(node).reduce(0, input, ofThisNode);
        if (node.me() == 0) {
            reducing(placement.leaders(0)).allReduce(ofThisNode, OUTPUT);
        }
        among(node).broadcast(0, OUTPUT, shape.bytes);
    }

    private boolean reducesByNode() {
        return placement.hasTwoLevels() && (shape.commutes || placement.isInRankOrder());
    }

    private void exchangeWithNeighbours(boolean sameForAll) {
        Neighbours neighbours = Objects.requireNonNull(shape.neighbours);
        for (int block = 0; block < neighbours.outDegree(); block++) {
            int destination = neighbours.destination(block);
            if (destination >= 0 && sameForAll) {
                schedule.send(destination, INPUT, shape.bytes);
            } else if (destination >= 0) {
                schedule.send(destination, INPUT + shape.sent.start(block), shape.sent.length(block));
            }
        }
        for (int nth = 0; nth < neighbours.inDegree(); nth++) {
            int block = neighbours.blockOfArrival(nth);
            int source = neighbours.source(block);
            if (source >= 0) {
                schedule.receive(source, OUTPUT + shape.received.start(block), shape.received.length(block));
            }
        }
    }

    /** Where this rank's block of a gather comes from. */
    private long contribution(Blocks blocks) {
        return shape.inPlace ? OUTPUT + blocks.start(all.me()) : INPUT;
    }

    /** Where this rank's block of a scatter goes. */
    private long share(Blocks blocks) {
        return shape.inPlace ? INPUT + blocks.start(all.me()) : OUTPUT;
    }

    private Blocks evenBlocks() {
        return Blocks.even(all.size(), shape.bytes);
    }

    private Movement among(Members members) {
        return new Movement(schedule, members);
    }

    private Reducing reducing(Members members) {
        return new Reducing(schedule, members, shape.bytes, shape.unit);
    }
}
