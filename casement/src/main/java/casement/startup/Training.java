package casement.startup;

import java.lang.foreign.MemorySegment;
import java.nio.DoubleBuffer;
import mpi.Intracomm;
import mpi.MPI;
import mpi.Request;
import mpi.Win;

/**
 * The job from which {@code bin/mpirun} makes the ranks' AOT cache. Every class that it uses is ready when a rank
 * starts, and costs every rank a little, so it keeps to what most programs do. Its data is too small for the vector
 * kernels, whose module must not be loaded while the cache is made.
 */
public final class Training {
    private Training() {}

    /** Rank 0 is recorded. With three ranks on two nodes, it uses both shared memory and TCP. */
    public static void main(String[] arguments) {
        MPI.Init(arguments);
        Intracomm world = MPI.COMM_WORLD;
        int previous = (world.getRank() + world.getSize() - 1) % world.getSize();
        exchangeMessages(world, previous);
        try (Win window = Win.allocate(Long.BYTES, 1, MPI.INFO_NULL, world)) {
            access(window, previous, 0);
        }
        MemorySegment memory = MPI.allocMem(Long.BYTES);
        try (Win window = Win.create(memory, 1, MPI.INFO_NULL, world)) {
            access(window, previous, 0);
        }
        try (Win window = Win.createDynamic(MPI.INFO_NULL, world)) {
            long[] regions = new long[world.getSize()];
            world.allGather(new long[] {window.attach(memory)}, 1, MPI.LONG, regions, 1, MPI.LONG);
            access(window, previous, regions[previous]);
            window.detach(memory);
        }
        MPI.freeMem(memory);
        System.out.printf("rank %d on %s%n", world.getRank(), MPI.getProcessorName());
        MPI.Finalize();
    }

    private static void exchangeMessages(Intracomm world, int previous) {
        DoubleBuffer buffer = MPI.newDoubleBuffer(1);
        double[] array = new double[1];
        Request receive = world.iRecv(buffer, 1, MPI.DOUBLE, MPI.ANY_SOURCE, 0);
        world.send(array, 1, MPI.DOUBLE, previous, 0);
        receive.waitFor();
        world.bcast(array, 1, MPI.DOUBLE, 0);
        world.reduce(array, buffer, 1, MPI.DOUBLE, MPI.MAX, 0);
        world.allReduce(buffer, array, 1, MPI.DOUBLE, MPI.SUM);
        world.barrier();
    }

    private static void access(Win window, int target, long displacement) {
        long[] word = new long[1];
        window.fence(0);
        window.put(word, 1, MPI.LONG, target, displacement, 1, MPI.LONG);
        window.fence(MPI.MODE_NOSUCCEED);
        try (Win.Epoch _ = window.lock(MPI.LOCK_SHARED, target, 0)) {
            window.accumulate(word, 1, MPI.LONG, target, displacement, 1, MPI.LONG, MPI.SUM);
            window.fetchAndAdd(target, displacement, 1);
            window.flush(target);
            window.get(word, 1, MPI.LONG, target, displacement, 1, MPI.LONG);
        }
        MPI.COMM_WORLD.barrier();
    }
}
