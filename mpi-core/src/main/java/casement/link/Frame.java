package casement.link;

import casement.memory.Bytes;
import casement.memory.RawAccess;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A reusable view of one frame in a link's memory, for writing or reading. Offsets count from the frame's start, and
 * every access is checked against its length. Byte 0 is the kind, which selects the {@link FrameHandler}.
 *
 * <p>An outgoing frame is valid until it is committed, and an incoming one until its handler returns.
 */
public final class Frame {
    /** The part of a transport that takes in the payload behind a frame. */
    public interface BulkSource {
        /** See {@link Frame#receiveBulk}. */
        void receiveInto(MemorySegment destination, long offset, BulkListener listener);
    }

    private MemorySegment memory = MemorySegment.NULL;

    /** How many bytes of the memory may be reached by address: all or none. */
    private long rawBytes;

    /** The frame's address, or 0 if each access must go through the segment. */
    private long address;

    private long start;
    private int length;
    private long bulkLength;
    private @Nullable BulkSource bulkSource;

    /** For transports: points the view at a frame that has no bulk payload. */
    @SuppressWarnings("ReferenceEquality")
    public Frame wrap(MemorySegment memory, long start, int length) {
        if (this.memory != memory) {
            this.memory = memory;
            rawBytes = RawAccess.lastsWhileReachable(memory) ? memory.byteSize() : 0;
        }
        this.address =
                (start | length) >= 0 && start < rawBytes && length <= rawBytes - start ? memory.address() + start : 0;
        this.start = start;
        this.length = length;
        this.bulkLength = 0;
        return this;
    }

    /** For transports: says that a payload follows the frame just wrapped. */
    public Frame withBulk(long length, BulkSource source) {
        bulkLength = length;
        bulkSource = source;
        return this;
    }

    public int length() {
        return length;
    }

    public int kind() {
        return Byte.toUnsignedInt(getByte(0));
    }

    /** The length of the payload that follows this frame, or 0. */
    public long bulkLength() {
        return bulkLength;
    }

    /**
     * Has the whole payload written to the destination as it arrives. Later frames of the link wait for it. A payload
     * for which the handler does not call this is discarded. The listener may run before this returns.
     */
    public void receiveBulk(MemorySegment destination, long offset, BulkListener listener) {
        Objects.checkFromIndexSize(offset, bulkLength, destination.byteSize());
        Objects.requireNonNull(bulkSource).receiveInto(destination, offset, listener);
    }

    /** The memory that holds the frame, for copies and kernels. Take offsets into it from {@link #offset}. */
    public MemorySegment memory() {
        return memory;
    }

    /** Where {@code bytes} bytes at {@code at} lie in {@link #memory()}, after checking that the frame has them. */
    public long offset(int at, long bytes) {
        if (at < 0 || bytes < 0 || bytes > length - at) {
            throw outOfBounds(at, bytes);
        }
        return start + at;
    }

    public byte getByte(int at) {
        return (byte) getWord(at, Byte.BYTES);
    }

    public short getShort(int at) {
        return (short) getWord(at, Short.BYTES);
    }

    public int getInt(int at) {
        return (int) getWord(at, Integer.BYTES);
    }

    public long getLong(int at) {
        return getWord(at, Long.BYTES);
    }

    /** The bytes from an offset to the frame's end, as an array that outlives the frame. */
    public byte[] toArray(int from) {
        byte[] bytes = new byte[Math.max(0, length - from)];
        getBytes(from, MemorySegment.ofArray(bytes), 0, bytes.length);
        return bytes;
    }

    /** Copies bytes out of the frame. */
    public void getBytes(int at, MemorySegment to, long toAt, long bytes) {
        Bytes.copy(memory, offset(at, bytes), to, toAt, bytes);
    }

    public Frame putByte(int at, int value) {
        return putWord(at, Byte.BYTES, value);
    }

    public Frame putShort(int at, int value) {
        return putWord(at, Short.BYTES, value);
    }

    public Frame putInt(int at, int value) {
        return putWord(at, Integer.BYTES, value);
    }

    public Frame putLong(int at, long value) {
        return putWord(at, Long.BYTES, value);
    }

    /** Copies bytes into the frame. */
    public Frame putBytes(int at, MemorySegment from, long fromAt, long bytes) {
        Bytes.copy(from, fromAt, memory, offset(at, bytes), bytes);
        return this;
    }

    private long getWord(int at, int bytes) {
        return isRaw(at, bytes) ? RawAccess.getWord(null, address + at, bytes) : getOther(at, bytes);
    }

    private Frame putWord(int at, int bytes, long word) {
        if (isRaw(at, bytes)) {
            RawAccess.putWord(null, address + at, bytes, word);
        } else {
            putOther(at, bytes, word);
        }
        return this;
    }

    /** The link that owns this view keeps it, and so its memory, reachable. */
    private boolean isRaw(int at, int bytes) {
        return address != 0 && at >= 0 && at <= length - bytes;
    }

    private long getOther(int at, int bytes) {
        return Bytes.getWord(memory, offset(at, bytes), bytes);
    }

    private void putOther(int at, int bytes, long word) {
        Bytes.putWord(memory, offset(at, bytes), bytes, word);
    }

    private IndexOutOfBoundsException outOfBounds(int at, long bytes) {
        return new IndexOutOfBoundsException("a frame of " + length + " bytes has no " + bytes + " bytes at " + at);
    }
}
