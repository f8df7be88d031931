package casement.memory;

import casement.error.ErrorClass;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes the first 1 to 8 bytes of a user's container as one word, as {@link Bytes#getWord} defines it.
 * Direct buffers are the short way, which is compiled into its callers; then come other {@link Containers}, and last a
 * segment for whatever is left. Anything
 * but a buffer that is long enough, and writable if it is written, is {@code ERR_BUFFER}.
 */
@SuppressWarnings("ReachabilityFenceUsage") // A raw access cannot throw, so its fence needs no finally.
public final class Words {
    /** What {@link #prepare} returns for a container that is not written by its address. */
    public static final long NO_ADDRESS = Containers.NO_ADDRESS;

    private Words() {}

    public static long read(@Nullable Object buffer, int bytes) {
        return read(buffer, bytes, false);
    }

    /** Reads a word. For {@code arithmetic}, a buffer in the other byte order is {@code ERR_BUFFER} too. */
    public static long read(@Nullable Object buffer, int bytes, boolean arithmetic) {
        long address = addressOf(buffer, bytes, arithmetic);
        if (address == NO_ADDRESS) {
            return readOther(buffer, bytes, arithmetic);
        }
        long word = RawAccess.getWhole(null, address, bytes);
        Reference.reachabilityFence(buffer);
        return word;
    }

    /**
     * Checks a result buffer, so that a call can refuse it before it changes anything.
     *
     * @return the address to pass to {@link #write(Object, long, int, long)}
     */
    public static long prepare(@Nullable Object buffer, int bytes, boolean arithmetic) {
        long address = addressOf(buffer, bytes, arithmetic);
        if (address == NO_ADDRESS) {
            checkOther(buffer, bytes, arithmetic);
        }
        return address;
    }

    public static void write(@Nullable Object buffer, int bytes, long word) {
        write(buffer, addressOf(buffer, bytes, false), bytes, word);
    }

    /** Writes a word to a buffer for which {@link #prepare} returned this address. */
    public static void write(@Nullable Object buffer, long address, int bytes, long word) {
        if (address == NO_ADDRESS) {
            writeOther(buffer, bytes, word);
        } else {
            RawAccess.putWhole(null, address, bytes, word);
            Reference.reachabilityFence(buffer);
        }
    }

    private static long addressOf(@Nullable Object buffer, int bytes, boolean arithmetic) {
        return RawAccess.ENABLED && buffer != null && RawAccess.isWord(bytes)
                ? DirectBuffers.addressOf(buffer, bytes, arithmetic)
                : NO_ADDRESS;
    }

    private static long readOther(@Nullable Object buffer, int bytes, boolean arithmetic) {
        if (bytes == Long.BYTES && buffer instanceof long[] array && array.length > 0) {
            return array[0];
        } else if (bytes == Long.BYTES && buffer instanceof double[] array && array.length > 0) {
            return Double.doubleToRawLongBits(array[0]);
        }
        long address = Containers.address(buffer, bytes, arithmetic);
        if (address != NO_ADDRESS) {
            long word = RawAccess.getWord(Containers.base(buffer), address, bytes);
            Reference.reachabilityFence(buffer);
            return word;
        } else if (buffer instanceof boolean[] flags) {
            requireSize(flags.length, bytes);
            return Bytes.getWord(BooleanArrays.toBytes(flags, bytes), 0, bytes);
        }
        return Bytes.getWord(segment(buffer, bytes, arithmetic, false), 0, bytes);
    }

    private static void checkOther(@Nullable Object buffer, int bytes, boolean arithmetic) {
        if (buffer instanceof boolean[] flags) {
            requireSize(flags.length, bytes);
        } else if (Containers.address(buffer, bytes, arithmetic) == NO_ADDRESS) {
            // The access tells whether the memory's arena is open, and this thread's.
            Bytes.getByte(segment(buffer, bytes, arithmetic, true), 0);
        }
    }

    private static void writeOther(@Nullable Object buffer, int bytes, long word) {
        long address = Containers.address(buffer, bytes, false);
        if (address != NO_ADDRESS) {
            RawAccess.putWord(Containers.base(buffer), address, bytes, word);
            Reference.reachabilityFence(buffer);
        } else if (buffer instanceof boolean[] flags) {
            requireSize(flags.length, bytes);
            MemorySegment staged = MemorySegment.ofArray(new byte[bytes]);
            Bytes.putWord(staged, 0, bytes, word);
            BooleanArrays.fromBytes(staged, flags);
        } else {
            Bytes.putWord(segment(buffer, bytes, false, true), 0, bytes, word);
        }
    }

    private static MemorySegment segment(@Nullable Object buffer, int bytes, boolean arithmetic, boolean written) {
        MemorySegment memory = Buffers.segment(buffer);
        requireSize(memory.byteSize(), bytes);
        if (written && memory.isReadOnly()) {
            throw ErrorClass.BUFFER.error("the buffer is read-only, but the call writes %d bytes to it", bytes);
        }
        if (arithmetic) {
            Buffers.requireNativeOrder(buffer, written ? "result" : "origin");
        }
        return memory;
    }

    private static void requireSize(long size, int bytes) {
        if (size < bytes) {
            throw ErrorClass.BUFFER.error("the buffer holds %d bytes, but the call needs %d", size, bytes);
        }
    }
}
