package casement.link;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * A channel's last frame, while its writer may still add to it. A run of small operations then pays for one frame, and
 * its receiver sees them together. Needs the engine's lock.
 */
final class Draft {
    /** Short enough that a receiver on the same node works on one frame while the next is being written. */
    static final int CAPACITY = 1024 + 16;

    private final MemorySegment memory = Arena.ofAuto().allocate(CAPACITY, Long.BYTES);
    private final Frame part = new Frame();
    private long key;
    private int length;

    boolean isEmpty() {
        return length == 0;
    }

    /** Starts a frame, and returns its first bytes. */
    Frame begin(long newKey, int bytes) {
        key = newKey;
        length = bytes;
        return part.wrap(memory, 0, bytes);
    }

    /** Returns the next bytes of the frame, or null if there is none with this key and that much room. */
    @Nullable Frame extend(long wantedKey, int bytes) {
        int start = length;
        if (key != wantedKey || start == 0 || bytes > CAPACITY - start) {
            return null;
        }
        length = start + bytes;
        return part.wrap(memory, start, bytes);
    }

    void commitTo(Channel channel) {
        int bytes = length;
        length = 0;
        channel.claimOrSpill(bytes).putBytes(0, memory, 0, bytes);
        channel.commit();
    }
}
