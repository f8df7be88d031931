package casement.memory;

import java.lang.foreign.MemorySegment;
import org.agrona.UnsafeApi;

/**
 * A segment that is accessed a word at a time, again and again. It asks {@link RawAccess} once, and leaves each access
 * one bounds check. Ordered accesses are to aligned longs, and mean what they do in {@link java.lang.invoke.VarHandle}.
 *
 * <p>Classes on the hot path extend it rather than hold one. A small operation's time is the length of the chain of
 * loads that leads to its address, and each object on the way adds a tenth.
 */
public class Span {
    private final MemorySegment segment;
    private final long address;

    /** A long below this offset may be reached by its address. */
    private final long rawLimit;

    public Span(MemorySegment segment) {
        this(segment, RawAccess.isPermanent(segment));
    }

    /** @param raw whether any thread may write the whole segment by its address, for as long as this span is in use */
    protected Span(MemorySegment segment, boolean raw) {
        this.segment = segment;
        this.address = segment.address();
        this.rawLimit = raw ? Math.max(0, segment.byteSize() - Long.BYTES + 1) : 0;
    }

    public final MemorySegment segment() {
        return segment;
    }

    /** See {@link Bytes#getWord}. */
    public final long getWord(long at, int bytes) {
        return RawAccess.isWord(bytes) && isRaw(at)
                ? RawAccess.getWhole(null, address + at, bytes)
                : getOther(at, bytes);
    }

    /** See {@link Bytes#putWord}. */
    public final void putWord(long at, int bytes, long word) {
        if (RawAccess.isWord(bytes) && isRaw(at)) {
            RawAccess.putWhole(null, address + at, bytes, word);
        } else {
            putOther(at, bytes, word);
        }
    }

    public final long getAcquire(long at) {
        return isRaw(at) ? UnsafeApi.getLongAcquire(null, address + at) : GuardedAccess.getAcquire(segment, at);
    }

    public final long getVolatile(long at) {
        return isRaw(at) ? UnsafeApi.getLongVolatile(null, address + at) : GuardedAccess.getVolatile(segment, at);
    }

    public final void setRelease(long at, long value) {
        if (isRaw(at)) {
            UnsafeApi.putLongRelease(null, address + at, value);
        } else {
            GuardedAccess.setRelease(segment, at, value);
        }
    }

    public final void setVolatile(long at, long value) {
        if (isRaw(at)) {
            UnsafeApi.putLongVolatile(null, address + at, value);
        } else {
            GuardedAccess.setVolatile(segment, at, value);
        }
    }

    public final long getAndSet(long at, long value) {
        return isRaw(at)
                ? UnsafeApi.getAndSetLong(null, address + at, value)
                : GuardedAccess.getAndSet(segment, at, value);
    }

    public final long getAndAdd(long at, long delta) {
        return isRaw(at)
                ? UnsafeApi.getAndAddLong(null, address + at, delta)
                : GuardedAccess.getAndAdd(segment, at, delta);
    }

    public final boolean compareAndSet(long at, long expected, long value) {
        return isRaw(at)
                ? UnsafeApi.compareAndSetLong(null, address + at, expected, value)
                : GuardedAccess.compareAndSet(segment, at, expected, value);
    }

    /** The address of so many bytes, which has no base, if {@link RawAccess} may write them; or else 0. */
    public final long addressOf(long at, long bytes) {
        return isRaw(at) && bytes <= rawLimit + (Long.BYTES - 1) - at ? address + at : Containers.NO_ADDRESS;
    }

    private boolean isRaw(long at) {
        return Long.compareUnsigned(at, rawLimit) < 0;
    }

    private long getOther(long at, int bytes) {
        return isRaw(at) ? RawAccess.getNarrow(null, address + at, bytes) : Bytes.getWord(segment, at, bytes);
    }

    private void putOther(long at, int bytes, long word) {
        if (isRaw(at)) {
            RawAccess.putNarrow(null, address + at, bytes, word);
        } else {
            Bytes.putWord(segment, at, bytes, word);
        }
    }
}
