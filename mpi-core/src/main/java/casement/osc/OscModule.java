package casement.osc;

import java.lang.foreign.MemorySegment;

/**
 * A component's part in one window.
 *
 * <p><b>Threads.</b> Only application threads call a module, never one that serves other ranks. Connects do not overlap
 * with each other, nor do attaches and detaches. Under {@code THREAD_MULTIPLE} the two kinds may overlap with each
 * other, and with calls of the module's endpoints.
 */
public interface OscModule {
    /** Makes the endpoint for a rank of the window's group, once, on first use. It must not wait for that rank. */
    Endpoint connect(int rank);

    /** This rank has attached a region. If this throws, the attach is undone. */
    default void attach(MemorySegment region, long displacement) {}

    /**
     * This rank is detaching a region. The module must not touch it after returning. If this throws, it stays attached.
     */
    default void detach(MemorySegment region, long displacement) {}

    /** The window is gone on every rank, or could not be made. This is the last call. */
    default void free() {}
}
