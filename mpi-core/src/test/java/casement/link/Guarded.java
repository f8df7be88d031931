package casement.link;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Memory between bytes that must never change. It cannot be closed, so the library reaches it by raw address. */
public final class Guarded {
    private static final int GUARD_BYTES = 256;
    private static final MemorySegment GUARDS = MemorySegment.ofArray(new byte[GUARD_BYTES]).fill((byte) 0x55);

    public final MemorySegment memory;
    private final MemorySegment all;

    public Guarded(int bytes) {
        all = Arena.global().allocate(bytes + 2L * GUARD_BYTES, Long.BYTES).copyFrom(GUARDS);
        all.asSlice(GUARD_BYTES + bytes).copyFrom(GUARDS);
        memory = all.asSlice(GUARD_BYTES, bytes);
    }

    public void assertIntact() {
        assertEquals(-1, all.asSlice(0, GUARD_BYTES).mismatch(GUARDS), "written before the memory");
        assertEquals(-1, all.asSlice(GUARD_BYTES + memory.byteSize()).mismatch(GUARDS), "written after the memory");
    }
}
