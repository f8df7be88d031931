package casement.op;

import casement.error.ErrorClass;
import casement.type.Element;
import casement.type.Layout;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * A predefined or user operator, bound to the layout of its operands. Operands lie in memory as the layout says, not
 * packed, and an offset is the origin of their first item. Any number of threads may use a reduction at once.
 */
public interface Reduction {
    /** Binds a predefined operator, or raises {@code ERR_OP} if it cannot reduce such items. */
    static Reduction of(Operator operator, Layout layout) {
        if (operator == Operator.REPLACE || operator == Operator.NO_OP) {
            throw ErrorClass.OP.error("%s is only for one-sided accumulates, not for reductions", operator);
        }
        Element element = layout.element();
        if (element == null || !operator.accepts(element)) {
            throw ErrorClass.OP.error("%s is not defined on %s", operator, layout);
        }
        return new PredefinedReduction(operator, element, layout);
    }

    /** Returns the layout of each item. */
    Layout layout();

    /** Returns whether the operands may be swapped. */
    boolean commutes();

    /** Returns the predefined operator, or null if this runs the user's code, which may be slow or throw. */
    @Nullable Operator operator();

    /** Returns whether there is an {@link #operator}. */
    default boolean isPredefined() {
        return operator() != null;
    }

    /** Returns whether the result would be wrong on operands in the other byte order. */
    boolean needsNativeOrder();

    /** Sets {@code inOut[i] = in[i] op inOut[i]} for {@code count} items; {@code in} comes from the lower ranks. */
    default void apply(MemorySegment in, long inAt, MemorySegment inOut, long inOutAt, long count) {
        combine(in, inAt, inOut, inOutAt, inOut, inOutAt, count);
    }

    /** Sets {@code out[i] = left[i] op right[i]}. The output is either exactly one of the inputs or apart from both. */
    void combine(
            MemorySegment left,
            long leftAt,
            MemorySegment right,
            long rightAt,
            MemorySegment out,
            long outAt,
            long count);
}
