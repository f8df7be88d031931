package mpi;

import casement.error.ErrorClass;
import casement.job.Job;
import casement.op.Operator;
import casement.op.Reduction;
import casement.type.Layout;
import org.jspecify.annotations.Nullable;

/**
 * An operator for reductions: one of the constants in {@link MPI}, or a user's function. Accumulates take only the
 * predefined ones. Every call is local, and reports errors to {@code COMM_WORLD}'s handler. Any number of threads may
 * use an operator at once, with any datatypes.
 */
public final class Op implements Freeable {
    /** The predefined operator, or null if this is a user's. */
    final @Nullable Operator operator;

    /** This operator's place in a row of {@link WordOpcodes}. */
    final int index;

    private final boolean commute;
    private @Nullable UserFunction function;

    /** Spares a repeated reduction the allocation. Threads may race for it, as it is immutable. */
    private @Nullable Reduction latest;

    /**
     * Makes an operator from an associative function. It may be called before {@code Init}. A null function is {@code
     * ERR_ARG}.
     *
     * @param commute whether the operands may be swapped; if not, they are combined in the order of the ranks
     */
    public Op(UserFunction function, boolean commute) {
        try {
            this.function = Arguments.present(function, "the function");
        } catch (RuntimeException e) {
            throw ErrorScope.WORLD.raise("new Op", e);
        }
        this.operator = null;
        this.index = WordOpcodes.USER_OPERATOR;
        this.commute = commute;
    }

    private Op(Operator operator) {
        this.operator = operator;
        this.index = operator.ordinal();
        this.commute = true;
    }

    static Op predefined(Operator operator) {
        return new Op(operator);
    }

    /** Binds an operator to a datatype for a collective or local reduction. */
    static Reduction reductionOf(@Nullable Op op, @Nullable Datatype type) {
        Op live = live(op);
        Layout layout = Datatype.layoutOf(type);
        UserFunction function = live.function;
        if (function != null && type != null) {
            return new UserReduction(function, live.commute, type, layout);
        }
        Reduction reduction = live.latest;
        if (reduction == null || reduction.layout() != layout) {
            reduction = Reduction.of(operatorOf(live), layout);
            live.latest = reduction;
        }
        return reduction;
    }

    /** Returns the operator of an accumulate. */
    static Operator operatorOf(@Nullable Op op) {
        Operator operator = live(op).operator;
        if (operator == null) {
            throw ErrorClass.OP.error("one-sided calls take only predefined operators, not a user's");
        }
        return operator;
    }

    /** Returns whether the operands may be swapped. As in Open MPI, every predefined operator says so. */
    public boolean isCommutative() {
        return commute;
    }

    /** Returns whether this operator has been freed. */
    public boolean isNull() {
        return operator == null && function == null;
    }

    /**
     * Turns this object into a null handle. Reductions in progress still finish. Freeing a predefined or freed operator
     * is {@code ERR_OP}.
     */
    @Override
    public void free() {
        try {
            Job.current();
            live(this).release();
        } catch (RuntimeException e) {
            throw ErrorScope.WORLD.raise("Op.free", e);
        }
    }

    /** Frees this operator unless it is freed already. It may be called after {@code Finalize}. */
    @Override
    public void close() {
        try {
            release();
        } catch (RuntimeException e) {
            throw ErrorScope.describe("Op.close", e);
        }
    }

    @Override
    public String toString() {
        if (operator != null) {
            return "MPI_" + operator;
        }
        return function == null ? "MPI_OP_NULL" : function.getClass().getName();
    }

    private static Op live(@Nullable Op op) {
        if (op == null || op.isNull()) {
            throw ErrorClass.OP.error("the operator is %s", op == null ? "null" : "freed");
        }
        return op;
    }

    private void release() {
        if (operator != null) {
            throw ErrorClass.OP.error("%s is predefined and cannot be freed", operator);
        }
        function = null;
    }
}
