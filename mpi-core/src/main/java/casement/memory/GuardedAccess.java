package casement.memory;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;

/**
 * The accesses that {@link RawAccess} does not allow, through the JDK: memory that another thread could close, all
 * memory under plain {@code java}, and whatever must be refused. The launcher tells the compiler not to inline this
 * class, so each is compiled once.
 *
 * <p>The JDK's accessors share one type profile per JVM, and make virtual calls once a program has used a few kinds of
 * array. Testing for the class of native segments gives the compiler the type, so the two branches of a method here
 * compile to different code although they read the same.
 */
@SuppressWarnings("DuplicateBranches")
final class GuardedAccess {
    private static final Class<?> NATIVE = MemorySegment.NULL.getClass();
    private static final VarHandle LONG = JAVA_LONG.varHandle();

    private GuardedAccess() {}

    static void copy(MemorySegment from, long fromAt, MemorySegment to, long toAt, long bytes) {
        if (from.getClass() == NATIVE && to.getClass() == NATIVE) {
            MemorySegment.copy(from, fromAt, to, toAt, bytes);
        } else {
            MemorySegment.copy(from, fromAt, to, toAt, bytes);
        }
    }

    static byte getByte(MemorySegment memory, long at) {
        return memory.getClass() == NATIVE ? memory.get(JAVA_BYTE, at) : memory.get(JAVA_BYTE, at);
    }

    static void putByte(MemorySegment memory, long at, byte value) {
        if (memory.getClass() == NATIVE) {
            memory.set(JAVA_BYTE, at, value);
        } else {
            memory.set(JAVA_BYTE, at, value);
        }
    }

    static int getInt(MemorySegment memory, long at) {
        return memory.getClass() == NATIVE ? memory.get(JAVA_INT_UNALIGNED, at) : memory.get(JAVA_INT_UNALIGNED, at);
    }

    static void putInt(MemorySegment memory, long at, int value) {
        if (memory.getClass() == NATIVE) {
            memory.set(JAVA_INT_UNALIGNED, at, value);
        } else {
            memory.set(JAVA_INT_UNALIGNED, at, value);
        }
    }

    static long getLong(MemorySegment memory, long at) {
        return memory.getClass() == NATIVE ? memory.get(JAVA_LONG_UNALIGNED, at) : memory.get(JAVA_LONG_UNALIGNED, at);
    }

    static void putLong(MemorySegment memory, long at, long value) {
        if (memory.getClass() == NATIVE) {
            memory.set(JAVA_LONG_UNALIGNED, at, value);
        } else {
            memory.set(JAVA_LONG_UNALIGNED, at, value);
        }
    }

    static long getAcquire(MemorySegment memory, long at) {
        return (long) LONG.getAcquire(memory, at);
    }

    static long getVolatile(MemorySegment memory, long at) {
        return (long) LONG.getVolatile(memory, at);
    }

    static void setRelease(MemorySegment memory, long at, long value) {
        LONG.setRelease(memory, at, value);
    }

    static void setVolatile(MemorySegment memory, long at, long value) {
        LONG.setVolatile(memory, at, value);
    }

    static long getAndSet(MemorySegment memory, long at, long value) {
        return (long) LONG.getAndSet(memory, at, value);
    }

    static long getAndAdd(MemorySegment memory, long at, long delta) {
        return (long) LONG.getAndAdd(memory, at, delta);
    }

    static boolean compareAndSet(MemorySegment memory, long at, long expected, long value) {
        return (boolean) LONG.compareAndSet(memory, at, expected, value);
    }
}
