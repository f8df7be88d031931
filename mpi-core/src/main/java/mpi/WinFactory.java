package mpi;

import casement.error.ErrorClass;
import casement.job.Job;
import casement.memory.Buffers;
import casement.window.Flavor;
import casement.window.Hints;
import casement.window.Window;
import casement.window.WindowBuilder;
import java.lang.foreign.MemorySegment;
import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/** Checks the arguments of the calls that make a window. Their errors go to the communicator's handler. */
final class WinFactory {
    private WinFactory() {}

    static Window allocate(String call, Flavor flavor, long bytes, long unit, Info info, Comm comm) {
        try {
            WindowBuilder builder = builder(call, flavor, bytes, unit, info, comm);
            return flavor == Flavor.SHARED
                    ? builder.allocateShared(bytes, (int) unit)
                    : builder.allocate(bytes, (int) unit);
        } catch (RuntimeException e) {
            throw raise(call, comm, e);
        }
    }

    /** @param bytes what the user says the size is. No more than the memory has is exposed */
    static Window create(String call, @Nullable Object base, long bytes, long unit, Info info, Comm comm) {
        try {
            WindowBuilder builder = builder(call, Flavor.CREATE, bytes, unit, info, comm);
            MemorySegment memory = base == null && bytes == 0 ? MemorySegment.NULL : exposable(base);
            return builder.over(
                    memory.asSlice(0, Math.min(bytes, memory.byteSize())), Buffers.isNativeOrder(base), (int) unit);
        } catch (RuntimeException e) {
            throw raise(call, comm, e);
        }
    }

    static Window dynamic(String call, Info info, Comm comm) {
        try {
            return builder(call, Flavor.DYNAMIC, 0, 1, info, comm).dynamic();
        } catch (RuntimeException e) {
            throw raise(call, comm, e);
        }
    }

    /** Translates the flavour of Open MPI's allocating constructor. */
    static Flavor allocatedFlavor(int flavor, Comm comm) {
        if (flavor != Win.FLAVOR_PRIVATE && flavor != Win.FLAVOR_SHARED) {
            throw raise(
                    "new Win",
                    comm,
                    ErrorClass.ARG.error("flavor %d is neither FLAVOR_PRIVATE nor FLAVOR_SHARED", flavor));
        }
        return flavor == Win.FLAVOR_SHARED ? Flavor.SHARED : Flavor.ALLOCATE;
    }

    /** Open MPI's constructors count in elements of a buffer. */
    static long inBytes(int elements, @Nullable Buffer base) {
        return (long) elements * (base == null ? 1 : Buffers.elementSize(base));
    }

    /** The memory of a container, if other ranks can be let at it. */
    static MemorySegment exposable(@Nullable Object base) {
        MemorySegment memory = Buffers.segment(base);
        if (!memory.scope().isAlive()) {
            throw ErrorClass.BUFFER.error("the memory has been freed, or its arena closed");
        }
        if (Buffers.isConfined(memory)) {
            throw ErrorClass.BUFFER.error(
                    "memory of a confined arena cannot be in a window, since another thread may"
                            + " have to serve it: use MPI.allocMem, Arena.ofShared() or Arena.ofAuto()");
        }
        if (memory.isReadOnly()) {
            throw ErrorClass.BUFFER.error("read-only memory cannot be in a window, since other ranks may write to it");
        }
        return memory;
    }

    private static WindowBuilder builder(String call, Flavor flavor, long bytes, long unit, Info info, Comm comm) {
        Job job = Job.current();
        Comm.communicatorOf(comm);
        if (bytes < 0) {
            throw ErrorClass.SIZE.error("the size of %d bytes is negative", bytes);
        }
        if (unit <= 0 || unit > Integer.MAX_VALUE) {
            throw ErrorClass.DISP.error(
                    "the displacement unit of %d bytes is not from 1 to %d", unit, Integer.MAX_VALUE);
        }
        return job.windows().builder(call, comm.communicator(), flavor, new Hints(flavor, Info.entriesOf(info)));
    }

    private static MPIException raise(String call, @Nullable Comm comm, RuntimeException failure) {
        return (comm == null ? ErrorScope.WORLD : comm.errors).raise(call, failure);
    }
}
