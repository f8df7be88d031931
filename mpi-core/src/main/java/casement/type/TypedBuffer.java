package casement.type;

import casement.error.ErrorClass;
import casement.error.MpiError;
import casement.memory.BooleanArrays;
import casement.memory.Buffers;
import casement.memory.Bytes;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * Items of a layout in memory, with the origin of the first at offset 0.
 *
 * @param flags the user's array if it is a {@code boolean[]}. No segment can wrap one, so {@code memory} is then a
 *     copy, and whoever writes to it must call {@link #writeBack} when the operation completes
 */
@SuppressWarnings("ArrayRecordComponent") // The array's identity is what matters.
public record TypedBuffer(MemorySegment memory, long count, Layout layout, boolean @Nullable [] flags) {
    /** Describes memory that the library owns or has checked already. */
    public TypedBuffer(MemorySegment memory, long count, Layout layout) {
        this(memory, count, layout, null);
    }

    /**
     * Checks a user's buffer that a call will read. It may be null if the items hold no data.
     *
     * @param role what the buffer is to the call, such as "send"
     * @throws MpiError {@code ERR_COUNT} for a bad count; {@code ERR_BUFFER} if it is not a buffer, is too short, is
     *     closed or belongs to another thread
     */
    public static TypedBuffer readable(@Nullable Object buffer, long count, Layout layout, String role) {
        return checked(buffer, count, layout, role, false);
    }

    /** Checks a buffer that a call will write: as {@link #readable}, and a read-only one is {@code ERR_BUFFER} too. */
    public static TypedBuffer writable(@Nullable Object buffer, long count, Layout layout, String role) {
        return checked(buffer, count, layout, role, true);
    }

    /** Describes a buffer that a call will write, and for which {@link #checkedMemory} returned this memory. */
    public static TypedBuffer of(@Nullable Object buffer, MemorySegment memory, long count, Layout layout) {
        return new TypedBuffer(memory, count, layout, buffer instanceof boolean[] flags ? flags : null);
    }

    /** Returns the bytes of data. */
    public long bytes() {
        return count * layout.size();
    }

    /** Makes what was written to {@link #memory} visible to the user. Only a {@code boolean[]} has anything to do. */
    public void writeBack() {
        if (flags != null) {
            copyBack(flags);
        }
    }

    /** Leaves the gaps alone: another operation may have filled them since the copy was made. */
    private void copyBack(boolean[] target) {
        RunCursor runs = layout.runs(count);
        while (runs.next(Long.MAX_VALUE)) {
            for (long block = 0; block < runs.blocks(); block++) {
                int start = (int) (runs.offset() + block * runs.stride());
                for (int i = start; i < start + runs.blockLength(); i++) {
                    target[i] = Bytes.getByte(memory, i) != 0;
                }
            }
        }
    }

    /**
     * Makes the checks of {@link #readable} or {@link #writable}, but no garbage. What it returns for a {@code
     * boolean[]} is a copy.
     */
    public static MemorySegment checkedMemory(
            @Nullable Object buffer, long count, Layout layout, String role, boolean write) {
        long bytes = layout.bytes(count);
        if (bytes == 0) {
            return MemorySegment.NULL;
        }
        long end = layout.isDense() ? bytes : spanEnd(count, layout, role);
        MemorySegment memory =
                buffer == null || buffer instanceof boolean[] ? staged(buffer, end, role) : Buffers.segment(buffer);
        if (end > memory.byteSize() || (write && memory.isReadOnly()) || !isUsable(memory)) {
            throw refusal(memory, end, count, layout, role);
        }
        return memory;
    }

    private static TypedBuffer checked(@Nullable Object buffer, long count, Layout layout, String role, boolean write) {
        return of(write ? buffer : null, checkedMemory(buffer, count, layout, role, write), count, layout);
    }

    private static long spanEnd(long count, Layout layout, String role) {
        long start = layout.spanStart(count);
        if (start < 0) {
            throw ErrorClass.BUFFER.error(
                    "%d items of %s reach %d bytes before the start of the %s buffer: pass the whole buffer, and shift"
                            + " the datatype's displacements",
                    count, layout, -start, role);
        }
        return layout.spanEnd(count);
    }

    private static MemorySegment staged(@Nullable Object buffer, long end, String role) {
        if (buffer instanceof boolean[] flags) {
            return BooleanArrays.toBytes(flags, (int) Math.min(end, flags.length));
        }
        throw ErrorClass.BUFFER.error("the %s buffer is null, but the call needs %d bytes of it", role, end);
    }

    private static boolean isUsable(MemorySegment memory) {
        return memory.scope().isAlive() && memory.isAccessibleBy(Thread.currentThread());
    }

    private static MpiError refusal(MemorySegment memory, long end, long count, Layout layout, String role) {
        if (end > memory.byteSize()) {
            return ErrorClass.BUFFER.error(
                    "the %s buffer holds %d bytes, but %d items of %s need %d",
                    role, memory.byteSize(), count, layout, end);
        }
        if (!memory.scope().isAlive()) {
            return ErrorClass.BUFFER.error("the %s buffer has been freed, or its arena closed", role);
        }
        return isUsable(memory)
                ? ErrorClass.BUFFER.error("the %s buffer is read-only, but the call writes to it", role)
                : ErrorClass.BUFFER.error("the %s buffer is confined to another thread", role);
    }
}
