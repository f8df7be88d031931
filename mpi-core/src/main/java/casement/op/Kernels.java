package casement.op;

import casement.memory.Bytes;
import casement.memory.SegmentKind;
import casement.type.Element;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Chooses the code that applies an operator to arrays of elements. */
final class Kernels {
    private static final long FEW = 4;
    private static final int ELEMENTS = Element.values().length;
    private static final int KINDS = SegmentKind.COUNT;

    /** An output is of one of the kinds, or else in place. */
    private static final int OUTPUTS = KINDS + 1;

    /**
     * By operator and element, then by the three kinds of segment. Read without a lock: a reader that misses an entry
     * looks again with it, and what a combiner needs is in final fields.
     */
    private static final @Nullable Combiner[] @Nullable [] COMBINERS =
            new Combiner[Operator.values().length * ELEMENTS][];

    private static final @Nullable StagedKernel[] SCALARS = new StagedKernel[COMBINERS.length];

    private Kernels() {}

    @SuppressWarnings("ReferenceEquality") // An equal segment only gets the general kernel.
    static void combine(
            Operator operator,
            Element element,
            MemorySegment left,
            long leftAt,
            MemorySegment right,
            long rightAt,
            MemorySegment out,
            long outAt,
            long elements) {
        long bytes = elements * element.extent();
        if (operator == Operator.REPLACE) {
            StagedKernel.copyElements(element, left, leftAt, out, outAt, bytes);
        } else if (operator == Operator.NO_OP) {
            if (!right.equals(out) || rightAt != outAt) {
                StagedKernel.copyElements(element, right, rightAt, out, outAt, bytes);
            }
        } else if (isFew(element, bytes)) {
            combineWords(operator, element, left, leftAt, right, rightAt, out, outAt, (int) bytes);
        } else {
            boolean inPlace = right == out && rightAt == outAt;
            combiner(operator, element, left, right, out, inPlace)
                    .combine(left, leftAt, right, rightAt, out, outAt, bytes);
        }
    }

    /** Returns whether {@link #combineWords} can do the work, and sooner than a kernel. */
    private static boolean isFew(Element element, long bytes) {
        return element.size() == element.extent() && element.size() <= Long.BYTES && bytes <= FEW * element.size();
    }

    private static void combineWords(
            Operator operator,
            Element element,
            MemorySegment left,
            long leftAt,
            MemorySegment right,
            long rightAt,
            MemorySegment out,
            long outAt,
            int bytes) {
        int size = element.size();
        for (int at = 0; at < bytes; at += size) {
            combineWord(operator, element, left, leftAt + at, right, rightAt + at, out, outAt + at);
        }
    }

    /** Apart from its loop, in which the compiler would make several copies of it. */
    private static void combineWord(
            Operator operator,
            Element element,
            MemorySegment left,
            long leftAt,
            MemorySegment right,
            long rightAt,
            MemorySegment out,
            long outAt) {
        int size = element.size();
        long a = Bytes.getWord(left, leftAt, size);
        long b = Bytes.getWord(right, rightAt, size);
        Bytes.putWord(out, outAt, size, ScalarKernel.word(operator, element, a, b));
    }

    static Combiner combiner(
            Operator operator,
            Element element,
            MemorySegment left,
            MemorySegment right,
            MemorySegment out,
            boolean inPlace) {
        int row = operator.ordinal() * ELEMENTS + element.ordinal();
        int operands = SegmentKind.indexOf(left) * KINDS + SegmentKind.indexOf(right);
        int column = operands * OUTPUTS + (inPlace ? KINDS : SegmentKind.indexOf(out));
        @Nullable Combiner[] known = COMBINERS[row];
        Combiner combiner = known == null ? null : known[column];
        if (combiner != null) {
            return combiner;
        }
        Element lane = laneOf(operator, element);
        return create(
                row,
                column,
                new Variant(operator, lane, SegmentKind.of(left), SegmentKind.of(right), SegmentKind.of(out), inPlace));
    }

    private static synchronized Combiner create(int row, int column, Variant variant) {
        @Nullable Combiner[] known = COMBINERS[row];
        if (known == null) {
            known = new Combiner[KINDS * KINDS * OUTPUTS];
            COMBINERS[row] = known;
        }
        StagedKernel scalar = SCALARS[row];
        if (scalar == null) {
            scalar = StagedKernel.of(variant.operator(), variant.element());
            SCALARS[row] = scalar;
        }
        Combiner combiner = known[column];
        if (combiner == null) {
            combiner = new Combiner(variant, scalar);
            known[column] = combiner;
        }
        return combiner;
    }

    /** Complex numbers add as twice as many real ones. */
    static Element laneOf(Operator operator, Element element) {
        if (operator == Operator.SUM && element == Element.FLOAT_COMPLEX) {
            return Element.FLOAT;
        }
        return operator == Operator.SUM && element == Element.DOUBLE_COMPLEX ? Element.DOUBLE : element;
    }
}
