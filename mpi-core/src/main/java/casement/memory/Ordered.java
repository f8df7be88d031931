package casement.memory;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;

/** Ordered access to aligned longs of native memory. The cast is there for the reason that {@link Bytes} gives. */
public final class Ordered {
    private static final VarHandle LONG = ValueLayout.JAVA_LONG.varHandle();
    private static final Class<? extends MemorySegment> NATIVE = MemorySegment.NULL.getClass();

    private Ordered() {}

    public static long getAcquire(MemorySegment memory, long at) {
        return (long) LONG.getAcquire(NATIVE.cast(memory), at);
    }

    public static long getVolatile(MemorySegment memory, long at) {
        return (long) LONG.getVolatile(NATIVE.cast(memory), at);
    }

    public static void setRelease(MemorySegment memory, long at, long value) {
        LONG.setRelease(NATIVE.cast(memory), at, value);
    }

    public static void setVolatile(MemorySegment memory, long at, long value) {
        LONG.setVolatile(NATIVE.cast(memory), at, value);
    }

    public static long getAndSet(MemorySegment memory, long at, long value) {
        return (long) LONG.getAndSet(NATIVE.cast(memory), at, value);
    }

    public static long getAndOr(MemorySegment memory, long at, long bits) {
        return (long) LONG.getAndBitwiseOr(NATIVE.cast(memory), at, bits);
    }

    public static long getAndAdd(MemorySegment memory, long at, long delta) {
        return (long) LONG.getAndAdd(NATIVE.cast(memory), at, delta);
    }

    public static boolean compareAndSet(MemorySegment memory, long at, long expected, long value) {
        return (boolean) LONG.compareAndSet(NATIVE.cast(memory), at, expected, value);
    }
}
