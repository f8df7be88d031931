package suite;

import static suite.Harness.WORLD;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.stream.IntStream;
import mpi.CartComm;
import mpi.Datatype;
import mpi.MPI;

/** Every collective, on all the job's ranks. A size is that of one rank's block. Neighbours are those on a ring. */
final class Collectives {
    private static final int[] SIZES = {8, 1000, 100_000};
    private static final int RANKS = WORLD.getSize();
    private static final Datatype TYPE = MPI.DOUBLE;

    private final Harness harness;
    private final int bytes;
    private final int n;
    private final ByteBuffer in;
    private final ByteBuffer out;
    private final int[] counts = new int[RANKS];
    private final int[] places;

    private Collectives(Harness harness, int bytes) {
        this.harness = harness;
        this.bytes = bytes;
        n = bytes / Double.BYTES;
        in = Kind.library(bytes * RANKS);
        out = Kind.library(bytes * RANKS);
        Arrays.fill(counts, n);
        places = IntStream.range(0, RANKS).map(rank -> rank * n).toArray();
    }

    static void run(Harness harness) {
        harness.everywhere("collective/barrier", 0, WORLD::barrier);
        harness.everywhere("collective/ibarrier", 0, () -> WORLD.iBarrier().waitFor());
        try (CartComm ring = WORLD.createCart(new int[] {RANKS}, new boolean[] {true}, false)) {
            for (int bytes : SIZES) {
                Collectives cases = new Collectives(harness, bytes);
                cases.rooted();
                cases.exchanges();
                cases.reductions();
                cases.neighbourhood(ring);
            }
        }
    }

    private void rooted() {
        time("bcast", () -> WORLD.bcast(in, n, TYPE, 0));
        time("ibcast", () -> WORLD.iBcast(in, n, TYPE, 0).waitFor());
        time("gather", () -> WORLD.gather(in, n, TYPE, out, n, TYPE, 0));
        time("gatherv", () -> WORLD.gatherv(in, n, TYPE, out, counts, places, TYPE, 0));
        time("scatter", () -> WORLD.scatter(in, n, TYPE, out, n, TYPE, 0));
        time("scatterv", () -> WORLD.scatterv(in, counts, places, TYPE, out, n, TYPE, 0));
    }

    private void exchanges() {
        time("allgather", () -> WORLD.allGather(in, n, TYPE, out, n, TYPE));
        time("allgatherv", () -> WORLD.allGatherv(in, n, TYPE, out, counts, places, TYPE));
        time("alltoall", () -> WORLD.allToAll(in, n, TYPE, out, n, TYPE));
        time("ialltoall", () -> WORLD.iAllToAll(in, n, TYPE, out, n, TYPE).waitFor());
        time("alltoallv", () -> WORLD.allToAllv(in, counts, places, TYPE, out, counts, places, TYPE));
        int[] offsets = Arrays.stream(places).map(place -> place * Double.BYTES).toArray();
        Datatype[] types = new Datatype[RANKS];
        Arrays.fill(types, TYPE);
        time("alltoallw", () -> WORLD.allToAllw(in, counts, offsets, types, out, counts, offsets, types));
    }

    private void reductions() {
        time("reduce", () -> WORLD.reduce(in, out, n, TYPE, MPI.SUM, 0));
        time("allreduce", () -> WORLD.allReduce(in, out, n, TYPE, MPI.SUM));
        time("iallreduce", () -> WORLD.iAllReduce(in, out, n, TYPE, MPI.SUM).waitFor());
        time("reduce_scatter", () -> WORLD.reduceScatter(in, out, counts, TYPE, MPI.SUM));
        time("reduce_scatter_block", () -> WORLD.reduceScatterBlock(in, out, n, TYPE, MPI.SUM));
        time("scan", () -> WORLD.scan(in, out, n, TYPE, MPI.SUM));
        time("exscan", () -> WORLD.exScan(in, out, n, TYPE, MPI.SUM));
    }

    private void neighbourhood(CartComm ring) {
        int[] two = {n, n};
        int[] sides = {0, n};
        time("neighbor_allgather", () -> ring.neighborAllGather(in, n, TYPE, out, n, TYPE));
        time("neighbor_allgatherv", () -> ring.neighborAllGatherv(in, n, TYPE, out, two, sides, TYPE));
        time("neighbor_alltoall", () -> ring.neighborAllToAll(in, n, TYPE, out, n, TYPE));
        time("neighbor_alltoallv", () -> ring.neighborAllToAllv(in, two, sides, TYPE, out, two, sides, TYPE));
    }

    private void time(String name, Runnable call) {
        harness.everywhere("collective/" + name, bytes, call);
    }
}
