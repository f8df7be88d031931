package casement.os;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout.PathElement;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/**
 * The project's only foreign calls. Loading this class links a downcall, which is slow and makes the JVM warn unless
 * native access is enabled, so a job of one rank never loads it.
 *
 * <p>Every function goes through one handle of the shape {@code long f(long × 6)}, because each further shape costs
 * milliseconds of start-up. That is sound on the 64-bit Unix ABIs: integers and pointers travel in the same registers,
 * and a function ignores the arguments that it does not declare.
 */
@SuppressWarnings("restricted")
public final class Libc {
    /** {@code madvise}: leave the range out of core dumps. Linux only. */
    public static final int MADV_DONTDUMP = 16;

    /** {@code madvise}: back the range with huge pages now. Linux 6.1 and later. */
    public static final int MADV_COLLAPSE = 25;

    private static final int EINTR = 4;
    private static final short AF_UNIX = 1;
    private static final int SOCK_STREAM_CLOEXEC = 0x80001;
    private static final int SHUT_RDWR = 2;
    private static final int IPPROTO_TCP = 6;
    private static final int TCP_CONGESTION = 13;
    private static final int O_RDWR = 2;
    private static final int MFD_CLOEXEC = 1;
    private static final int PROT_READ_WRITE = 3;
    private static final int MAP_SHARED = 1;
    private static final int FALLOC_PUNCH_HOLE_KEEP_SIZE = 3;
    private static final int LOCK_EXCLUSIVE_NONBLOCKING = 6;
    private static final int FUTEX_WAIT = 0;
    private static final int FUTEX_WAKE = 1;
    private static final int SCHED_ATTR_BYTES = 48;
    private static final int SCHED_RUNTIME_OFFSET = 24;
    private static final long NANOS_PER_SECOND = 1_000_000_000;

    private static final Linker LINKER = Linker.nativeLinker();
    private static final MethodHandle CALL =
            LINKER.downcallHandle(
                    FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG),
                    Linker.Option.captureCallState("errno"));
    private static final long ERRNO_OFFSET =
            Linker.Option.captureStateLayout().byteOffset(PathElement.groupElement("errno"));

    /** A thread's scratch memory holds the captured call state and, from this offset, a {@code timespec}. */
    private static final long TIMESPEC_OFFSET = 16;

    private static final ThreadLocal<MemorySegment> SCRATCH =
            new ThreadLocal<>() {
                @Override
                protected MemorySegment initialValue() {
                    return Arena.ofAuto().allocate(TIMESPEC_OFFSET + 2 * Long.BYTES, Long.BYTES);
                }
            };

    private static final MemorySegment SYSCALL = LINKER.defaultLookup().findOrThrow("syscall");

    private Libc() {}

    /** Creates a file that lives in memory, has no name in any directory and ends with its last user. Linux only. */
    public static int memfdCreate(String label) throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            return callInt("memfd_create", arena.allocateFrom(label).address(), MFD_CLOEXEC, 0, 0);
        }
    }

    /** Opens an existing file for reading and writing. */
    public static int open(String path) throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            return callInt("open", arena.allocateFrom(path).address(), O_RDWR, 0, 0);
        }
    }

    /** Closes a descriptor. Its result is ignored: the descriptor is gone either way, so a retry would be a bug. */
    public static void close(int descriptor) {
        invoke(LINKER.defaultLookup().findOrThrow("close"), descriptor, 0, 0, 0, 0, 0);
    }

    /** Connects to a Unix stream socket, and returns the descriptor. Linux only. */
    public static int connect(String path) throws IOException {
        int socket = callInt("socket", AF_UNIX, SOCK_STREAM_CLOEXEC, 0, 0);
        try (Arena arena = Arena.ofConfined()) {
            // A sockaddr_un is the family in two bytes, and then the path.
            MemorySegment address = arena.allocateFrom("..".concat(path));
            address.set(JAVA_SHORT_UNALIGNED, 0, AF_UNIX);
            callInt("connect", socket, address.address(), address.byteSize(), 0);
            return socket;
        } catch (IOException e) {
            close(socket);
            throw e;
        }
    }

    /** Chooses a TCP socket's congestion control. Linux only. */
    public static void setCongestionControl(int socket, String algorithm) throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment name = arena.allocateFrom(algorithm);
            if ((int)
                            invoke(
                                    function("setsockopt"),
                                    socket,
                                    IPPROTO_TCP,
                                    TCP_CONGESTION,
                                    name.address(),
                                    name.byteSize(),
                                    0)
                    == -1) {
                throw failure("setsockopt");
            }
        }
    }

    /** Ends both directions of a socket, which wakes a thread that is reading it. The peer may have done so first. */
    public static void shutdown(int socket) {
        invoke(LINKER.defaultLookup().findOrThrow("shutdown"), socket, SHUT_RDWR, 0, 0, 0, 0);
    }

    /** Reads into native memory, and returns how many bytes came: 0 at the end of the stream. */
    public static int read(int descriptor, MemorySegment into) throws IOException {
        return callInt("read", descriptor, into.address(), into.byteSize(), 0);
    }

    /** Writes native memory, and returns how many bytes were written. */
    public static int write(int descriptor, MemorySegment data) throws IOException {
        return callInt("write", descriptor, data.address(), data.byteSize(), 0);
    }

    /** Sets a file's permission bits. */
    public static void fchmod(int descriptor, int mode) throws IOException {
        callInt("fchmod", descriptor, mode, 0, 0);
    }

    /** Sets a file's length, without taking any space. */
    public static void ftruncate(int descriptor, long bytes) throws IOException {
        callInt("ftruncate", descriptor, bytes, 0, 0);
    }

    /** Takes the exclusive lock that lasts while the file stays open or mapped, and says whether it was free. */
    public static boolean tryLock(int descriptor) {
        MemorySegment flock = LINKER.defaultLookup().findOrThrow("flock");
        return (int) invoke(flock, descriptor, LOCK_EXCLUSIVE_NONBLOCKING, 0, 0, 0, 0) == 0;
    }

    /** Takes the space for a range of a file now, so that a later store cannot fail. Linux only. */
    public static void fallocate(int descriptor, long offset, long bytes) throws IOException {
        callInt("fallocate", descriptor, 0, offset, bytes);
    }

    /** Gives back the space of a range of a file, which then reads as zeros. Linux only. */
    public static void punchHole(int descriptor, long offset, long bytes) throws IOException {
        callInt("fallocate", descriptor, FALLOC_PUNCH_HOLE_KEEP_SIZE, offset, bytes);
    }

    /** Writes native memory to a file at an offset, and returns how many bytes were written. */
    public static long pwrite(int descriptor, MemorySegment data, long offset) throws IOException {
        return callInt("pwrite", descriptor, data.address(), data.byteSize(), offset);
    }

    /**
     * Maps the start of a file, shared and writable, at the hinted address if that is free. The segment is never
     * closed: see {@link #munmap}.
     */
    public static MemorySegment mmap(int descriptor, long bytes, long addressHint) throws IOException {
        long address = invoke(function("mmap"), addressHint, bytes, PROT_READ_WRITE, MAP_SHARED, descriptor, 0);
        if (address == -1) {
            throw failure("mmap");
        }
        return MemorySegment.ofAddress(address).reinterpret(bytes);
    }

    /** Ends a mapping. The caller must know that no thread will touch it again. */
    public static void munmap(MemorySegment mapping) throws IOException {
        callInt("munmap", mapping.address(), mapping.byteSize(), 0, 0);
    }

    /** Advises the kernel about a page-aligned range, and says whether it took the advice. */
    public static boolean madvise(MemorySegment range, int advice) {
        MemorySegment madvise = LINKER.defaultLookup().findOrThrow("madvise");
        return (int) invoke(madvise, range.address(), range.byteSize(), advice, 0, 0, 0) == 0;
    }

    /**
     * Sleeps while the 32-bit word at an address holds the expected value, for at most the given time. It may return
     * early for no reason. Needs {@link Platform#hasFutex}.
     */
    public static void futexWait(long address, int expected, long timeoutNanos) {
        MemorySegment scratch = SCRATCH.get();
        scratch.set(JAVA_LONG, TIMESPEC_OFFSET, timeoutNanos / NANOS_PER_SECOND);
        scratch.set(JAVA_LONG, TIMESPEC_OFFSET + Long.BYTES, timeoutNanos % NANOS_PER_SECOND);
        invoke(SYSCALL, Platform.FUTEX_CALL, address, FUTEX_WAIT, expected, scratch.address() + TIMESPEC_OFFSET, 0);
    }

    /** Wakes every thread, of any process, that sleeps on the word at an address. Needs {@link Platform#hasFutex}. */
    public static void futexWake(long address) {
        invoke(SYSCALL, Platform.FUTEX_CALL, address, FUTEX_WAKE, Integer.MAX_VALUE, 0, 0);
    }

    /** Fills a mask with the processors on which the calling thread may run. Linux only. */
    static void getAffinity(MemorySegment mask) throws IOException {
        callInt("sched_getaffinity", 0, mask.byteSize(), mask.address(), 0);
    }

    /** Confines the calling thread to the processors of a mask, and has it on one of them on return. Linux only. */
    static void setAffinity(MemorySegment mask) throws IOException {
        callInt("sched_setaffinity", 0, mask.byteSize(), mask.address(), 0);
    }

    /** Asks for a time slice for the calling thread, and keeps its policy and niceness. A refusal changes nothing. */
    static void setTimeSlice(long nanos) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment attributes = arena.allocate(SCHED_ATTR_BYTES, Long.BYTES);
            if (invoke(SYSCALL, Platform.SCHED_GETATTR_CALL, 0, attributes.address(), SCHED_ATTR_BYTES, 0, 0) == 0) {
                attributes.set(JAVA_LONG, SCHED_RUNTIME_OFFSET, nanos);
                invoke(SYSCALL, Platform.SCHED_SETATTR_CALL, 0, attributes.address(), 0, 0, 0);
            }
        }
    }

    /** Calls a function whose result fits an {@code int} and is -1 on failure, again if a signal interrupts it. */
    private static int callInt(String name, long a, long b, long c, long d) throws IOException {
        MemorySegment function = function(name);
        int result;
        do {
            result = (int) invoke(function, a, b, c, d, 0, 0);
        } while (result == -1 && errno() == EINTR);
        if (result == -1) {
            throw failure(name);
        }
        return result;
    }

    private static MemorySegment function(String name) throws IOException {
        MemorySegment function = LINKER.defaultLookup().find(name).orElse(null);
        if (function == null) {
            throw new IOException("this system has no " + name);
        }
        return function;
    }

    private static long invoke(MemorySegment function, long a, long b, long c, long d, long e, long f) {
        try {
            return (long) CALL.invokeExact(function, SCRATCH.get(), a, b, c, d, e, f);
        } catch (RuntimeException | Error unchecked) {
            throw unchecked;
        } catch (Throwable checked) {
            throw new AssertionError("a downcall throws no checked exception", checked);
        }
    }

    private static int errno() {
        return SCRATCH.get().get(JAVA_INT, ERRNO_OFFSET);
    }

    private static IOException failure(String name) throws IOException {
        int errno = errno();
        long text = invoke(function("strerror"), errno, 0, 0, 0, 0, 0);
        return new IOException(name + ": " + MemorySegment.ofAddress(text).reinterpret(Integer.MAX_VALUE).getString(0));
    }
}
