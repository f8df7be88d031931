package mpi;

import casement.error.ErrorClass;
import casement.memory.Buffers;
import casement.window.Attachments;
import casement.window.Flavor;
import casement.window.Window;
import java.lang.foreign.MemorySegment;
import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/**
 * A window: memory that each rank of a communicator lets the others read and update without taking part.
 *
 * {@snippet :
 * try (Win counter = Win.allocate(Long.BYTES, Long.BYTES, MPI.INFO_NULL, MPI.COMM_WORLD);
 *         Win.Epoch epoch = counter.lockAll(0)) {
 *     long ticket = counter.fetchAndAdd(0, 0, 1);
 * }
 * }
 *
 * <p>Operations need an <em>epoch</em>, which {@link #fence}, {@link #start}, {@link #lock} or {@link #lockAll} opens.
 * A call that is refused changes nothing, and the window stays usable. Its error goes to the window's handler, or if
 * the window has been freed, as {@code ERR_WIN} to that of {@code COMM_WORLD}.
 *
 * <p>Making a window is collective. Its errors go to the communicator's handler: {@code ERR_COMM}, {@code ERR_SIZE},
 * {@code ERR_DISP}, {@code ERR_INFO} and {@code ERR_BUFFER} on the rank with the bad argument; {@code ERR_NO_MEM}, and
 * {@code ERR_WIN} if no OSC module fits, on all ranks. Ranks may give different sizes, units and hints. The
 * only other collective calls are {@link #fence}, {@link #setInfo}, {@link #free} and {@link #close}.
 */
public final class Win extends WinValues implements Freeable {
    /** Open MPI's value for no window. Use {@link #isNull()}. */
    public static final int WIN_NULL = 0;

    /** Makes the allocating constructor act as {@link #allocate}. */
    public static final int FLAVOR_PRIVATE = 0;

    /** Makes the allocating constructor act as {@link #allocateShared}. */
    public static final int FLAVOR_SHARED = 1;

    private static final String CONSTRUCTOR = "new Win";

    /** A passive-target epoch, which try-with-resources can close. */
    public static final class Epoch implements AutoCloseable {
        private final WinEpochs win;
        private final int handle;

        Epoch(WinEpochs win, int handle) {
            this.win = win;
            this.handle = handle;
        }

        /** Calls {@link Win#unlock} or {@link Win#unlockAll}, unless the lock has been released already. */
        @Override
        public void close() {
            win.closeEpoch(handle);
        }
    }

    /**
     * Makes a window over a buffer, as {@link #create} does. Collective.
     *
     * @param size in elements of the buffer. Bytes past its capacity are outside the window
     * @param dispUnit in elements of the buffer
     */
    public Win(@Nullable Buffer base, int size, int dispUnit, Info info, Comm comm) {
        long bytes = WinFactory.inBytes(size, base);
        super(WinFactory.create(CONSTRUCTOR, base, bytes, WinFactory.inBytes(dispUnit, base), info, comm), bytes);
    }

    /**
     * Makes a window over new memory, which {@link #memory()} returns. Collective.
     *
     * @param base says only what the elements are in which {@code size} and {@code dispUnit} count
     * @param flavor {@link #FLAVOR_PRIVATE} or {@link #FLAVOR_SHARED}; any other is {@code ERR_ARG}
     */
    public Win(int size, int dispUnit, Info info, Comm comm, @Nullable Buffer base, int flavor) {
        long bytes = WinFactory.inBytes(size, base);
        Flavor allocated = WinFactory.allocatedFlavor(flavor, comm);
        super(
                WinFactory.allocate(CONSTRUCTOR, allocated, bytes, WinFactory.inBytes(dispUnit, base), info, comm),
                bytes);
    }

    /** Makes a dynamic window, as {@link #createDynamic} does. Collective. */
    public Win(Info info, Comm comm) {
        super(WinFactory.dynamic(CONSTRUCTOR, info, comm), 0);
    }

    private Win(Window window, long declaredSize) {
        super(window, declaredSize);
    }

    /**
     * Makes a window over new, zeroed memory, which {@link #memory()} returns. Collective.
     *
     * @param dispUnit the bytes that one unit of a displacement into this rank's memory stands for
     */
    public static Win allocate(long bytes, int dispUnit, Info info, Comm comm) {
        return new Win(WinFactory.allocate("Win.allocate", Flavor.ALLOCATE, bytes, dispUnit, info, comm), bytes);
    }

    /**
     * Makes a window as {@link #allocate} does, whose parts every rank can load and store through {@link #sharedQuery}.
     * They follow each other in rank order without gaps, unless all ranks give the hint {@code alloc_shared_noncontig}.
     * Collective. If the ranks cannot share memory, it is {@code ERR_RMA_SHARED}.
     */
    public static Win allocateShared(long bytes, int dispUnit, Info info, Comm comm) {
        return new Win(WinFactory.allocate("Win.allocateShared", Flavor.SHARED, bytes, dispUnit, info, comm), bytes);
    }

    /**
     * Makes a window over the caller's memory, which stays reachable until the window is freed. Collective. Memory from
     * {@link MPI#allocMem} or {@link MPI#newByteBuffer} is as fast as that of {@link #allocate}; any other, a Java
     * array included, is served by its owner. Read-only or confined memory is {@code ERR_BUFFER}.
     */
    public static Win create(MemorySegment memory, int dispUnit, Info info, Comm comm) {
        long bytes = memory == null ? Long.MAX_VALUE : memory.byteSize();
        return new Win(WinFactory.create("Win.create", memory, bytes, dispUnit, info, comm), bytes);
    }

    /** Makes a window without memory, to which each rank can {@link #attach} regions at any time. Collective. */
    public static Win createDynamic(Info info, Comm comm) {
        return new Win(WinFactory.dynamic("Win.createDynamic", info, comm), 0);
    }

    /** Returns a new key for {@link #setAttr}. Local. */
    public static int createKeyval() {
        try {
            return Attributes.createKeyval(Attributes.Owner.WIN);
        } catch (RuntimeException e) {
            throw ErrorScope.WORLD.raise("Win.createKeyval", e);
        }
    }

    /** Frees a key. Attributes that have it keep their values. Local. An invalid key is {@code ERR_KEYVAL}. */
    public static void freeKeyval(int keyval) {
        try {
            Attributes.freeKeyval(Attributes.Owner.WIN, keyval);
        } catch (RuntimeException e) {
            throw ErrorScope.WORLD.raise("Win.freeKeyval", e);
        }
    }

    /**
     * Returns this rank's part of the window, which for a dynamic window is empty. Local. If the library allocated it,
     * the segment throws when it is used after {@link #free}.
     */
    public MemorySegment memory() {
        try {
            return window().view();
        } catch (RuntimeException e) {
            throw errors.raise("Win.memory", e);
        }
    }

    /**
     * Returns a rank's part of the window for plain loads and stores, or an empty segment if this process cannot reach
     * it that way. Local. The segment throws when it is used after {@link #free}.
     *
     * @param rank a rank, or {@code PROC_NULL} for the lowest whose part is not empty
     * @throws MPIException {@code ERR_RANK}; {@code ERR_RMA_FLAVOR} for a dynamic window
     */
    public MemorySegment sharedQuery(int rank) {
        try {
            Window window = window();
            return window.viewOf(isMember(rank) ? rank : window.firstWithMemory());
        } catch (RuntimeException e) {
            throw errors.raise("Win.sharedQuery", e);
        }
    }

    /**
     * Adds a region to a dynamic window. Local, and allowed in any epoch. The region stays reachable until it is
     * detached.
     *
     * @return the displacement of the region's first byte. Send it to other ranks, which add byte offsets to it. It is
     *     positive, and the window never issues it again
     * @throws MPIException {@code ERR_RMA_FLAVOR} unless the window is dynamic; {@code ERR_ARG} for null; {@code
     *     ERR_BUFFER} for read-only, confined or freed memory; {@code ERR_RMA_ATTACH} if it overlaps another region
     */
    public long attach(MemorySegment region) {
        try {
            return attach(attachments(region), WinFactory.exposable(region), true);
        } catch (RuntimeException e) {
            throw errors.raise("Win.attach", e);
        }
    }

    /**
     * Attaches the first {@code size} elements of a buffer, as {@link #attach(MemorySegment)} does. A negative size is
     * {@code ERR_SIZE}, and one past the capacity {@code ERR_BUFFER}.
     */
    public long attach(Buffer base, int size) {
        try {
            Attachments attachments = attachments(base);
            if (size < 0) {
                throw ErrorClass.SIZE.error("the size %d is negative", size);
            }
            if (size > base.capacity()) {
                throw ErrorClass.BUFFER.error("the buffer holds %d elements, not %d", base.capacity(), size);
            }
            MemorySegment region = WinFactory.exposable(base).asSlice(0, WinFactory.inBytes(size, base));
            return attach(attachments, region, Buffers.isNativeOrder(base));
        } catch (RuntimeException e) {
            throw errors.raise("Win.attach", e);
        }
    }

    /**
     * Takes a region out of a dynamic window. Local, and allowed in any epoch. Once it returns, no operation touches
     * the memory: one that is still on its way fails at its origin with {@code ERR_RMA_RANGE}.
     *
     * @param base the segment or buffer that was attached, or any that starts at the same byte
     * @throws MPIException {@code ERR_RMA_FLAVOR} unless the window is dynamic; {@code ERR_ARG} for null;
     *     {@code ERR_BASE} if no region starts there
     */
    public void detach(Object base) {
        try {
            detach(attachments(base), Buffers.segment(base));
        } catch (RuntimeException e) {
            throw errors.raise("Win.detach", e);
        }
    }

    /**
     * Waits for all ranks, and releases the window. Collective. All updates have then landed, regions are detached, and
     * the caller's memory is the caller's again. Under {@code THREAD_MULTIPLE} it first waits for operations that other
     * threads have begun, and fails if one of those does. Their later ones raise {@code ERR_WIN}.
     *
     * @throws MPIException {@code ERR_RMA_SYNC}, leaving the window usable, if this rank has an epoch open, or if other
     *     ranks fence or finalize instead
     */
    @Override
    public void free() {
        try {
            window().free(false);
            retire();
        } catch (RuntimeException e) {
            throw errors.raise("Win.free", e);
        }
    }

    /**
     * Calls {@link #free} unless the window is free already. So as not to hide an exception that is unwinding through
     * try-with-resources, it fails by throwing, and runs no error handler.
     *
     * @throws MPIException {@code ERR_RMA_SYNC} as for {@link #free}, and also if every rank is blocked so that the
     *     others cannot arrive. The window then counts as freed, but they can reach its memory until the job ends
     */
    @Override
    public void close() {
        try {
            if (!isFreed()) {
                window().free(true);
                retire();
            }
        } catch (RuntimeException e) {
            throw ErrorScope.describe("Win.close", e);
        }
    }

    private long attach(Attachments attachments, MemorySegment region, boolean nativeOrder) {
        int ticket = enter();
        try {
            return attachments.attach(region, nativeOrder);
        } finally {
            leave(ticket);
        }
    }

    private void detach(Attachments attachments, MemorySegment start) {
        int ticket = enter();
        try {
            attachments.detach(start);
        } finally {
            leave(ticket);
        }
    }

    private Attachments attachments(@Nullable Object base) {
        Window window = window();
        Arguments.present(base, "the base");
        return window.attachments();
    }
}
