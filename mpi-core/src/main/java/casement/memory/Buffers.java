package casement.memory;

import casement.error.ErrorClass;
import casement.error.MpiError;
import java.lang.foreign.MemorySegment;
import java.lang.ref.WeakReference;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Turns what users pass as a buffer (a primitive array, a {@link Buffer} or a segment) into memory. As in Open MPI, a
 * container is raw bytes from its index 0: position, limit, byte order and element type play no part.
 */
public final class Buffers {
    /** How many recent containers are remembered in each set. Direct buffers are spread over the sets by address. */
    private static final int RECENT = 8;

    private static final int SET_BITS = 5;
    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

    /** Never started. Only memory that is not confined is accessible to it. */
    private static final class Stranger {
        static final Thread THREAD = new Thread("casement-stranger");
    }

    private record Wrapped(Object container, MemorySegment segment) {}

    // Programs pass the same few containers again and again, and wrapping one makes garbage. The table is held weakly
    // so that it keeps no container from being collected. Races on it are harmless: its entries are immutable.
    private static WeakReference<@Nullable Wrapped @Nullable []> recent = new WeakReference<>(null);
    private static int nextVictim;

    private Buffers() {}

    /**
     * The whole container as a segment, read-only if the container is. The JDK has no segment over a {@code
     * boolean[]}: callers that accept one must stage it.
     *
     * @throws MpiError {@code ERR_BUFFER} for anything that is not a buffer
     */
    @SuppressWarnings("ReferenceEquality")
    public static MemorySegment segment(@Nullable Object buffer) {
        if (buffer instanceof MemorySegment segment) {
            return segment;
        }
        MemorySegment whole = RawAccess.ENABLED && buffer != null ? DirectBuffers.wholeSegment(buffer) : null;
        return whole != null ? whole : remembered(buffer);
    }

    private static MemorySegment remembered(@Nullable Object buffer) {
        @Nullable Wrapped[] table = recent.get();
        int set = setOf(buffer);
        if (table != null) {
            for (int way = 0; way < RECENT; way++) {
                Wrapped entry = table[set + way];
                if (entry != null && entry.container == buffer) {
                    return entry.segment;
                }
            }
        }
        return wrapAndRemember(buffer, table, set);
    }

    /** The size in bytes of the buffer's own elements. */
    public static int elementSize(Buffer buffer) {
        if (buffer instanceof ByteBuffer) {
            return Byte.BYTES;
        } else if (buffer instanceof CharBuffer || buffer instanceof ShortBuffer) {
            return Short.BYTES;
        }
        return buffer instanceof IntBuffer || buffer instanceof FloatBuffer ? Integer.BYTES : Long.BYTES;
    }

    /** Whether arithmetic on the container's raw bytes gives what its owner will read. */
    public static boolean isNativeOrder(@Nullable Object buffer) {
        if (buffer instanceof ByteBuffer bytes) {
            return bytes.order() == ByteOrder.nativeOrder();
        }
        return !(buffer instanceof Buffer typed) || orderOf(typed) == ByteOrder.nativeOrder();
    }

    /**
     * Refuses arithmetic on a container in the other byte order.
     *
     * @param role what the buffer is to the call, such as "origin"
     */
    public static void requireNativeOrder(@Nullable Object buffer, String role) {
        if (!isNativeOrder(buffer)) {
            throw notNativeOrder("the " + role + " buffer");
        }
    }

    /** The error for arithmetic on memory in the other byte order, with the cure. */
    public static MpiError notNativeOrder(String what) {
        return ErrorClass.BUFFER.error(
                "%s is not in native byte order, so arithmetic on it would give garbage: make it with"
                        + " MPI.newByteBuffer or MPI.slice, or call order(ByteOrder.nativeOrder()) before filling it",
                what);
    }

    /** Whether only one thread may touch the memory, so that the engine, which any thread may run, must not. */
    public static boolean isConfined(MemorySegment memory) {
        return !memory.isAccessibleBy(Stranger.THREAD);
    }

    /** Where the container's set starts in the table. */
    private static int setOf(@Nullable Object buffer) {
        long address = RawAccess.ENABLED && buffer != null ? DirectBuffers.addressOf(buffer, 0, false) : 0;
        return (int) ((address * GOLDEN_RATIO) >>> (Long.SIZE - SET_BITS)) * RECENT;
    }

    private static MemorySegment wrapAndRemember(
            @Nullable Object buffer, @Nullable Wrapped @Nullable [] table, int set) {
        if (buffer == null) {
            throw ErrorClass.BUFFER.error("the buffer is null");
        }
        MemorySegment segment = wrap(buffer);
        if (table == null) {
            table = new Wrapped[RECENT << SET_BITS];
            recent = new WeakReference<>(table);
        }
        int way = 0;
        while (way < RECENT && table[set + way] != null) {
            way++;
        }
        table[set + (way < RECENT ? way : nextVictim++ & (RECENT - 1))] = new Wrapped(buffer, segment);
        return segment;
    }

    private static MemorySegment wrap(Object buffer) {
        // A chain of tests, since a pattern switch costs tens of milliseconds the first time that it runs.
        if (buffer instanceof Buffer nio) {
            return wrapBuffer(nio);
        } else if (buffer instanceof double[] array) {
            return MemorySegment.ofArray(array);
        } else if (buffer instanceof long[] array) {
            return MemorySegment.ofArray(array);
        } else if (buffer instanceof int[] array) {
            return MemorySegment.ofArray(array);
        } else if (buffer instanceof byte[] array) {
            return MemorySegment.ofArray(array);
        } else if (buffer instanceof float[] array) {
            return MemorySegment.ofArray(array);
        } else if (buffer instanceof char[] array) {
            return MemorySegment.ofArray(array);
        } else if (buffer instanceof short[] array) {
            return MemorySegment.ofArray(array);
        }
        throw ErrorClass.BUFFER.error(
                "a %s cannot be a buffer: pass a one-dimensional array of primitives, a java.nio.Buffer or a"
                        + " MemorySegment",
                buffer.getClass().getTypeName());
    }

    private static MemorySegment wrapBuffer(Buffer buffer) {
        boolean whole = buffer.position() == 0 && buffer.limit() == buffer.capacity();
        try {
            return MemorySegment.ofBuffer(whole ? buffer : buffer.duplicate().clear());
        } catch (IllegalArgumentException notBackedByMemory) {
            throw ErrorClass.BUFFER.error("a CharBuffer that wraps a string cannot be a buffer: pass its char[]");
        }
    }

    private static ByteOrder orderOf(Buffer buffer) {
        if (buffer instanceof DoubleBuffer typed) {
            return typed.order();
        } else if (buffer instanceof LongBuffer typed) {
            return typed.order();
        } else if (buffer instanceof IntBuffer typed) {
            return typed.order();
        } else if (buffer instanceof FloatBuffer typed) {
            return typed.order();
        } else if (buffer instanceof ShortBuffer typed) {
            return typed.order();
        }
        return ((CharBuffer) buffer).order();
    }
}
