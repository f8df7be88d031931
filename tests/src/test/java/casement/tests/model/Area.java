package casement.tests.model;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import casement.tests.conformance.Memory;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.function.Consumer;

/** One rank's part of a window, or one region of a dynamic one: what the model says it holds, and the real thing. */
final class Area {
    private static final byte GUARD = 0x5A;
    private static final int GUARD_BYTES = 64;

    final int owner;
    final int unit;
    final Memory kind;
    final byte[] expected;

    /** What {@code attach} returned, or 0. */
    long base;

    /** Null except at the owner. */
    MemorySegment memory;

    private MemorySegment guarded;
    private int start;

    Area(int owner, int bytes, int unit, Memory kind) {
        this.owner = owner;
        this.unit = unit;
        this.kind = kind;
        this.expected = new byte[bytes];
    }

    /** Allocates the memory, off any alignment, between bytes that nothing may touch. */
    void allocate(Consumer<Runnable> cleanUp) {
        start = GUARD_BYTES + expected.length % 11;
        guarded = kind.allocate(start + expected.length + GUARD_BYTES, cleanUp).fill(GUARD);
        memory = guarded.asSlice(start, expected.length).fill((byte) 0);
    }

    long displacement(int offset) {
        return base + offset / unit;
    }

    /** Compares every byte with the model, at the owner. */
    void verify() {
        if (guarded != null) {
            byte[] all = new byte[(int) guarded.byteSize()];
            Arrays.fill(all, GUARD);
            System.arraycopy(expected, 0, all, start, expected.length);
            assertArrayEquals(all, guarded.toArray(JAVA_BYTE), () -> this + ", which starts at index " + start);
        } else if (memory != null) {
            assertArrayEquals(expected, memory.toArray(JAVA_BYTE), this::toString);
        }
    }

    @Override
    public String toString() {
        return "rank " + owner + "'s " + expected.length + " bytes of " + kind;
    }
}
