package mpi;

import casement.error.ErrorClass;
import casement.job.Job;
import casement.memory.LibraryMemory;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The way into the library: starting and ending a job, the predefined objects, and memory that windows and messages
 * reach at full speed.
 *
 * {@snippet :
 * MPI.Init(args);
 * System.out.println("rank " + MPI.COMM_WORLD.getRank() + " of " + MPI.COMM_WORLD.getSize());
 * MPI.Finalize();
 * }
 */
public final class MPI extends Constants {
    /** Prints the error's stack trace and ends the job. Every window, and {@code COMM_WORLD}, starts with it. */
    public static final Errhandler ERRORS_ARE_FATAL = Errhandler.FATAL;

    /** Ends the ranks of the window or communicator, and with them the job. */
    public static final Errhandler ERRORS_ABORT = Errhandler.ABORT;

    /** Lets the call throw {@link MPIException}. */
    public static final Errhandler ERRORS_RETURN = Errhandler.RETURN;

    private static final double SECONDS_PER_NANO = 1e-9;
    private static final long TIME_ORIGIN = System.nanoTime();

    private MPI() {}

    /**
     * Joins the job, at the level {@link #THREAD_SINGLE}. Collective over all ranks. Without a launcher, the process is
     * a job of one rank. A second call throws.
     *
     * @return a copy of the arguments
     */
    public static String[] Init(String @Nullable [] args) {
        start("MPI.Init", THREAD_SINGLE);
        return args == null ? new String[0] : args.clone();
    }

    /**
     * Joins the job as {@link #Init} does, at one of the {@code THREAD_} levels; anything else is {@code ERR_ARG}.
     *
     * @return the level provided, which is the one required
     */
    public static int InitThread(String @Nullable [] args, int required) {
        start("MPI.InitThread", required);
        return required;
    }

    /**
     * Leaves the job. Collective over all ranks. Requests that are still pending are cancelled, and windows and
     * communicators that remain are released. Buffers stay usable.
     */
    public static void Finalize() {
        try {
            Job.finish();
        } catch (RuntimeException e) {
            throw ErrorScope.WORLD.raise("MPI.Finalize", e);
        }
    }

    /** Tells whether {@link #Init} has been called, even if {@link #Finalize} has too. Works at any time. */
    public static boolean isInitialized() {
        return Job.hasStarted();
    }

    /** Tells whether {@link #Finalize} has returned. Works at any time. */
    public static boolean isFinalized() {
        return Job.hasFinished();
    }

    /** Returns the {@code THREAD_} level that the job was started with. */
    public static int queryThread() {
        return job("MPI.queryThread").threadLevel();
    }

    /** Tells whether this is the thread that called {@link #Init}. */
    public static boolean isThreadMain() {
        return job("MPI.isThreadMain").mainThread().equals(Thread.currentThread());
    }

    /** Returns the name of this rank's host. */
    public static String getProcessorName() {
        return job("MPI.getProcessorName").bootstrap().hostName();
    }

    /** Returns the seconds since a fixed moment in this process's past. Works at any time. */
    public static double wtime() {
        return (System.nanoTime() - TIME_ORIGIN) * SECONDS_PER_NANO;
    }

    /** Returns the unit of {@link #wtime()}, in seconds. Works at any time. */
    public static double wtick() {
        return SECONDS_PER_NANO;
    }

    /** Passes its arguments to profiling tools, which see every call. The library itself only checks that MPI runs. */
    public static void pControl(int level, @Nullable Object obj) {
        job("MPI.pControl");
    }

    /**
     * Allocates zeroed memory that the other ranks of this node can reach directly. It lives until {@link #freeMem}.
     * Local, and works before {@link #Init}.
     *
     * @throws MPIException {@code ERR_SIZE} if {@code bytes} is negative, {@code ERR_NO_MEM} if it cannot be had
     */
    public static MemorySegment allocMem(long bytes) {
        try {
            return LibraryMemory.allocMem(requireSize(bytes));
        } catch (RuntimeException e) {
            throw ErrorScope.WORLD.raise("MPI.allocMem", e);
        }
    }

    /**
     * Frees memory from {@link #allocMem}. The segment throws if it is used afterwards.
     *
     * @throws MPIException {@code ERR_BASE} if it is in use by a window or an operation, already freed, or not from
     *     {@code allocMem}
     */
    public static void freeMem(MemorySegment memory) {
        try {
            if (memory == null) {
                throw ErrorClass.BASE.error("the memory is null");
            }
            LibraryMemory.freeMem(memory);
        } catch (RuntimeException e) {
            throw ErrorScope.WORLD.raise("MPI.freeMem", e);
        }
    }

    /**
     * Returns a zeroed, direct, native-order buffer that the other ranks of this node can reach directly. The garbage
     * collector reclaims it. Local, and works before {@link #Init}.
     *
     * @throws MPIException {@code ERR_SIZE} if it would be negative or reach 2 GiB, {@code ERR_NO_MEM} if it cannot be
     *     had
     */
    public static ByteBuffer newByteBuffer(int capacity) {
        return newBuffer("MPI.newByteBuffer", capacity, Byte.BYTES);
    }

    /** Returns a buffer of chars, as {@link #newByteBuffer} does. */
    public static CharBuffer newCharBuffer(int capacity) {
        return newBuffer("MPI.newCharBuffer", capacity, Character.BYTES).asCharBuffer();
    }

    /** Returns a buffer of shorts, as {@link #newByteBuffer} does. */
    public static ShortBuffer newShortBuffer(int capacity) {
        return newBuffer("MPI.newShortBuffer", capacity, Short.BYTES).asShortBuffer();
    }

    /** Returns a buffer of ints, as {@link #newByteBuffer} does. */
    public static IntBuffer newIntBuffer(int capacity) {
        return newBuffer("MPI.newIntBuffer", capacity, Integer.BYTES).asIntBuffer();
    }

    /** Returns a buffer of longs, as {@link #newByteBuffer} does. */
    public static LongBuffer newLongBuffer(int capacity) {
        return newBuffer("MPI.newLongBuffer", capacity, Long.BYTES).asLongBuffer();
    }

    /** Returns a buffer of floats, as {@link #newByteBuffer} does. */
    public static FloatBuffer newFloatBuffer(int capacity) {
        return newBuffer("MPI.newFloatBuffer", capacity, Float.BYTES).asFloatBuffer();
    }

    /** Returns a buffer of doubles, as {@link #newByteBuffer} does. */
    public static DoubleBuffer newDoubleBuffer(int capacity) {
        return newBuffer("MPI.newDoubleBuffer", capacity, Double.BYTES).asDoubleBuffer();
    }

    private static ByteBuffer newBuffer(String call, int capacity, int elementSize) {
        try {
            long bytes = requireSize(capacity) * elementSize;
            if (bytes > Integer.MAX_VALUE) {
                throw ErrorClass.SIZE.error(
                        "%d elements take %d bytes, but a buffer holds under 2 GiB: use MPI.allocMem", capacity, bytes);
            }
            return LibraryMemory.newBuffer((int) bytes);
        } catch (RuntimeException e) {
            throw ErrorScope.WORLD.raise(call, e);
        }
    }

    private static long requireSize(long size) {
        if (size < 0) {
            throw ErrorClass.SIZE.error("the size %d is negative", size);
        }
        return size;
    }

    private static void start(String call, int threadLevel) {
        try {
            if (threadLevel < THREAD_SINGLE || threadLevel > THREAD_MULTIPLE) {
                throw ErrorClass.ARG.error("thread level %d is not one of the THREAD_ constants (0 to 3)", threadLevel);
            }
            Job.start(threadLevel);
        } catch (RuntimeException e) {
            throw ErrorScope.WORLD.raise(call, e);
        }
    }

    private static Job job(String call) {
        try {
            return Job.current();
        } catch (RuntimeException e) {
            throw ErrorScope.WORLD.raise(call, e);
        }
    }
}
