package casement.protocol;

import static casement.protocol.Frames.require;

import casement.exposure.Ranges;
import casement.link.Frame;
import casement.osc.Access;
import casement.type.Element;
import casement.type.Layout;
import casement.type.RunCursor;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * How a target layout travels: as the groups of equal blocks that each frame touches. An instance cuts one operation's
 * layout into frames at the origin, and the static methods check a frame's groups at the target.
 */
final class Groups {
    private static final int FIELDS = 4;

    /** Leaves at least half of the shortest frame for data. */
    private static final int MAX_GROUPS = 160;

    private final @Nullable RunCursor cursor;
    private final long originInSpan;
    private long[] fields = new long[FIELDS];
    private int count;
    private long done;

    Groups(Access access) {
        cursor = access.isDense() ? null : access.runs();
        originInSpan = access.position() - access.spanStart();
    }

    /**
     * Takes the groups for the next frame, and returns their bytes.
     *
     * @param maxBytes a multiple of the element's extent
     * @param sharedRoom what the groups and their data may take together
     */
    int next(long maxBytes, int sharedRoom, int extent) {
        count = 0;
        long bytes = 0;
        while (count < MAX_GROUPS) {
            long room = Math.min(maxBytes, (sharedRoom - (count + 1L) * Frames.GROUP_LENGTH) & -extent) - bytes;
            if (cursor == null) {
                add(done, room, room, 1);
                bytes = room;
                break;
            }
            if (!cursor.next(room)) {
                break;
            }
            add(cursor.offset(), cursor.stride(), cursor.blockLength(), cursor.blocks());
            bytes += cursor.blockLength() * cursor.blocks();
        }
        done += bytes;
        return (int) bytes;
    }

    /** Where the groups that were last taken end in their frame. */
    int end() {
        return Frames.GROUPS_OFFSET + count * Frames.GROUP_LENGTH;
    }

    void writeTo(Frame frame) {
        frame.putInt(Frames.GROUP_COUNT_OFFSET, count);
        for (int i = 0, at = Frames.GROUPS_OFFSET; i < count * FIELDS; i += FIELDS, at += Frames.GROUP_LENGTH) {
            frame.putLong(at, originInSpan + fields[i])
                    .putLong(at + Frames.STRIDE_IN_GROUP, fields[i + 1])
                    .putInt(at + Frames.BLOCK_LENGTH_IN_GROUP, (int) fields[i + 2])
                    .putInt(at + Frames.BLOCKS_IN_GROUP, (int) fields[i + 3]);
        }
    }

    static int end(Frame frame) {
        return Frames.GROUPS_OFFSET + frame.getInt(Frames.GROUP_COUNT_OFFSET) * Frames.GROUP_LENGTH;
    }

    /** Checks that every block holds whole elements and lies in the span, and returns the bytes of them all. */
    static long validate(Frame frame, Element element, long spanLength) {
        int groups = frame.getInt(Frames.GROUP_COUNT_OFFSET);
        require(groups > 0 && groups <= MAX_GROUPS && spanLength > 0, "bad number of groups, or bad span");
        // No operator touches a pair's padding, so that of the last one may lie past the span.
        long padding = element.extent() - Layout.of(element).trueExtent();
        long bytes = 0;
        for (int at = Frames.GROUPS_OFFSET, end = end(frame); at < end; at += Frames.GROUP_LENGTH) {
            long first = frame.getLong(at);
            long length = frame.getInt(at + Frames.BLOCK_LENGTH_IN_GROUP);
            long blocks = frame.getInt(at + Frames.BLOCKS_IN_GROUP);
            require(length > 0 && blocks > 0 && (length & (element.extent() - 1)) == 0, "bad block");
            long last =
                    Math.addExact(first, Math.multiplyExact(blocks - 1, frame.getLong(at + Frames.STRIDE_IN_GROUP)));
            require(
                    Ranges.fits(first, length - padding, spanLength) && Ranges.fits(last, length - padding, spanLength),
                    "a block lies outside its span");
            bytes += length * blocks;
            require(bytes <= Frames.MAX_BULK_BYTES, "too much data");
        }
        return bytes;
    }

    private void add(long offset, long stride, long length, long blocks) {
        int at = count++ * FIELDS;
        if (at == fields.length) {
            fields = Arrays.copyOf(fields, 2 * at);
        }
        fields[at] = offset;
        fields[at + 1] = stride;
        fields[at + 2] = length;
        fields[at + 3] = blocks;
    }
}
