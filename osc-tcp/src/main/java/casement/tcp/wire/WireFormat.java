package casement.tcp.wire;

import java.net.ProtocolException;
import org.agrona.BitUtil;

/**
 * What follows the handshake on a connection: records, back to back, in the byte order that both ends share.
 *
 * <pre>
 * +----------------------------------+-------+ - - - - + - - - - + - - - - +
 * | header, one 64-bit word          | frame | padding | payload | trailer |
 * | bits 0-15: frame length, 1-32768 |       |         |         | 1 byte  |
 * | bits 16-63: payload length       |       |         |         |         |
 * +----------------------------------+-------+ - - - - + - - - - + - - - - +
 * </pre>
 *
 * A record with no payload ends with its frame. A sender whose memory goes away in mid-payload has promised a length,
 * so it fills up with zeros and says so in the trailer.
 *
 * <p>The padding starts a payload at a multiple of 64 bytes into its record. The kernel copies a write to the start of
 * a page, and on AMD Zen a copy whose destination lies 1-31 bytes further into its page than the source halves the
 * speed of the connection.
 */
public final class WireFormat {
    /** The longest frame. */
    public static final int MAX_FRAME = 32 * 1024;

    static final int HEADER_LENGTH = Long.BYTES;
    static final int ALIGNMENT = 64;
    static final int TRAILER_LENGTH = 1;
    static final byte PAYLOAD_WHOLE = 1;
    static final byte PAYLOAD_ABANDONED = 2;

    private static final int PAYLOAD_SHIFT = 16;

    private WireFormat() {}

    static long header(int frameLength, long payloadLength) {
        return payloadLength << PAYLOAD_SHIFT | frameLength;
    }

    /** Returns the length of a record up to its payload, or its whole length if it has none. */
    static int prefixLength(int frameLength, long payloadLength) {
        int length = HEADER_LENGTH + frameLength;
        return payloadLength == 0 ? length : BitUtil.align(length, ALIGNMENT);
    }

    static boolean isFrameLength(int length) {
        return length > 0 && length <= MAX_FRAME;
    }

    /** The limit is 256 TiB, the whole address space of common processors. */
    static boolean isPayloadLength(long length) {
        return length > 0 && length >>> (Long.SIZE - PAYLOAD_SHIFT) == 0;
    }

    static int frameLength(long header) throws ProtocolException {
        int length = (int) header & ((1 << PAYLOAD_SHIFT) - 1);
        if (!isFrameLength(length)) {
            throw new ProtocolException(badFrameLength(length));
        }
        return length;
    }

    static long payloadLength(long header) {
        return header >>> PAYLOAD_SHIFT;
    }

    static boolean isWhole(byte trailer) throws ProtocolException {
        if (trailer != PAYLOAD_WHOLE && trailer != PAYLOAD_ABANDONED) {
            throw new ProtocolException("a payload ends in the byte " + trailer + " (expected: 1 or 2)");
        }
        return trailer == PAYLOAD_WHOLE;
    }

    static String badFrameLength(int length) {
        return "a frame of " + length + " bytes (expected: 1-" + MAX_FRAME + ")";
    }
}
