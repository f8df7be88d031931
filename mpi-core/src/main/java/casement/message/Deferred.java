package casement.message;

import casement.error.ErrorClass;
import casement.memory.Bytes;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;

/** Data for confined memory that arrived while another thread ran the engine, kept until the memory's owner is back. */
final class Deferred {
    /** Small enough that no collector treats a piece as a huge object. */
    private static final int MAX_PIECE = 256 * 1024;

    private final ArrayDeque<MemorySegment> pieces = new ArrayDeque<>();

    void add(MemorySegment from, long at, long length) {
        try {
            for (long done = 0; done < length; done += MAX_PIECE) {
                MemorySegment piece = MemorySegment.ofArray(new byte[(int) Math.min(length - done, MAX_PIECE)]);
                Bytes.copy(from, at + done, piece, 0, piece.byteSize());
                pieces.add(piece);
            }
        } catch (OutOfMemoryError full) {
            pieces.clear();
            throw ErrorClass.NO_MEM.error(
                    "the Java heap cannot hold a message until the thread that owns its confined buffer is back:"
                            + " receive into memory of Arena.ofShared() or MPI.allocMem");
        }
    }

    void drainInto(Payload payload) {
        for (MemorySegment piece = pieces.peek(); piece != null; piece = pieces.peek()) {
            payload.write(piece, 0, piece.byteSize());
            pieces.remove();
        }
    }
}
