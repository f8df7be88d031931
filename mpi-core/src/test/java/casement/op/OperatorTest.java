package casement.op;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import casement.memory.Bytes;
import casement.memory.SegmentKind;
import casement.type.Element;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Compares every kernel with {@link OperatorModel}, bit for bit. */
@SuppressWarnings("ByteBufferBackingArray") // Every buffer here comes from ByteBuffer.allocate.
class OperatorTest {
    private static final int AT = 3;

    private final Random random = new Random(25);

    /** Kernels stage memory that another thread could close, and work on any other in place. */
    @AutoClose private final Arena shared = Arena.ofShared();

    /** Unaligned operands amid noise, and the bytes that the output must hold afterwards. */
    private final class Operands {
        final MemorySegment left;
        final MemorySegment right;
        final MemorySegment out;
        final byte[] expected;
        final String description;

        Operands(Variant variant, int elements) {
            boolean inPlace = variant.inPlace();
            Element element = variant.element();
            ByteBuffer a = noise(element, elements);
            ByteBuffer b = noise(element, elements);
            ByteBuffer result = noise(element, elements);
            if (inPlace) {
                result.put(0, b.array());
            }
            left = copy(a, variant.left());
            right = copy(b, variant.right());
            out = inPlace ? right : copy(result, variant.out());
            for (int i = 0; i < elements; i++) {
                OperatorModel.combine(variant.operator(), element, a, b, result, AT + i * element.extent());
            }
            expected = result.array();
            description = elements + " of " + variant;
        }

        void verify() {
            assertArrayEquals(expected, out.toArray(JAVA_BYTE), description);
        }
    }

    @Test
    void operatorsAcceptWhatOpenMpiAccepts() {
        assertThat(accepting(Element.BOOLEAN))
                .isEqualTo("[MAX, MIN, SUM, PROD, LAND, LOR, LXOR, BAND, BOR, BXOR, REPLACE, NO_OP]");
        assertThat(accepting(Element.FLOAT)).isEqualTo("[MAX, MIN, SUM, PROD, REPLACE, NO_OP]");
        assertThat(accepting(Element.DOUBLE_COMPLEX)).isEqualTo("[SUM, PROD, REPLACE, NO_OP]");
        assertThat(accepting(Element.SHORT_INT)).isEqualTo("[MAXLOC, MINLOC, REPLACE, NO_OP]");
        assertThat(accepting(Element.PACKED)).isEqualTo("[REPLACE, NO_OP]");
    }

    @Test
    void wordsMatchTheModelWhateverTheirHigherBits() {
        forEachPairing((operator, element) -> {
            int extent = element.extent();
            for (int i = 0; i < 100 && extent <= Long.BYTES; i++) {
                Operands operands = new Operands(variant(operator, element, true), 1);
                long target = Bytes.getWord(operands.right, AT, extent) | higherBits(extent);
                long operand = Bytes.getWord(operands.left, AT, extent) | higherBits(extent);
                Bytes.putWord(operands.out, AT, extent, operator.applyWord(element, target, operand));
                operands.verify();
            }
        });
    }

    @Test
    void arraysOfAnyLengthAndKindMatchTheModel() {
        forEachPairing((operator, element) -> {
            for (int elements : new int[] {0, 1, 4, 5, 61, 4100 / element.extent() + 1}) {
                Operands operands = new Operands(variant(operator, element), elements);
                operator.combine(element, operands.left, AT, operands.right, AT, operands.out, AT, elements);
                operands.verify();
            }
        });
    }

    @Test
    void stagedArraysMatchTheModel() {
        forEachPairing((operator, element) -> {
            int elements = 4100 / element.extent() + 1;
            Operands operands = new Operands(variant(operator, element), elements);
            MemorySegment left = shared.allocate(operands.left.byteSize()).copyFrom(operands.left);
            operator.combine(element, left, AT, operands.right, AT, operands.out, AT, elements);
            operands.verify();
        });
    }

    @Test
    void theLastPairNeedsNoRoomForItsPadding() {
        ByteBuffer pairs = ByteBuffer.allocate(28).order(ByteOrder.nativeOrder()).putLong(16, 9).putInt(24, 4);
        MemorySegment target = MemorySegment.ofArray(new byte[28]);

        Operator.MAXLOC.apply(Element.LONG_INT, MemorySegment.ofBuffer(pairs), 0, target, 0, 2);

        assertThat(target.toArray(JAVA_BYTE)).isEqualTo(pairs.array());
    }

    @Test
    void vectorKernelsMatchTheModel() {
        assertThat(VectorTrainer.isAvailable()).isTrue();
        forEachVectorPairing((operator, element) -> {
            Variant variant = variant(operator, element);
            Combiner combiner = new Combiner(variant, StagedKernel.of(operator, element));
            combiner.adopt(VectorTrainer.untrained(variant));
            verify(combiner);
        });
    }

    @Test
    @Timeout(60)
    void aHotKernelBecomesAVectorKernel() throws InterruptedException {
        assumeOptimisingCompiler();
        MemorySegment memory = SegmentKind.NATIVE.allocate(1 << 16);
        Combiner combiner = Kernels.combiner(Operator.SUM, Element.DOUBLE, memory, memory, memory, true);
        for (long bytes = 0; bytes <= VectorTrainer.hotBytes(); bytes += memory.byteSize()) {
            Operator.SUM.apply(Element.DOUBLE, memory, 0, memory, 0, memory.byteSize() / Double.BYTES);
        }
        while (!combiner.isVectorised()) {
            Thread.sleep(10);
        }
        verify(combiner);
    }

    @Test
    void doublesInArraysOfOtherTypesGetVectorKernelsToo() {
        assumeOptimisingCompiler();
        Variant variant =
                new Variant(
                        Operator.SUM, Element.DOUBLE, SegmentKind.BYTES, SegmentKind.LONGS, SegmentKind.INTS, false);
        Combiner combiner = new Combiner(variant, StagedKernel.of(Operator.SUM, Element.DOUBLE));

        new VectorTrainer(combiner).run();

        assertThat(combiner.isVectorised()).isTrue();
        verify(combiner);
    }

    /** The other tests see most vector kernels only as the API's emulation, not as machine instructions. */
    @Test
    @Tag("long")
    void compiledVectorKernelsMatchTheModel() {
        assumeOptimisingCompiler();
        forEachVectorPairing((operator, element) -> {
            Combiner combiner = new Combiner(variant(operator, element), StagedKernel.of(operator, element));
            new VectorTrainer(combiner).run();
            verify(combiner);
        });
    }

    private static void assumeOptimisingCompiler() {
        assumeFalse(ManagementFactory.getRuntimeMXBean().getInputArguments().contains("-XX:TieredStopAtLevel=1"));
    }

    private void verify(Combiner combiner) {
        Element element = combiner.variant().element();
        for (int elements : new int[] {3, 64, 601}) {
            Operands operands = new Operands(combiner.variant(), elements);
            combiner.combine(
                    operands.left, AT, operands.right, AT, operands.out, AT, (long) elements * element.extent());
            operands.verify();
        }
    }

    private static void forEachPairing(BiConsumer<Operator, Element> check) {
        for (Operator operator : Operator.values()) {
            Arrays.stream(Element.values())
                    .filter(operator::accepts)
                    .forEach(element -> check.accept(operator, element));
        }
    }

    private static void forEachVectorPairing(BiConsumer<Operator, Element> check) {
        forEachPairing((operator, element) -> {
            if (VectorTrainer.suits(element)
                    && Kernels.laneOf(operator, element) == element
                    && operator != Operator.REPLACE
                    && operator != Operator.NO_OP) {
                check.accept(operator, element);
            }
        });
    }

    private static String accepting(Element element) {
        return Arrays.stream(Operator.values()).filter(operator -> operator.accepts(element)).toList().toString();
    }

    private Variant variant(Operator operator, Element element) {
        return variant(operator, element, random.nextBoolean());
    }

    private Variant variant(Operator operator, Element element, boolean inPlace) {
        List<SegmentKind> kinds = random.ints(3, 0, SegmentKind.COUNT).mapToObj(i -> SegmentKind.values()[i]).toList();
        return new Variant(operator, element, kinds.get(0), kinds.get(1), kinds.get(inPlace ? 1 : 2), inPlace);
    }

    private long higherBits(int extent) {
        return extent == Long.BYTES ? 0 : random.nextLong() << (Byte.SIZE * extent);
    }

    private ByteBuffer noise(Element element, int elements) {
        ByteBuffer buffer = ByteBuffer.allocate((elements * element.extent() + 24) & -8).order(ByteOrder.nativeOrder());
        random.nextBytes(buffer.array());
        OperatorModel.fill(buffer, AT, element, elements, random);
        return buffer;
    }

    private static MemorySegment copy(ByteBuffer bytes, SegmentKind kind) {
        return kind.allocate(bytes.capacity()).copyFrom(MemorySegment.ofArray(bytes.array()));
    }
}
