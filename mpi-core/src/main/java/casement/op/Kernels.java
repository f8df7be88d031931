package casement.op;

import casement.type.Element;
import casement.type.Layout;
import casement.type.Packer;
import java.lang.foreign.MemorySegment;

/** Chooses the code that applies an operator to arrays of elements. */
final class Kernels {
    private Kernels() {}

    @SuppressWarnings("ReferenceEquality") // The same segment object is a cheap, sufficient sign of nothing to do.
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
        Layout layout = Layout.of(element);
        if (operator == Operator.REPLACE) {
            Packer.copy(left, leftAt, elements, layout, out, outAt, elements, layout);
        } else if (operator != Operator.NO_OP) {
            ScalarKernel.combine(operator, element, left, leftAt, right, rightAt, out, outAt, elements);
        } else if (right != out || rightAt != outAt) {
            Packer.copy(right, rightAt, elements, layout, out, outAt, elements, layout);
        }
    }
}
