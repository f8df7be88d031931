package casement.tests.coll;

import static casement.tests.Errors.assertError;
import static casement.tests.coll.CommunicatorTest.worldRanksOf;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import mpi.CartComm;
import mpi.CartParms;
import mpi.Comm;
import mpi.DistGraphNeighbors;
import mpi.GraphComm;
import mpi.GraphParms;
import mpi.MPI;
import mpi.ShiftParms;
import mpi.junit.MpiTest;
import org.junit.jupiter.api.Test;

@OnEveryPlacement
class TopologyTest {
    private static final int UNTOUCHED = -7;

    @MpiTest(ranks = 8, nodes = 3)
    void aGridKnowsItsCoordinatesShiftsAndSlices() {
        int rank = MPI.COMM_WORLD.getRank();
        try (CartComm grid = MPI.COMM_WORLD.createCart(new int[] {2, 3}, new boolean[] {false, true}, true)) {
            assertThat(grid.isNull()).isEqualTo(rank >= 6);
            if (grid.isNull()) {
                return;
            }
            int y = rank / 3;
            int x = rank % 3;
            CartParms shape = grid.getTopo();
            assertThat(grid.getTopology()).isEqualTo(MPI.CART);
            assertThat(
                            List.of(
                                    shape.getDimCount(),
                                    shape.getDim(0),
                                    shape.getDim(1),
                                    shape.getCoord(0),
                                    shape.getCoord(1)))
                    .containsExactly(2, 2, 3, y, x);
            assertThat(List.of(shape.getPeriod(0), shape.getPeriod(1))).containsExactly(false, true);
            assertThat(grid.getCoords(5)).containsExactly(1, 2);
            assertThat(grid.getRank(new int[] {1, -4})).isEqualTo(5);
            assertThat(ends(grid.shift(0, 1)))
                    .containsExactly(y == 0 ? MPI.PROC_NULL : x, y == 0 ? 3 + x : MPI.PROC_NULL);
            assertThat(ends(grid.shift(1, Integer.MIN_VALUE)))
                    .containsExactly(3 * y + (x + 2) % 3, 3 * y + (x + 1) % 3);
            assertThat(grid.map(new int[] {4}, new boolean[1])).isEqualTo(rank < 4 ? rank : MPI.UNDEFINED);
            try (CartComm column = grid.sub(new boolean[] {true, false});
                    CartComm point = grid.sub(new boolean[2])) {
                assertThat(worldRanksOf(column)).containsExactly(x, 3 + x);
                assertThat(column.getTopo().getDim(0)).isEqualTo(2);
                assertThat(List.of(point.getSize(), point.getTopo().getDimCount())).containsExactly(1, 0);
            }
            assertError(MPI.ERR_ARG, () -> grid.getRank(new int[] {2, 0}), "[2, 0]");
            assertError(MPI.ERR_RANK, () -> grid.getCoords(6));
            assertError(MPI.ERR_DIMS, () -> grid.shift(2, 1));
            assertError(MPI.ERR_ARG, () -> grid.sub(new boolean[1]));
        }
    }

    @MpiTest(ranks = 1)
    void createDimsFillsTheZeros() {
        int[] dims = {0, 5, 0, 0};
        CartComm.createDims(120, dims);
        assertThat(dims).containsExactly(4, 5, 3, 2);
        assertError(MPI.ERR_DIMS, () -> CartComm.createDims(7, new int[] {0, 3}), "[0, 3]");
        assertError(MPI.ERR_DIMS, () -> CartComm.createDims(6, new int[] {3}));
        assertError(MPI.ERR_DIMS, () -> CartComm.createDims(6, new int[] {-1, 0}));
    }

    @Test
    void blocksOnAGridComeFromTheSideThatTheyWereSentTo() {
        int[] dims = new int[3];
        CartComm.createDims(MPI.COMM_WORLD.getSize(), dims);
        for (boolean periodic : new boolean[] {true, false}) {
            try (CartComm grid = MPI.COMM_WORLD.createCart(dims, new boolean[] {periodic, true, false}, false)) {
                int[] sources =
                        IntStream.range(0, 3)
                                .flatMap(dimension -> IntStream.of(ends(grid.shift(dimension, 1))))
                                .toArray();
                checkNeighbourhood(grid, sources, IntStream.range(0, 6).map(i -> i ^ 1).toArray(), 6);
            }
        }
    }

    @Test
    void aGraphJoinsAStarsCentreToItsPoints() {
        int rank = MPI.COMM_WORLD.getRank();
        int size = MPI.COMM_WORLD.getSize();
        int[] index = IntStream.range(size - 1, 2 * size - 1).toArray();
        int[] edges = Arrays.copyOf(IntStream.range(1, size).toArray(), 2 * size - 2);
        try (GraphComm star = MPI.COMM_WORLD.createGraph(index, edges, false)) {
            GraphParms graph = star.getDims();
            assertThat(star.getTopology()).isEqualTo(MPI.GRAPH);
            assertThat(IntStream.range(0, graph.getIndexCount()).map(graph::getIndex).toArray()).containsExactly(index);
            assertThat(IntStream.range(0, graph.getEdgeCount()).map(graph::getEdge).toArray()).containsExactly(edges);
            assertThat(star.map(new int[1], new int[0])).isEqualTo(rank == 0 ? 0 : MPI.UNDEFINED);
            int[] neighbours = rank == 0 ? IntStream.range(1, size).toArray() : new int[1];
            assertThat(star.getNeighbors(rank)).containsExactly(neighbours);
            checkNeighbourhood(star, neighbours, rank == 0 ? new int[size] : new int[] {rank - 1}, neighbours.length);
            assertError(MPI.ERR_TOPOLOGY, star::getDistGraphNeighbors);
            assertError(MPI.ERR_RANK, () -> star.getNeighbors(size));
        }
    }

    @Test
    void aDistributedGraphMayBeNamedByAnyRankOrByItsEnds() {
        int rank = MPI.COMM_WORLD.getRank();
        int size = MPI.COMM_WORLD.getSize();
        int next = (rank + 1) % size;
        int previous = (rank + size - 1) % size;
        // Two parallel edges from each rank to the next. Each rank names those of its successor.
        int[] source = {next};
        int[] degree = {2};
        int[] targets = {(next + 1) % size, (next + 1) % size};
        int[] in = {previous, previous};
        int[] out = {next, next};
        List<GraphComm> rings =
                List.of(
                        MPI.COMM_WORLD.createDistGraph(
                                source, degree, targets, new int[] {next, 50}, MPI.INFO_NULL, false),
                        MPI.COMM_WORLD.createDistGraph(source, degree, targets, MPI.INFO_NULL, false),
                        MPI.COMM_WORLD.createDistGraphAdjacent(
                                in, new int[] {previous, 50}, out, new int[] {rank, 50}, MPI.INFO_NULL, false),
                        MPI.COMM_WORLD.createDistGraphAdjacent(in, out, MPI.INFO_NULL, false));
        for (int i = 0; i < rings.size(); i++) {
            try (GraphComm ring = rings.get(i)) {
                DistGraphNeighbors edges = ring.getDistGraphNeighbors();
                boolean weighted = i % 2 == 0;
                assertThat(ring.getTopology()).isEqualTo(MPI.DIST_GRAPH);
                assertThat(edges.isWeighted()).isEqualTo(weighted);
                assertThat(
                                List.of(
                                        edges.getInDegree(),
                                        edges.getOutDegree(),
                                        edges.getSource(1),
                                        edges.getDestination(1)))
                        .containsExactly(2, 2, previous, next);
                assertThat(List.of(edges.getSourceWeight(0), edges.getDestinationWeight(0), edges.getSourceWeight(1)))
                        .isEqualTo(weighted ? List.of(previous, rank, 50) : List.of(1, 1, 1));
                checkNeighbourhood(ring, in, new int[] {0, 1}, 2);
                assertError(MPI.ERR_TOPOLOGY, ring::getDims);
            }
        }
    }

    @MpiTest(ranks = 2)
    void everyKindOfDuplicateKeepsTheTopology() {
        try (CartComm grid = MPI.COMM_WORLD.createCart(new int[] {2}, new boolean[1], false);
                GraphComm graph = MPI.COMM_WORLD.createGraph(new int[] {1, 2}, new int[] {1, 0}, false)) {
            CartComm lateGrid = grid.iDup();
            GraphComm lateGraph = graph.iDup();
            lateGrid.getRequest().waitFor();
            lateGraph.getRequest().waitFor();
            for (CartComm copy : List.of(grid.dup(), grid.clone(), grid.dupWithInfo(MPI.INFO_NULL), lateGrid)) {
                assertThat(copy.getCoords(1)).containsExactly(1);
                copy.free();
            }
            for (GraphComm copy : List.of(graph.dup(), graph.clone(), graph.dupWithInfo(MPI.INFO_NULL), lateGraph)) {
                assertThat(copy.getNeighbors(0)).containsExactly(1);
                copy.free();
            }
        }
    }

    @MpiTest(ranks = 2)
    void refusesTopologiesThatCannotBe() {
        var world = MPI.COMM_WORLD;
        int[] none = {};
        int[] one = {1};
        assertError(MPI.ERR_ARG, () -> world.createCart(new int[] {65_536, 65_536}, new boolean[2], false), "2 ranks");
        assertError(MPI.ERR_DIMS, () -> world.createCart(new int[] {0}, new boolean[1], false));
        assertError(MPI.ERR_ARG, () -> world.createCart(one, null, false), "periods");
        assertError(MPI.ERR_ARG, () -> world.createGraph(new int[3], none, false), "3 nodes");
        assertError(MPI.ERR_ARG, () -> world.createGraph(new int[] {1, 0}, one, false), "index[1]");
        assertError(MPI.ERR_RANK, () -> world.createGraph(one, one, false));
        assertError(MPI.ERR_RANK, () -> world.createDistGraph(one, one, new int[] {2}, MPI.INFO_NULL, false));
        assertError(
                MPI.ERR_ARG,
                () -> world.createDistGraph(one, new int[] {Integer.MAX_VALUE}, one, MPI.INFO_NULL, false));
        assertError(
                MPI.ERR_ARG,
                () -> world.createDistGraphAdjacent(one, new int[] {-1}, none, none, MPI.INFO_NULL, false));
        assertError(MPI.ERR_TOPOLOGY, () -> world.neighborAllGather(one, 1, MPI.INT, one, 1, MPI.INT));
        try (GraphComm oneWay = world.createGraph(new int[] {1, 1}, one, false)) {
            assertError(
                    MPI.ERR_TOPOLOGY,
                    () -> oneWay.neighborAllGather(one, 1, MPI.INT, new int[1], 1, MPI.INT),
                    "0 and 1");
        }
        assertThat(world.createGraph(none, none, false).isNull()).isTrue();
    }

    private static int[] ends(ShiftParms shift) {
        return new int[] {shift.getRankSource(), shift.getRankDest()};
    }

    /**
     * Runs all eight collectives, often enough to use shared memory too. Block i is block {@code sentAs[i]} of its
     * source.
     */
    private static void checkNeighbourhood(Comm comm, int[] sources, int[] sentAs, int outDegree) {
        int in = sources.length;
        int[] mine = IntStream.range(0, Math.max(1, outDegree)).map(i -> 100 * comm.getRank() + i).toArray();
        int[] gathered = IntStream.of(sources).map(source -> source < 0 ? UNTOUCHED : 100 * source).toArray();
        int[] exchanged =
                IntStream.range(0, in).map(i -> sources[i] < 0 ? UNTOUCHED : gathered[i] + sentAs[i]).toArray();
        int[] ones = IntStream.generate(() -> 1).limit(in + outDegree).toArray();
        int[] forwards = IntStream.range(0, outDegree).toArray();
        int[] backwards = IntStream.range(0, in).map(i -> in - 1 - i).toArray();
        for (int round = 0; round < 5; round++) {
            int[][] got = new int[8][in];
            Arrays.stream(got).forEach(blocks -> Arrays.fill(blocks, UNTOUCHED));
            comm.neighborAllGather(mine, 1, MPI.INT, got[0], 1, MPI.INT);
            comm.iNeighborAllGather(mine, 1, MPI.INT, got[1], 1, MPI.INT).waitFor();
            comm.neighborAllToAll(mine, 1, MPI.INT, got[2], 1, MPI.INT);
            comm.iNeighborAllToAll(mine, 1, MPI.INT, got[3], 1, MPI.INT).waitFor();
            comm.neighborAllGatherv(mine, 1, MPI.INT, got[4], ones, backwards, MPI.INT);
            comm.iNeighborAllGatherv(mine, 1, MPI.INT, got[5], ones, backwards, MPI.INT).waitFor();
            comm.neighborAllToAllv(mine, ones, forwards, MPI.INT, got[6], ones, backwards, MPI.INT);
            comm.iNeighborAllToAllv(mine, ones, forwards, MPI.INT, got[7], ones, backwards, MPI.INT).waitFor();
            for (int call = 0; call < got.length; call++) {
                int[] blocks = got[call];
                assertThat(call < 4 ? blocks : IntStream.of(backwards).map(i -> blocks[i]).toArray())
                        .as("call %d", call)
                        .containsExactly(call % 4 < 2 ? gathered : exchanged);
            }
        }
    }
}
