package casement.op;

import casement.memory.SegmentKind;
import casement.type.Element;

/**
 * What one copy of a vector kernel is compiled for: an operator, an element and the kinds of its three segments.
 *
 * @param inPlace whether the output is the right operand, as in an accumulate, so that one set of checks serves both
 */
record Variant(
        Operator operator, Element element, SegmentKind left, SegmentKind right, SegmentKind out, boolean inPlace) {
    /** Stands in for the constants of a template class itself, whose loop never runs. */
    static final Variant TEMPLATE =
            new Variant(Operator.SUM, Element.LONG, SegmentKind.NATIVE, SegmentKind.NATIVE, SegmentKind.NATIVE, false);
}
