import java.io.IOException;
import mpi.MPI;
import suite.Options;
import suite.Suite;

/**
 * Latency, bandwidth and message rate of every kind of call. See README.md beside this file.
 *
 * <pre>bin/mpirun -np 2 bench/Bench.java [quick] [cases=REGEX] [csv=FILE] [round=MILLISECONDS] [threads=N]</pre>
 */
public final class Bench {
    private Bench() {}

    public static void main(String[] args) throws IOException {
        Options options = Options.parse(args);
        MPI.InitThread(args, options.threads() > 0 ? MPI.THREAD_MULTIPLE : MPI.THREAD_SINGLE);
        Suite.run(options);
        MPI.Finalize();
    }
}
