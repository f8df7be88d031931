package casement.message;

import casement.error.ErrorClass;
import casement.link.Engine;
import casement.link.Operation;
import java.util.LinkedHashSet;
import java.util.SequencedSet;
import org.jspecify.annotations.Nullable;

/**
 * The allowance for buffered sends. The user's array only sets its size: each message is copied to memory of its own,
 * so space never fragments, and a large copy can be read directly by an on-node receiver.
 */
public final class AttachedBuffer {
    /** What each message counts beyond its data. */
    public static final int OVERHEAD = 128;

    private final Engine engine;
    private final SequencedSet<Operation> pending = new LinkedHashSet<>();
    private byte @Nullable [] array;
    private long used;

    AttachedBuffer(Engine engine) {
        this.engine = engine;
    }

    /** {@code ERR_BUFFER} if one is attached already. */
    public void attach(byte[] buffer) {
        if (array != null) {
            throw ErrorClass.BUFFER.error("a buffer of %d bytes is attached already: detach it first", array.length);
        }
        array = buffer;
    }

    /** Waits until every buffered message has left, and returns the array, or null if none is attached. */
    public byte @Nullable [] detach() {
        while (!pending.isEmpty()) {
            engine.await(pending.getFirst());
        }
        byte[] detached = array;
        array = null;
        return detached;
    }

    /** Raises {@code ERR_BUFFER} unless a message of this length fits. */
    void requireRoom(long bytes) {
        if (array == null) {
            throw ErrorClass.BUFFER.error("a buffered send needs a buffer: call MPI.attachBuffer first");
        }
        int size = array.length;
        for (int work = 1; bytes + OVERHEAD > size - used; work = engine.progress()) {
            if (work == 0 || used == 0) {
                throw ErrorClass.BUFFER.error(
                        "the message needs %d bytes (%d and BSEND_OVERHEAD), but %d of the %d attached are free",
                        bytes + OVERHEAD, bytes, size - used, size);
            }
        }
    }

    /** Counts a send of this length until it is over. */
    void charge(Operation send, long bytes) {
        if (!send.isOver()) {
            used += bytes + OVERHEAD;
            pending.add(send);
            send.whenDone(() -> {
                used -= bytes + OVERHEAD;
                pending.remove(send);
            });
        }
    }
}
