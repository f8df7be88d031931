package suite;

import java.io.IOException;
import mpi.MPI;

/** All the cases, in the order in which they run. */
public final class Suite {
    private Suite() {}

    public static void run(Options options) throws IOException {
        if (MPI.COMM_WORLD.getSize() < 2) {
            throw new IllegalArgumentException("the benchmarks need at least 2 ranks");
        }
        try (Report report = new Report(options)) {
            Harness harness = new Harness(options, report);
            Headline.run(harness);
            BufferKinds.run(harness);
            Forms.run(harness);
            Operators.run(harness);
            Datatypes.run(harness);
            Regions.run(harness);
            Collectives.run(harness);
            Contention.run(harness, options.threads());
            Allocation.run(harness);
            if (report.isEmpty() && Harness.IS_ORIGIN) {
                System.err.println("no case matches " + options.cases());
            }
        }
    }
}
