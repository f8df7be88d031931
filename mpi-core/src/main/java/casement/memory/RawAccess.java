package casement.memory;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import org.agrona.UnsafeApi;

/**
 * Says when an access may go straight to an address, through Agrona's {@link UnsafeApi}: the segment is native, nobody
 * can close it, and the access is within its bounds. Whoever uses the address keeps the segment reachable meanwhile.
 *
 * <p>The JDK's accessors end in the same instruction, but each is some twenty nested methods and a method handle. They
 * are slow until the optimising compiler has got to them, and a path with a dozen takes it a quarter of a second, on
 * cores that the ranks need. Every other access, and so every refusal, is left to them in {@link GuardedAccess}.
 */
final class RawAccess {
    /** False under plain {@code java}, where Agrona would need an option that the launcher adds. */
    static final boolean ENABLED =
            Object.class.getModule().isExported("jdk.internal.misc", UnsafeApi.class.getModule());

    private static final Class<?> NATIVE = MemorySegment.NULL.getClass();
    private static final MemorySegment.Scope GLOBAL = Arena.global().scope();
    private static final Class<?> AUTOMATIC_SCOPE = Arena.ofAuto().scope().getClass();
    private static final Class<?> BUFFER_SCOPE =
            MemorySegment.ofBuffer(ByteBuffer.allocate(0)).scope().getClass();

    private RawAccess() {}

    static boolean canRead(MemorySegment memory, long at, long bytes) {
        return ENABLED
                && NATIVE.isInstance(memory)
                && cannotBeClosed(memory.scope())
                && (at | bytes) >= 0
                && at <= memory.byteSize() - bytes;
    }

    static boolean canWrite(MemorySegment memory, long at, long bytes) {
        return canRead(memory, at, bytes) && !memory.isReadOnly();
    }

    /** Whether {@link #getWord} and {@link #putWord} take this width. */
    static boolean isWord(int bytes) {
        return bytes == Long.BYTES || bytes == Integer.BYTES;
    }

    static long getWord(long address, int bytes) {
        return bytes == Long.BYTES
                ? UnsafeApi.getLongUnaligned(null, address)
                : Integer.toUnsignedLong(UnsafeApi.getIntUnaligned(null, address));
    }

    static void putWord(long address, int bytes, long word) {
        if (bytes == Long.BYTES) {
            UnsafeApi.putLongUnaligned(null, address, word);
        } else {
            UnsafeApi.putIntUnaligned(null, address, (int) word);
        }
    }

    /** Whether all of the segment may be written by its address, even while the segment is unreachable. */
    static boolean isPermanent(MemorySegment memory) {
        return canWrite(memory, 0, memory.byteSize()) && memory.scope().equals(GLOBAL);
    }

    @SuppressWarnings("ReferenceEquality")
    static boolean cannotBeClosed(MemorySegment.Scope scope) {
        return scope == GLOBAL || scope.getClass() == AUTOMATIC_SCOPE || scope.getClass() == BUFFER_SCOPE;
    }
}
