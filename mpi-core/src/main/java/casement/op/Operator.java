package casement.op;

import casement.type.Element;
import java.lang.foreign.MemorySegment;

/**
 * The predefined operators. Logical ones treat non-zero as true and yield 0 or 1. {@code MAX} and {@code MIN} follow
 * {@link Math#max(double, double)}: NaN wins, and -0 is less than 0. {@code MAXLOC} and {@code MINLOC} also let NaN
 * win, and keep the smaller index on a tie.
 *
 * <p>Operands are in native byte order, at any alignment, in any kind of segment. A pair's padding is never touched.
 * The caller has checked {@link #accepts}.
 */
public enum Operator {
    MAX,
    MIN,
    SUM,
    PROD,
    LAND,
    LOR,
    LXOR,
    BAND,
    BOR,
    BXOR,
    MAXLOC,
    MINLOC,
    REPLACE,
    NO_OP;

    /** Returns whether this operator is defined on the element. */
    public boolean accepts(Element element) {
        if (this == REPLACE || this == NO_OP) {
            return true;
        }
        if (element.isPair() || isLocating()) {
            return element.isPair() && isLocating();
        }
        if (this == SUM || this == PROD) {
            return element != Element.PACKED;
        }
        return element.isInteger() || (isOrdering() && (element == Element.DOUBLE || element == Element.FLOAT));
    }

    /** Returns whether the result would be wrong on operands in the other byte order. */
    public boolean isArithmetic(Element element) {
        // The 1 that a logical operator yields has a byte order too.
        return element.size() > 1 && this != REPLACE && this != NO_OP && !isBitwise();
    }

    /**
     * Returns the new value of a target element. Values are the {@link Element#extent()} bytes of an element, at most
     * 8, read as a native-order integer. Higher bits are ignored in the arguments and unspecified in the result.
     */
    public long applyWord(Element element, long target, long operand) {
        return ScalarKernel.word(this, element, operand, target);
    }

    /** Sets {@code inOut[i] = in[i] op inOut[i]}, for arrays of elements {@link Element#extent()} apart. */
    public void apply(Element element, MemorySegment in, long inAt, MemorySegment inOut, long inOutAt, long elements) {
        combine(element, in, inAt, inOut, inOutAt, inOut, inOutAt, elements);
    }

    /**
     * Sets {@code out[i] = left[i] op right[i]}. {@code REPLACE} yields the left operand and {@code NO_OP} the right
     * one. The output is either exactly one of the inputs or apart from both.
     */
    public void combine(
            Element element,
            MemorySegment left,
            long leftAt,
            MemorySegment right,
            long rightAt,
            MemorySegment out,
            long outAt,
            long elements) {
        Kernels.combine(this, element, left, leftAt, right, rightAt, out, outAt, elements);
    }

    boolean isOrdering() {
        return this == MAX || this == MIN;
    }

    boolean isBitwise() {
        return this == BAND || this == BOR || this == BXOR;
    }

    boolean isLogical() {
        return this == LAND || this == LOR || this == LXOR;
    }

    private boolean isLocating() {
        return this == MAXLOC || this == MINLOC;
    }
}
