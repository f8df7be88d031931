/**
 * The predefined operators and the kernels that apply them, for accumulates and reductions alike.
 *
 * <p>Every kernel gives the same bits for the same operands. In particular a floating-point result that is not a number
 * is always the canonical NaN, since which payload the hardware keeps depends on how the compiler ordered the operands.
 */
@NullMarked
package casement.op;

import org.jspecify.annotations.NullMarked;
