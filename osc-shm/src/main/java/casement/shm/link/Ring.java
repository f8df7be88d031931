package casement.shm.link;

import java.lang.foreign.MemorySegment;
import org.agrona.BitUtil;
import org.agrona.concurrent.UnsafeBuffer;
import org.agrona.concurrent.ringbuffer.OneToOneRingBuffer;
import org.agrona.concurrent.ringbuffer.RingBufferDescriptor;

/**
 * The layout of a ring, which carries frames from one rank to one other. It lies in the sender's heap.
 *
 * <pre>
 * 0                                        capacity
 * +----------+------------------+-----+- - +------------------+---------------+
 * | record   | record           | ... |    | Agrona's trailer | watched: long |
 * +----------+------------------+-----+- - +------------------+---------------+
 *
 * record: | Agrona's length | type id | frame | length | frame | length | frame | padding to a cache line |
 *           4 bytes           4                 8                8
 * type id: the bytes up to the padding in its upper half, the first frame's length in its lower half
 * </pre>
 *
 * <p>Frames start at multiples of 8 bytes. Records end with a cache line, so that the sender never writes a line that
 * the receiver is still reading, and a frame of up to 56 bytes travels in one line with its header. The positions in
 * the trailer cross between cores only when the ring seems full. {@code watched} is 1 while the receiver polls the ring
 * (see {@link Mailbox}).
 *
 * <p>A purpose-built ring, with lap numbers instead of Agrona's clearing of the next header, measured no faster: the
 * time goes into the two trips of the polled line, to the sender and back.
 */
final class Ring {
    /** The bytes before each frame of a record but the first. */
    static final int LENGTH_BYTES = Long.BYTES;

    /** An eighth of it is Agrona's longest record, and the least that a link must carry. */
    private static final int MIN_CAPACITY = 64 << 10;

    private static final int MAX_CAPACITY = 256 << 10;
    private static final int CAPACITY_FOR_ALL_NEIGHBOURS = 1 << 20;

    /** Short enough for the receiver to copy one frame out while the sender copies the next in. */
    private static final int MAX_FRAME = 16 << 10;

    private Ring() {}

    /** Rings shrink as a node fills, because there may be one for every pair of its ranks. */
    static int capacityFor(int ranksOnNode) {
        int share = Integer.highestOneBit(CAPACITY_FOR_ALL_NEIGHBOURS / Math.max(1, ranksOnNode - 1));
        return Math.clamp(share, MIN_CAPACITY, MAX_CAPACITY);
    }

    /** The memory that a ring of this capacity takes. */
    static int bytes(int capacity) {
        return capacity + RingBufferDescriptor.TRAILER_LENGTH + Long.BYTES;
    }

    static int maxFrame(int capacity) {
        return Math.min(MAX_FRAME, capacity / 8);
    }

    /** Agrona does not track a buffer's lifetime, so the memory must never be unmapped. */
    static OneToOneRingBuffer records(MemorySegment ring) {
        return new OneToOneRingBuffer(new UnsafeBuffer(ring.address(), (int) ring.byteSize() - Long.BYTES));
    }

    static UnsafeBuffer watchedWord(MemorySegment ring) {
        return new UnsafeBuffer(ring.address() + ring.byteSize() - Long.BYTES, Long.BYTES);
    }

    /** The room that a frame takes. */
    static int padded(int frameBytes) {
        return BitUtil.align(frameBytes, Long.BYTES);
    }

    static int typeId(int usedBytes, int firstFrameBytes) {
        return (usedBytes << 16) | firstFrameBytes;
    }

    static int usedBytes(int typeId) {
        return typeId >>> 16;
    }

    static int firstFrameBytes(int typeId) {
        return typeId & 0xFFFF;
    }
}
