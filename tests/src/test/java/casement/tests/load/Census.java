package casement.tests.load;

import java.lang.foreign.MemorySegment;
import java.util.LinkedHashMap;
import java.util.Map;
import mpi.Intracomm;
import mpi.MPI;
import mpi.Win;

/**
 * Prints what the average rank holds after it has used only its neighbour, and after every rank has
 * used every other. These are the figures of {@code docs/scaling.md}, so it needs nothing but the product to run.
 */
final class Census {
    private final Intracomm world = MPI.COMM_WORLD;
    private final Map<String, Long> figures = new LinkedHashMap<>();

    private Census() {}

    public static void main(String[] args) {
        MPI.Init(args);
        new Census().take();
        MPI.Finalize();
    }

    private void take() {
        figures.put("init.cpuMillis", ProcessHandle.current().info().totalCpuDuration().orElseThrow().toMillis());
        int size = world.getSize();
        // An array makes ranks of one node use their rings.
        long[] counter = new long[1];
        try (Win win = Win.create(MemorySegment.ofArray(counter), 1, MPI.INFO_NULL, world)) {
            win.fence(0);
            win.addLong((world.getRank() + 1) % size, 0, 1);
            record("neighbours", win);
            for (int target = 0; target < size; target++) {
                win.addLong(target, 0, 1);
            }
            record("everybody", win);
        }
        if (counter[0] != size + 1) {
            throw new AssertionError(counter[0] + " additions arrived from " + size + " ranks");
        }
        figures.forEach(this::printMean);
    }

    private void record(String phase, Win win) {
        win.fence(0);
        Footprint footprint = Footprint.measure();
        figures.put(phase + ".heapKib", footprint.heapKib());
        figures.put(phase + ".privateKib", footprint.privateKib());
        figures.put(phase + ".sharedKib", footprint.sharedKib());
        figures.put(phase + ".mappings", (long) footprint.mappings());
        figures.put(phase + ".descriptors", (long) footprint.descriptors());
        figures.put(phase + ".threads", (long) footprint.threads());
        win.fence(0);
    }

    private void printMean(String name, long mine) {
        long[] sum = {mine};
        world.allReduce(sum, 1, MPI.LONG, MPI.SUM);
        if (world.getRank() == 0) {
            System.out.println(name + "=" + Math.round((double) sum[0] / world.getSize()));
        }
    }
}
