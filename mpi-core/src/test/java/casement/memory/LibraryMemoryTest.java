package casement.memory;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import casement.error.ErrorClass;
import casement.error.MpiError;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The rules that hold whatever is behind the facade. In this module that is private memory. */
class LibraryMemoryTest {
    @ParameterizedTest
    @ValueSource(ints = {0, 1, 100, 4096, 100_000})
    void allocatesZeroedAlignedMemoryThatThrowsOnceFreed(int bytes) {
        MemorySegment memory = LibraryMemory.allocMem(bytes);
        assertThat(memory.toArray(JAVA_BYTE)).isEqualTo(new byte[bytes]);
        assertThat(memory.address() % 64).isZero();

        LibraryMemory.freeMem(memory);
        assertThatIllegalStateException().isThrownBy(() -> memory.fill((byte) 1));
        assertFails(ErrorClass.BASE, "already freed", () -> LibraryMemory.freeMem(memory));
    }

    @Test
    void freesOnlyWhatAllocMemReturned() {
        MemorySegment memory = LibraryMemory.allocMem(128);
        Block window = LibraryMemory.allocate(128);
        for (MemorySegment other :
                new MemorySegment[] {
                    memory.asSlice(64),
                    window.view(),
                    MemorySegment.ofBuffer(LibraryMemory.newBuffer(1024)),
                    MemorySegment.ofArray(new long[4]),
                    Arena.ofAuto().allocate(8),
                    MemorySegment.NULL
                }) {
            assertFails(ErrorClass.BASE, "not a segment that MPI.allocMem", () -> LibraryMemory.freeMem(other));
        }
        window.free();
        LibraryMemory.freeMem(memory);
    }

    @Test
    void refusesToFreePinnedMemoryAndLeavesItUsable() {
        MemorySegment memory = LibraryMemory.allocMem(128);
        Block first = LibraryMemory.pin(memory.asSlice(127));
        Block second = LibraryMemory.pin(MemorySegment.ofBuffer(memory.asByteBuffer()));
        assertThat(first).isNotNull().isSameAs(second);

        first.unpin();
        assertFails(ErrorClass.BASE, "still uses", () -> LibraryMemory.freeMem(memory));
        memory.set(JAVA_BYTE, 0, (byte) 1);
        second.unpin();
        LibraryMemory.freeMem(memory);
    }

    @Test
    void aPinOutlastsTheFree() {
        Block block = LibraryMemory.allocate(64);
        MemorySegment view = block.view();
        assertThat(LibraryMemory.pin(view)).isSameAs(block);
        block.memory().fill((byte) 7);

        block.free();
        block.free();
        Block next = LibraryMemory.allocate(64);
        assertThat(block.memory().toArray(JAVA_BYTE)).containsOnly(7);
        assertFails(ErrorClass.BUFFER, "freed", () -> LibraryMemory.pin(view));

        block.unpin();
        assertThatIllegalStateException().isThrownBy(() -> view.get(JAVA_BYTE, 0));
        next.free();
    }

    @Test
    void aFreedSegmentCannotPinOrFreeTheBlockThatTookItsPlace() {
        MemorySegment stale = LibraryMemory.allocMem(64);
        LibraryMemory.freeMem(stale);
        MemorySegment fresh = LibraryMemory.allocMem(64);

        assertFails(ErrorClass.BUFFER, "freed", () -> LibraryMemory.pin(stale));
        assertFails(ErrorClass.BASE, "already freed", () -> LibraryMemory.freeMem(stale));
        LibraryMemory.freeMem(fresh);
    }

    @Test
    void foreignMemoryHasNoBlockAndNoOffset() {
        for (MemorySegment foreign :
                new MemorySegment[] {
                    MemorySegment.ofArray(new byte[8]), MemorySegment.ofBuffer(ByteBuffer.allocateDirect(8))
                }) {
            assertThat(LibraryMemory.pin(foreign)).isNull();
            assertThat(LibraryMemory.offsetOf(foreign)).isEqualTo(-1);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 8, 257, 100_000})
    void buffersAreDirectZeroedAndInNativeOrder(int bytes) {
        ByteBuffer buffer = LibraryMemory.newBuffer(bytes);
        assertThat(buffer.isDirect()).isTrue();
        assertThat(buffer.order()).isEqualTo(ByteOrder.nativeOrder());
        assertThat(buffer).isEqualTo(ByteBuffer.allocate(bytes));
    }

    @Test
    void refusesImpossibleSizes() {
        assertFails(ErrorClass.SIZE, "-1", () -> LibraryMemory.allocate(-1));
        assertFails(ErrorClass.SIZE, "-1", () -> LibraryMemory.newBuffer(-1));
        assertFails(ErrorClass.NO_MEM, "1125899906842624 bytes", () -> LibraryMemory.allocate(1L << 50));
        assertFails(ErrorClass.NO_MEM, Long.MAX_VALUE + " bytes", () -> LibraryMemory.allocate(Long.MAX_VALUE));
    }

    private static void assertFails(ErrorClass expected, String text, Runnable call) {
        assertThatThrownBy(call::run)
                .hasMessageContaining(text)
                .isInstanceOfSatisfying(MpiError.class, error -> assertThat(error.errorClass()).isEqualTo(expected));
    }
}
