package casement.type;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import casement.error.ErrorClass;
import casement.error.MpiError;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.IntBuffer;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Huge, deep and invalid layouts, and the buffers that do not fit them. */
@Timeout(30)
class LayoutLimitsTest {
    private static final Layout BYTE = Layout.of(Element.BYTE);
    private static final Layout INT = Layout.of(Element.INT);
    private static final Layout DOUBLE = Layout.of(Element.DOUBLE);

    @Test
    void aTrillionBlocksAreOneGroup() {
        long blocks = 1_000_000_000_000L;
        RunCursor runs = Layouts.vector(blocks, 2, 5, DOUBLE).runs(1);

        assertThat(runs.next(Long.MAX_VALUE)).isTrue();
        assertThat(List.of(runs.offset(), runs.blockLength(), runs.stride(), runs.blocks()))
                .containsExactly(0L, 16L, 40L, blocks);
        assertThat(runs.next(Long.MAX_VALUE)).isFalse();
    }

    @Test
    void anIndexedLayoutThatIsRegularBecomesOneGroup() {
        int[] lengths = IntStream.generate(() -> 2).limit(1000).toArray();
        int[] places = IntStream.range(0, 1000).map(i -> 3 * i).toArray();
        RunCursor runs = Layouts.indexed(lengths, places, INT).runs(1);

        assertThat(runs.next(Long.MAX_VALUE)).isTrue();
        assertThat(runs.blocks()).isEqualTo(1000);
    }

    @Test
    void nestingIsNotLimitedByTheStack() {
        int depth = 50_000;
        Layout nest = Layouts.vector(9, 1, 2, BYTE);
        Layout flag = Layout.of(Element.BOOLEAN);
        for (int level = 0; level < depth; level++) {
            nest =
                    Layouts.struct(
                            new int[] {1, 1}, new int[] {2, 0}, new Layout[] {nest, level % 2 == 0 ? flag : BYTE});
        }
        byte[] memory = new byte[(int) nest.extent()];
        new Random(1).nextBytes(memory);
        byte[] expected = new byte[9 + depth];
        for (int i = 0; i < expected.length; i++) {
            expected[i] = memory[2 * (i < 9 ? depth + i : depth + 8 - i)];
        }
        byte[] packed = new byte[expected.length];

        new Packer(TypedBuffer.readable(memory, 1, nest, "send")).pack(MemorySegment.ofArray(packed), 0, packed.length);

        assertThat(packed).isEqualTo(expected);
        assertThat(nest.elementsIn(3)).isEqualTo(3);
    }

    @Test
    void sharedPartsAreNotWrittenOut() {
        Layout nest = Layouts.struct(new int[] {1, 1}, new int[] {0, 8}, new Layout[] {INT, DOUBLE});
        Layout pair = nest;
        for (int level = 0; level < 50; level++) {
            nest = Layouts.struct(new int[] {1, 1}, new int[] {0, 16 + level}, new Layout[] {nest, nest});
        }
        assertThat(nest.size()).isEqualTo(12L << 50);
        assertThat(nest.matches(1, pair)).isTrue();
        assertThat(nest.matches(1, INT)).isFalse();
    }

    @Test
    void stridedCopiesEveryBlockLengthInBothDirections() {
        byte[] from = new byte[300 * 90];
        new Random(2).nextBytes(from);
        for (int length = 0; length <= 80; length++) {
            byte[] expected = new byte[from.length];
            for (int block = 0; block < 300; block++) {
                System.arraycopy(from, 1 + block * 83, expected, (299 - block) * 85, length);
            }
            for (MemorySegment source :
                    List.of(MemorySegment.ofArray(from), Arena.ofAuto().allocateFrom(JAVA_BYTE, from))) {
                MemorySegment to = Arena.ofAuto().allocate(from.length);
                Strided.copy(source, 1, 83, to, 299 * 85, -85, length, 300);
                assertThat(to.toArray(JAVA_BYTE)).as("length %d", length).isEqualTo(expected);
            }
        }
    }

    @Test
    void stridedNeverLeavesItsSegments() {
        MemorySegment source = Arena.ofAuto().allocate(64).fill((byte) 1);
        MemorySegment around = Arena.ofAuto().allocate(192);
        MemorySegment target = around.asSlice(64, 64);

        for (long stride : new long[] {19, -1, 1L << 40, Long.MIN_VALUE}) {
            assertThatExceptionOfType(IndexOutOfBoundsException.class)
                    .isThrownBy(() -> Strided.copy(source, 0, 8, target, 0, stride, 8, 4));
            assertThatExceptionOfType(IndexOutOfBoundsException.class)
                    .isThrownBy(() -> Strided.copy(source, 0, stride, target, 0, 8, 8, 4));
        }
        assertThat(around.asSlice(0, 64).toArray(JAVA_BYTE)).containsOnly(0);
        assertThat(around.asSlice(128).toArray(JAVA_BYTE)).containsOnly(0);
    }

    @Test
    void overflowIsRefused() {
        Layout huge = Layouts.contiguous(1L << 59, DOUBLE);
        Layout sparse = Layouts.resized(INT, 0, 1L << 62);

        assertRefused(ErrorClass.ARG, "64 bits", () -> Layouts.contiguous(2, huge));
        assertRefused(ErrorClass.ARG, "64 bits", () -> Layouts.vector(2, 1, Long.MAX_VALUE, INT));
        assertRefused(ErrorClass.ARG, "64 bits", () -> Layouts.indexed(new int[] {1}, new int[] {4}, sparse));
        assertRefused(ErrorClass.ARG, "64 bits", () -> Layouts.resized(INT, Long.MAX_VALUE, 1));
        assertRefused(ErrorClass.COUNT, "64-bit", () -> huge.bytes(4));
        assertRefused(ErrorClass.COUNT, "64-bit", () -> sparse.spanEnd(3));
        assertRefused(ErrorClass.COUNT, "count=-1", () -> INT.runs(-1));
    }

    @Test
    void unfitBuffersAreRefusedWithTheCause() {
        Layout backwards = Layouts.vector(2, 1, -1, INT);
        @SuppressWarnings("MustBeClosedChecker") // closing it is a step of the test
        Arena arena = Arena.ofConfined();
        MemorySegment confined = arena.allocate(8);

        assertRefused(
                ErrorClass.BUFFER,
                "holds 8 bytes, but 3 items of INT need 12",
                () -> TypedBuffer.readable(new int[2], 3, INT, "send"));
        assertRefused(
                ErrorClass.BUFFER,
                "4 bytes before the start",
                () -> TypedBuffer.readable(new int[9], 1, backwards, "send"));
        assertRefused(ErrorClass.BUFFER, "send buffer is null", () -> TypedBuffer.readable(null, 1, INT, "send"));
        assertRefused(ErrorClass.BUFFER, "Integer[]", () -> TypedBuffer.readable(new Integer[1], 1, INT, "send"));
        assertRefused(
                ErrorClass.BUFFER,
                "read-only",
                () -> TypedBuffer.writable(IntBuffer.allocate(1).asReadOnlyBuffer(), 1, INT, "receive"));
        CompletableFuture.runAsync(() ->
                        assertRefused(
                                ErrorClass.BUFFER,
                                "another thread",
                                () -> TypedBuffer.readable(confined, 1, INT, "send")))
                .join();
        arena.close();
        assertRefused(ErrorClass.BUFFER, "closed", () -> TypedBuffer.readable(confined, 1, INT, "send"));
        assertThat(TypedBuffer.writable(null, 0, INT, "receive").bytes()).isZero();
    }

    @Test
    void copyingIntoTooLittleRoomWritesNothing() {
        int[] target = {7};
        TypedBuffer from = TypedBuffer.readable(new int[2], 2, INT, "send");

        assertRefused(
                ErrorClass.TRUNCATE,
                "8 bytes",
                () -> Packer.copy(from, TypedBuffer.writable(target, 1, INT, "receive")));
        assertThat(target).containsExactly(7);
    }

    @Test
    void booleansAreWrittenBackWithoutTheirGaps() {
        boolean[] flags = new boolean[3];
        TypedBuffer ends =
                TypedBuffer.writable(flags, 1, Layouts.vector(2, 1, 2, Layout.of(Element.BOOLEAN)), "receive");
        Packer.copy(TypedBuffer.readable(new byte[] {0, 5}, 2, BYTE, "send"), ends);
        flags[1] = true;

        ends.writeBack();

        assertThat(flags).containsExactly(false, true, true);
    }

    private static void assertRefused(ErrorClass expected, String text, ThrowingCallable call) {
        assertThatExceptionOfType(MpiError.class)
                .isThrownBy(call)
                .withMessageContaining(text)
                .extracting(MpiError::errorClass)
                .isEqualTo(expected);
    }
}
