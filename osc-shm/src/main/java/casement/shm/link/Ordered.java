package casement.shm.link;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;

/** Ordered access to aligned longs of native memory. */
final class Ordered {
    private static final VarHandle LONG = ValueLayout.JAVA_LONG.varHandle();
    private static final Class<? extends MemorySegment> NATIVE = MemorySegment.NULL.getClass();

    private Ordered() {}

    static long getAcquire(MemorySegment memory, long at) {
        return (long) LONG.getAcquire(NATIVE.cast(memory), at);
    }

    static long getVolatile(MemorySegment memory, long at) {
        return (long) LONG.getVolatile(NATIVE.cast(memory), at);
    }

    static void setRelease(MemorySegment memory, long at, long value) {
        LONG.setRelease(NATIVE.cast(memory), at, value);
    }

    static void setVolatile(MemorySegment memory, long at, long value) {
        LONG.setVolatile(NATIVE.cast(memory), at, value);
    }

    static long getAndSet(MemorySegment memory, long at, long value) {
        return (long) LONG.getAndSet(NATIVE.cast(memory), at, value);
    }

    static long getAndOr(MemorySegment memory, long at, long bits) {
        return (long) LONG.getAndBitwiseOr(NATIVE.cast(memory), at, bits);
    }
}
