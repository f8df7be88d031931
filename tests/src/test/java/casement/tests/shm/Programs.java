package casement.tests.shm;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import casement.memory.LibraryMemory;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import mpi.MPI;
import mpi.MPIException;

/** The programs that these tests run in processes of their own. */
final class Programs {
    static final int MIB = 1 << 20;

    private Programs() {}

    /** Prints the peak resident MiB of two loops, then what is resident with and without a large block. */
    static final class Reclaim {
        public static void main(String[] args) throws IOException {
            for (int i = 0; i < 200; i++) {
                MPI.freeMem(touch(MPI.allocMem(40 * MIB)));
            }
            for (int i = 0; i < 200; i++) {
                touch(MemorySegment.ofBuffer(MPI.newByteBuffer(40 * MIB)));
            }
            System.out.println(statusMib("VmHWM:"));
            MemorySegment large = touch(MPI.allocMem(400 * MIB));
            System.out.println(statusMib("VmRSS:"));
            MPI.freeMem(large);
            System.out.println(statusMib("VmRSS:"));
        }

        private static long statusMib(String key) throws IOException {
            return Files.readAllLines(Path.of("/proc/self/status")).stream()
                    .filter(line -> line.startsWith(key))
                    .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")) / 1024)
                    .sum();
        }
    }

    /** Allocates and touches each size in MiB, and prints how that went. */
    static final class Allocate {
        public static void main(String[] args) {
            MPI.Init(args);
            MPI.COMM_WORLD.setErrhandler(MPI.ERRORS_RETURN);
            touch(MemorySegment.ofBuffer(MPI.newDoubleBuffer(1)));
            for (String mib : args) {
                try {
                    MPI.freeMem(touch(MPI.allocMem(Long.parseLong(mib) * MIB)));
                    System.out.println("allocated " + mib);
                } catch (MPIException e) {
                    System.out.println(
                            (e.getErrorClass() == MPI.ERR_NO_MEM ? "refused: " : "failed: ") + e.getMessage());
                }
            }
            MPI.COMM_WORLD.barrier();
            MPI.Finalize();
        }
    }

    /** Prints with whom each rank shares memory, and the sum of all ranks, which needs a route to each. */
    static final class Neighbours {
        public static void main(String[] args) {
            MPI.Init(args);
            int[] sum = {MPI.COMM_WORLD.getRank()};
            MPI.COMM_WORLD.allReduce(sum, 1, MPI.INT, MPI.SUM);
            System.out.println(
                    MPI.COMM_WORLD.getRank()
                            + " shares "
                            + IntStream.range(0, MPI.COMM_WORLD.getSize())
                                    .filter(LibraryMemory::shares)
                                    .boxed()
                                    .toList()
                            + " sum "
                            + sum[0]);
            MPI.Finalize();
        }
    }

    /** Allocates, joins the job if it is given an argument, prints its process id and waits to be killed. */
    static final class Linger {
        public static void main(String[] args) throws InterruptedException {
            touch(MPI.allocMem(MIB));
            if (args.length > 0) {
                MPI.Init(args);
            }
            System.out.println(ProcessHandle.current().pid());
            Thread.sleep(120_000);
        }
    }

    private static MemorySegment touch(MemorySegment memory) {
        for (long at = 0; at < memory.byteSize(); at += 4096) {
            if (memory.get(JAVA_BYTE, at) != 0) {
                throw new AssertionError("new memory is not zero at " + at);
            }
            memory.set(JAVA_BYTE, at, (byte) 1);
        }
        return memory;
    }
}
