package casement.osc;

import java.lang.foreign.MemorySegment;

/** A component's part in one window. Application threads call it, several at once under {@code THREAD_MULTIPLE}. */
public interface OscModule {
    /** Makes the endpoint for a rank of the window's group, once, on first use. It must not wait for that rank. */
    Endpoint connect(int rank);

    /** This rank has attached a region. If this throws, the attach is undone. */
    default void attach(MemorySegment region, long displacement) {}

    /** This rank is detaching a region. The module must not touch it after returning. If this throws, it stays. */
    default void detach(MemorySegment region, long displacement) {}

    /** The window is gone, on every rank. This is the last call. */
    default void free() {}
}
