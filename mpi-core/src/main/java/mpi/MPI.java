package mpi;

import casement.error.ErrorClass;
import casement.error.MpiError;
import casement.job.Job;
import casement.memory.LibraryMemory;
import casement.op.Operator;
import casement.type.Element;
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
 * reach at full speed. Only {@link #Init}, {@link #InitThread} and {@link #Finalize} are collective. Errors go to the
 * handler of {@link #COMM_WORLD}.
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

    /** A {@code byte}, which operators treat as unsigned. */
    public static final Datatype BYTE = Datatype.predefined(Element.BYTE);

    /** A {@code boolean}, in one byte. */
    public static final Datatype BOOLEAN = Datatype.predefined(Element.BOOLEAN);

    /** A {@code char}. */
    public static final Datatype CHAR = Datatype.predefined(Element.CHAR);

    /** A {@code short}. */
    public static final Datatype SHORT = Datatype.predefined(Element.SHORT);

    /** An {@code int}. */
    public static final Datatype INT = Datatype.predefined(Element.INT);

    /** A {@code long}. */
    public static final Datatype LONG = Datatype.predefined(Element.LONG);

    /** A {@code float}. */
    public static final Datatype FLOAT = Datatype.predefined(Element.FLOAT);

    /** A {@code double}. */
    public static final Datatype DOUBLE = Datatype.predefined(Element.DOUBLE);

    /** One byte of what {@code Comm.pack} produced. */
    public static final Datatype PACKED = Datatype.predefined(Element.PACKED);

    /** Two floats: the real part, then the imaginary one. */
    public static final Datatype FLOAT_COMPLEX = Datatype.predefined(Element.FLOAT_COMPLEX);

    /** Two doubles: the real part, then the imaginary one. */
    public static final Datatype DOUBLE_COMPLEX = Datatype.predefined(Element.DOUBLE_COMPLEX);

    /** An int value and an int index, in 8 bytes. */
    public static final Datatype INT2 = Datatype.predefined(Element.INT2);

    /** A short value, and an int index at offset 4, in 8 bytes. */
    public static final Datatype SHORT_INT = Datatype.predefined(Element.SHORT_INT);

    /** A long value and an int index, padded to 16 bytes. */
    public static final Datatype LONG_INT = Datatype.predefined(Element.LONG_INT);

    /** A float value and an int index, in 8 bytes. */
    public static final Datatype FLOAT_INT = Datatype.predefined(Element.FLOAT_INT);

    /** A double value and an int index, padded to 16 bytes. */
    public static final Datatype DOUBLE_INT = Datatype.predefined(Element.DOUBLE_INT);

    /** The null datatype, for arguments that a call ignores. */
    public static final Datatype DATATYPE_NULL = Datatype.nullHandle();

    /** Reads and writes {@link #INT2} pairs. */
    public static final Int2 int2 = new Int2();

    /** Reads and writes {@link #SHORT_INT} pairs. */
    public static final ShortInt shortInt = new ShortInt();

    /** Reads and writes {@link #LONG_INT} pairs. */
    public static final LongInt longInt = new LongInt();

    /** Reads and writes {@link #FLOAT_INT} pairs. */
    public static final FloatInt floatInt = new FloatInt();

    /** Reads and writes {@link #DOUBLE_INT} pairs. */
    public static final DoubleInt doubleInt = new DoubleInt();

    /** The greater value, of integers or floating-point numbers. NaN wins. */
    public static final Op MAX = Op.predefined(Operator.MAX);

    /** The lesser value, of integers or floating-point numbers. NaN wins. */
    public static final Op MIN = Op.predefined(Operator.MIN);

    /** The sum, of integers, floating-point or complex numbers. */
    public static final Op SUM = Op.predefined(Operator.SUM);

    /** The product, of integers, floating-point or complex numbers. */
    public static final Op PROD = Op.predefined(Operator.PROD);

    /** 1 if both integers are non-zero, else 0. */
    public static final Op LAND = Op.predefined(Operator.LAND);

    /** 1 if either integer is non-zero, else 0. */
    public static final Op LOR = Op.predefined(Operator.LOR);

    /** 1 if exactly one of the integers is non-zero, else 0. */
    public static final Op LXOR = Op.predefined(Operator.LXOR);

    /** Bitwise and, of integers. */
    public static final Op BAND = Op.predefined(Operator.BAND);

    /** Bitwise or, of integers. */
    public static final Op BOR = Op.predefined(Operator.BOR);

    /** Bitwise exclusive or, of integers. */
    public static final Op BXOR = Op.predefined(Operator.BXOR);

    /** The pair with the greater value, or on a tie the smaller index. */
    public static final Op MAXLOC = Op.predefined(Operator.MAXLOC);

    /** The pair with the lesser value, or on a tie the smaller index. */
    public static final Op MINLOC = Op.predefined(Operator.MINLOC);

    /** An atomic write, for accumulates only. */
    public static final Op REPLACE = Op.predefined(Operator.REPLACE);

    /** An atomic read, for the accumulates that fetch. */
    public static final Op NO_OP = Op.predefined(Operator.NO_OP);

    /** The group without members. */
    public static final Group GROUP_EMPTY = Group.EMPTY;

    /** The null request, for gaps in an array of requests. */
    public static final Request REQUEST_NULL = new Request(null, ErrorScope.WORLD);

    /** No hints. */
    public static final Info INFO_NULL = Info.NULL;

    /**
     * How the process was started: {@code command}, {@code maxprocs}, {@code host}, {@code wdir} and more. Read-only.
     */
    public static final Info INFO_ENV = Info.ENV;

    /** All ranks of the job. */
    public static final Intracomm COMM_WORLD = Intracomm.WORLD;

    /** This rank alone. */
    public static final Intracomm COMM_SELF = Intracomm.SELF;

    private static final double SECONDS_PER_NANO = 1e-9;
    private static final long TIME_ORIGIN = System.nanoTime();

    /** Last of the fields, since tools may use the others. */
    private static final Interception TOOLS = new Interception();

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
     *
     * @throws MPIException after leaving, if the ranks' collective calls on {@code COMM_WORLD} differed unnoticed
     */
    public static void Finalize() {
        try {
            MpiError unreported = Job.current().communicators().finish();
            // The handler runs while there is still a job for it to end.
            MPIException raised = unreported == null ? null : ErrorScope.WORLD.raise("MPI.Finalize", unreported);
            Job.finish();
            if (raised != null) {
                throw raised;
            }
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

    /** Returns the version of the MPI standard that the library follows. Works at any time. */
    public static Version getVersion() {
        return new Version(VERSION, SUBVERSION);
    }

    /** Returns the name and version of this library, and of the standard. Works at any time. */
    public static String getLibVersion() {
        String release = MPI.class.getPackage().getImplementationVersion();
        return "Casement " + (release == null ? "(unreleased)" : release) + ", MPI " + VERSION + "." + SUBVERSION;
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

    /**
     * Passes its arguments to every {@link mpi.tools.Interceptor}. Level 0 pauses {@code mpirun --profile} and {@code
     * --trace} on this rank, and a higher one resumes them. The library itself only checks that MPI runs.
     */
    public static void pControl(int level, @Nullable Object obj) {
        job("MPI.pControl");
    }

    /**
     * Allows buffered sends up to the size of this array. Each message counts its packed size plus {@link
     * #BSEND_OVERHEAD} until it has left. Local.
     *
     * @throws MPIException {@code ERR_BUFFER} if the array is null, or one is attached already
     */
    public static void attachBuffer(byte[] buffer) {
        try {
            MessageCalls.attachBuffer(buffer);
        } catch (RuntimeException e) {
            throw ErrorScope.WORLD.raise("MPI.attachBuffer", e);
        }
    }

    /** Waits until all buffered messages have left, and returns the array that was attached, or null if none was. */
    public static byte @Nullable [] detachBuffer() {
        try {
            return MessageCalls.detachBuffer();
        } catch (RuntimeException e) {
            throw ErrorScope.WORLD.raise("MPI.detachBuffer", e);
        }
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
     *     {@code allocMem}. Another thread's blocking call of under 1 KiB may fail instead of holding it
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

    /**
     * Returns a native-order view of a buffer from {@code offset}, counted from index 0, to its capacity. As in Open
     * MPI, the source's limit becomes its capacity and its position the offset. Works at any time.
     *
     * @throws IllegalArgumentException if the offset is negative or beyond the capacity
     */
    public static ByteBuffer slice(ByteBuffer buf, int offset) {
        return Slices.slice(buf, offset);
    }

    /** Returns a view from element {@code offset}, as {@link #slice(ByteBuffer, int)} does. */
    public static CharBuffer slice(CharBuffer buf, int offset) {
        return Slices.slice(buf, offset);
    }

    /** Returns a view from element {@code offset}, as {@link #slice(ByteBuffer, int)} does. */
    public static ShortBuffer slice(ShortBuffer buf, int offset) {
        return Slices.slice(buf, offset);
    }

    /** Returns a view from element {@code offset}, as {@link #slice(ByteBuffer, int)} does. */
    public static IntBuffer slice(IntBuffer buf, int offset) {
        return Slices.slice(buf, offset);
    }

    /** Returns a view from element {@code offset}, as {@link #slice(ByteBuffer, int)} does. */
    public static LongBuffer slice(LongBuffer buf, int offset) {
        return Slices.slice(buf, offset);
    }

    /** Returns a view from element {@code offset}, as {@link #slice(ByteBuffer, int)} does. */
    public static FloatBuffer slice(FloatBuffer buf, int offset) {
        return Slices.slice(buf, offset);
    }

    /** Returns a view from element {@code offset}, as {@link #slice(ByteBuffer, int)} does. */
    public static DoubleBuffer slice(DoubleBuffer buf, int offset) {
        return Slices.slice(buf, offset);
    }

    /** Returns a native-order view of an array from element {@code offset}. */
    public static ByteBuffer slice(byte[] buf, int offset) {
        return Slices.slice(ByteBuffer.wrap(buf), offset);
    }

    /** Returns a native-order view of an array from element {@code offset}. */
    public static CharBuffer slice(char[] buf, int offset) {
        return Slices.slice(CharBuffer.wrap(buf), offset);
    }

    /** Returns a native-order view of an array from element {@code offset}. */
    public static ShortBuffer slice(short[] buf, int offset) {
        return Slices.slice(ShortBuffer.wrap(buf), offset);
    }

    /** Returns a native-order view of an array from element {@code offset}. */
    public static IntBuffer slice(int[] buf, int offset) {
        return Slices.slice(IntBuffer.wrap(buf), offset);
    }

    /** Returns a native-order view of an array from element {@code offset}. */
    public static LongBuffer slice(long[] buf, int offset) {
        return Slices.slice(LongBuffer.wrap(buf), offset);
    }

    /** Returns a native-order view of an array from element {@code offset}. */
    public static FloatBuffer slice(float[] buf, int offset) {
        return Slices.slice(FloatBuffer.wrap(buf), offset);
    }

    /** Returns a native-order view of an array from element {@code offset}. */
    public static DoubleBuffer slice(double[] buf, int offset) {
        return Slices.slice(DoubleBuffer.wrap(buf), offset);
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
            TOOLS.requireInstalled();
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
