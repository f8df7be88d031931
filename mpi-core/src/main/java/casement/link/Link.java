package casement.link;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * The sending end of an ordered, reliable stream of frames to one rank. Every method is called under the engine's
 * lock, never blocks, and never delivers an incoming frame.
 */
public interface Link {
    /** The least that {@link #maxFrame()} may be. */
    int MIN_MAX_FRAME = 8 * 1024;

    /** The longest frame. It is the same in both directions, and never changes. */
    int maxFrame();

    /**
     * Room for one frame, with undefined contents, or null while the link is full. A claim that is not committed is
     * dropped by the next one, so a sender that fails while it fills a frame has nothing to undo.
     */
    @Nullable Frame claim(int length);

    /** Queues the claimed frame. The peer may not notice it before {@link #flush()}. */
    void commit();

    /** Whether {@link #commitWithBulk} is offered. Otherwise senders cut large payloads into frames. */
    default boolean carriesBulk() {
        return false;
    }

    /**
     * Queues the claimed frame, followed by a payload of any positive length that is sent from where it lies. The
     * memory must not be confined to a thread. The listener may run before this returns.
     */
    default void commitWithBulk(MemorySegment payload, long offset, long length, BulkListener listener) {
        throw new UnsupportedOperationException();
    }

    /** Starts what was committed on its way, and wakes the peer. What cannot leave now leaves during later polls. */
    void flush();
}
