import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Locale;
import mpi.MPI;

/**
 * Times the allocation of library memory beside the JDK's. Run it with {@code bin/mpirun -np 1 bench/Allocation.java}.
 */
public final class Allocation {
    private static final int ROUNDS = 7;

    /** Keeps the compiler from dropping an allocation. */
    static Object sink = "";

    private Allocation() {}

    public static void main(String[] args) {
        MPI.Init(args);
        report("MPI.newDoubleBuffer(1)", 500_000, () -> sink = MPI.newDoubleBuffer(1));
        report("ByteBuffer.allocateDirect(8)", 200_000, () -> sink = ByteBuffer.allocateDirect(8));
        report("allocMem and freeMem, 4 KiB", 2_000, () -> MPI.freeMem(MPI.allocMem(4096)));
        report("allocMem and freeMem, 64 MiB", 5, () -> MPI.freeMem(MPI.allocMem(64 << 20)));
        MPI.Finalize();
    }

    /** Prints the median of several rounds, which leaves out the first ones, in which the compiler works. */
    private static void report(String name, int repeats, Runnable step) {
        double[] nanos = new double[ROUNDS];
        for (int round = 0; round < ROUNDS; round++) {
            long start = System.nanoTime();
            for (int i = 0; i < repeats; i++) {
                step.run();
            }
            nanos[round] = (System.nanoTime() - start) / (double) repeats;
        }
        Arrays.sort(nanos);
        System.out.printf(Locale.ROOT, "%-32s %,14.0f ns%n", name, nanos[ROUNDS / 2]);
    }
}
