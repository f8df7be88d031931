package casement.shm.link;

import org.agrona.BitUtil;

/**
 * The layout of a ring, which carries frames from one rank to one other. It lies in the sender's heap.
 *
 * <pre>
 * 0                128              256                                               size
 * +----------------+----------------+---------+-----------------+-------+- - -+------+
 * | consumed: long | watched: long  | batch   | batch           | batch |     | wrap |
 * +----------------+----------------+---------+-----------------+-------+- - -+------+
 *  written by the receiver           written by the sender; each batch starts a cache line
 *
 * batch:   header frame header frame ...      each padded to 8 bytes
 * header:  63              32 31           16 15            0
 *          +-----------------+---------------+--------------+
 *          | lap             | batch's bytes | frame's bytes|   lap and batch's bytes: first header only
 *          +-----------------+---------------+--------------+
 * </pre>
 *
 * <p>The sender publishes a batch by storing its first header, with release ordering, after everything else. The
 * receiver polls the place of the next batch for the current lap's number. A batch of 0 bytes says that the next one
 * is at the start. {@code consumed} counts the bytes of all laps that may be overwritten, and the sender reads it only
 * when it seems to be out of room. {@code watched} is 1 while the receiver polls the ring (see {@link Mailbox}).
 *
 * <p>So a frame of up to 56 bytes moves one cache line, which is written once. That is why this is not Agrona's {@code
 * OneToOneRingBuffer}, which stores to the polled header both when a frame is claimed and when it is committed, and
 * clears the next header, in a second line or in the one being read.
 */
final class Ring {
    static final long CONSUMED_OFFSET = 0;
    static final long WATCHED_OFFSET = 128;
    static final int FIRST_BATCH_OFFSET = 256;
    static final int LINE = 64;
    static final int HEADER_BYTES = Long.BYTES;

    /** Not 0, which is what new memory holds. */
    static final int FIRST_LAP = 1;

    private static final int MIN_BYTES = 32 << 10;
    private static final int MAX_BYTES = 256 << 10;
    private static final int BYTES_FOR_ALL_NEIGHBOURS = 1 << 20;
    private static final int MAX_FRAME = 16 << 10;

    private Ring() {}

    /** Rings shrink as a node fills, because there may be one for every pair of its ranks. */
    static int bytesFor(int ranksOnNode) {
        int share = Integer.highestOneBit(BYTES_FOR_ALL_NEIGHBOURS / Math.max(1, ranksOnNode - 1));
        return Math.clamp(share, MIN_BYTES, MAX_BYTES);
    }

    /** Short enough for the receiver to copy one frame out while the sender copies others in. */
    static int maxFrame(long ringBytes) {
        return (int) Math.min(MAX_FRAME, ringBytes / 4);
    }

    /** The room that a frame takes, with its header. */
    static int recordBytes(int frameBytes) {
        return HEADER_BYTES + BitUtil.align(frameBytes, Long.BYTES);
    }

    static long header(int lap, int batchBytes, int frameBytes) {
        return ((long) lap << 32) | ((long) batchBytes << 16) | frameBytes;
    }

    static int lap(long header) {
        return (int) (header >>> 32);
    }

    static int batchBytes(long header) {
        return (int) header >>> 16;
    }

    static int frameBytes(long header) {
        return (int) header & 0xFFFF;
    }
}
