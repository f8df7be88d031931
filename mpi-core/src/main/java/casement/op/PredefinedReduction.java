package casement.op;

import casement.type.Element;
import casement.type.Layout;
import casement.type.RunCursor;
import java.lang.foreign.MemorySegment;

/** A predefined operator on a layout whose data is all of one element type. */
record PredefinedReduction(Operator operator, Element element, Layout layout) implements Reduction {
    @Override
    public boolean commutes() {
        return true;
    }

    @Override
    public boolean needsNativeOrder() {
        return operator.isArithmetic(element);
    }

    @Override
    public void combine(
            MemorySegment left,
            long leftAt,
            MemorySegment right,
            long rightAt,
            MemorySegment out,
            long outAt,
            long count) {
        if (layout.isPredefined()) {
            operator.combine(element, left, leftAt, right, rightAt, out, outAt, count);
            return;
        }
        RunCursor runs = layout.elementRuns(count);
        while (runs.next(Long.MAX_VALUE)) {
            long elements = runs.blockLength() / element.extent();
            for (long block = 0; block < runs.blocks(); block++) {
                long at = runs.offset() + block * runs.stride();
                operator.combine(element, left, leftAt + at, right, rightAt + at, out, outAt + at, elements);
            }
        }
    }
}
