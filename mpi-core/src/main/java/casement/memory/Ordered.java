package casement.memory;

import java.lang.foreign.MemorySegment;
import org.agrona.UnsafeApi;

/** Ordered and atomic access to aligned longs, with the meanings that {@link java.lang.invoke.VarHandle} gives. */
public final class Ordered {
    private Ordered() {}

    public static long getAcquire(MemorySegment memory, long at) {
        return RawAccess.canOrder(memory, at)
                ? UnsafeApi.getLongAcquire(null, memory.address() + at)
                : GuardedAccess.getAcquire(memory, at);
    }

    public static long getVolatile(MemorySegment memory, long at) {
        return RawAccess.canOrder(memory, at)
                ? UnsafeApi.getLongVolatile(null, memory.address() + at)
                : GuardedAccess.getVolatile(memory, at);
    }

    public static void setRelease(MemorySegment memory, long at, long value) {
        if (RawAccess.canOrder(memory, at)) {
            UnsafeApi.putLongRelease(null, memory.address() + at, value);
        } else {
            GuardedAccess.setRelease(memory, at, value);
        }
    }

    public static void setVolatile(MemorySegment memory, long at, long value) {
        if (RawAccess.canOrder(memory, at)) {
            UnsafeApi.putLongVolatile(null, memory.address() + at, value);
        } else {
            GuardedAccess.setVolatile(memory, at, value);
        }
    }

    public static long getAndSet(MemorySegment memory, long at, long value) {
        return RawAccess.canOrder(memory, at)
                ? UnsafeApi.getAndSetLong(null, memory.address() + at, value)
                : GuardedAccess.getAndSet(memory, at, value);
    }

    public static long getAndOr(MemorySegment memory, long at, long bits) {
        return RawAccess.canOrder(memory, at)
                ? UnsafeApi.getAndBitwiseOrLong(null, memory.address() + at, bits)
                : GuardedAccess.getAndOr(memory, at, bits);
    }

    public static long getAndAdd(MemorySegment memory, long at, long delta) {
        return RawAccess.canOrder(memory, at)
                ? UnsafeApi.getAndAddLong(null, memory.address() + at, delta)
                : GuardedAccess.getAndAdd(memory, at, delta);
    }

    public static boolean compareAndSet(MemorySegment memory, long at, long expected, long value) {
        return RawAccess.canOrder(memory, at)
                ? UnsafeApi.compareAndSetLong(null, memory.address() + at, expected, value)
                : GuardedAccess.compareAndSet(memory, at, expected, value);
    }
}
