package casement.shm.segment;

/**
 * All that another process needs to attach a segment.
 *
 * @param nonce random digits that the segment's name holds and its memory starts with
 * @param bytes the segment's size
 * @param path where to open it
 */
public record SegmentDescriptor(String nonce, long bytes, String path) {
    /** Reads what {@link #encode} wrote. */
    public static SegmentDescriptor decode(String text) {
        String[] fields = text.split(" ", 3);
        if (fields.length != 3) {
            throw new IllegalArgumentException("not a segment descriptor: " + text);
        }
        return new SegmentDescriptor(fields[0], Long.parseLong(fields[1]), fields[2]);
    }

    /** The descriptor as text. */
    public String encode() {
        return nonce + " " + bytes + " " + path;
    }
}
