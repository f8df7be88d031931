package suite;

import java.nio.ByteBuffer;
import mpi.MPI;

/** The allocation of library memory, beside the JDK's. */
final class Allocation {
    /** Keeps the compiler from dropping an allocation. */
    static Object sink = "";

    private Allocation() {}

    static void run(Harness harness) {
        harness.atOrigin("memory/new_double_buffer", Double.BYTES, () -> sink = MPI.newDoubleBuffer(1));
        harness.atOrigin("memory/allocate_direct", Double.BYTES, () -> sink = ByteBuffer.allocateDirect(8));
        for (long bytes : new long[] {4096, 64 << 20}) {
            harness.atOrigin("memory/alloc_and_free", bytes, () -> MPI.freeMem(MPI.allocMem(bytes)));
        }
    }
}
