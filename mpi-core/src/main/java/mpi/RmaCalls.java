package mpi;

import casement.error.ErrorClass;
import casement.exposure.Action;
import casement.exposure.Opcode;
import casement.memory.Words;
import casement.op.Operator;
import casement.osc.Completion;
import casement.type.Element;
import casement.window.Target;
import org.jspecify.annotations.Nullable;

/**
 * The dispatch of a window's operations. One that moves up to 8 bytes to an open target goes straight there as a word.
 * Anything else, right or wrong, goes to {@link DenseRmaCalls}.
 */
final class RmaCalls {
    private RmaCalls() {}

    static void put(
            WinBase win,
            @Nullable Object origin,
            long originCount,
            Datatype originType,
            int rank,
            long disp,
            long targetCount,
            Datatype targetType,
            @Nullable Completion completion) {
        int ticket = win.enter();
        try {
            long bytes = DenseRmaCalls.denseBytes(originCount, originType, targetCount, targetType);
            Target target = win.open(rank);
            if (bytes > 0 && bytes <= Long.BYTES && target != null) {
                target.put(Words.read(origin, (int) bytes), (int) bytes, disp);
            } else {
                DenseRmaCalls.put(
                        win, origin, originCount, originType, rank, disp, targetCount, targetType, completion);
            }
        } finally {
            win.leave(ticket);
        }
    }

    static void get(
            WinBase win,
            @Nullable Object origin,
            long originCount,
            Datatype originType,
            int rank,
            long disp,
            long targetCount,
            Datatype targetType,
            @Nullable Completion completion) {
        int ticket = win.enter();
        try {
            long bytes = DenseRmaCalls.denseBytes(originCount, originType, targetCount, targetType);
            Target target = win.open(rank);
            if (bytes > 0 && bytes <= Long.BYTES && target != null) {
                target.get(origin, (int) bytes, disp, completion);
            } else {
                DenseRmaCalls.get(
                        win, origin, originCount, originType, rank, disp, targetCount, targetType, completion);
            }
        } finally {
            win.leave(ticket);
        }
    }

    static void accumulate(
            WinBase win,
            @Nullable Object origin,
            long originCount,
            Datatype originType,
            int rank,
            long disp,
            long targetCount,
            Datatype targetType,
            Op op,
            @Nullable Completion completion) {
        int ticket = win.enter();
        try {
            boolean single = originCount == 1 && targetCount == 1 && originType == targetType;
            Opcode opcode = single ? WordOpcodes.find(WordOpcodes.ACCUMULATE, targetType, op) : null;
            Target target = win.open(rank);
            if (opcode != null && target != null) {
                target.update(opcode, disp, operand(opcode, origin));
            } else {
                DenseRmaCalls.accumulate(
                        win, origin, originCount, originType, rank, disp, targetCount, targetType, op, completion);
            }
        } finally {
            win.leave(ticket);
        }
    }

    static void getAccumulate(
            WinBase win,
            @Nullable Object origin,
            long originCount,
            @Nullable Datatype originType,
            @Nullable Object result,
            long resultCount,
            Datatype resultType,
            int rank,
            long disp,
            long targetCount,
            Datatype targetType,
            Op op,
            @Nullable Completion completion) {
        int ticket = win.enter();
        try {
            boolean single = resultCount == 1 && targetCount == 1 && resultType == targetType;
            Opcode opcode = single ? WordOpcodes.find(WordOpcodes.FETCH, targetType, op) : null;
            Target target = win.open(rank);
            if (opcode != null
                    && target != null
                    && ((originCount == 1 && originType == targetType) || !opcode.hasOperand())) {
                target.fetch(opcode, disp, opcode.hasOperand() ? operand(opcode, origin) : 0, 0, result, completion);
            } else {
                DenseRmaCalls.getAccumulate(
                        win,
                        origin,
                        originCount,
                        originType,
                        result,
                        resultCount,
                        resultType,
                        rank,
                        disp,
                        targetCount,
                        targetType,
                        op,
                        completion);
            }
        } finally {
            win.leave(ticket);
        }
    }

    static void fetchAndOp(
            WinBase win, @Nullable Object origin, @Nullable Object result, Datatype type, int rank, long disp, Op op) {
        if (WordOpcodes.find(WordOpcodes.FETCH, type, op) == null) {
            TypedRmaCalls.requireSingle(win, rank, disp, type, op);
        }
        getAccumulate(win, origin, 1, type, result, 1, type, rank, disp, 1, type, op, null);
    }

    static void compareAndSwap(
            WinBase win, Object origin, Object compare, Object result, Datatype type, int rank, long disp) {
        int ticket = win.enter();
        try {
            Opcode known = WordOpcodes.find(WordOpcodes.COMPARE_AND_SWAP, type, MPI.REPLACE);
            Opcode opcode = known != null ? known : checkCompareAndSwap(win, type, rank, disp);
            Target target = win.admit(rank, disp);
            if (target != null) {
                target.fetch(opcode, disp, operand(opcode, origin), operand(opcode, compare), result, null);
                win.used(target);
            }
        } finally {
            win.leave(ticket);
        }
    }

    /** The one-value forms that return the old value. For {@code PROC_NULL} that is 0. */
    static long fetchValue(WinBase win, Opcode opcode, int rank, long disp, long operand, long expected) {
        int ticket = win.enter();
        try {
            Target target = win.admit(rank, disp);
            if (target == null) {
                return 0;
            }
            long old = target.fetchNow(opcode, disp, operand, expected);
            win.used(target);
            return old;
        } finally {
            win.leave(ticket);
        }
    }

    /** The one-value forms that return nothing. */
    static void updateValue(WinBase win, Opcode opcode, int rank, long disp, long operand) {
        int ticket = win.enter();
        try {
            Target target = win.admit(rank, disp);
            if (target != null) {
                target.update(opcode, disp, operand);
                win.used(target);
            }
        } finally {
            win.leave(ticket);
        }
    }

    private static long operand(Opcode opcode, @Nullable Object buffer) {
        return Words.read(buffer, opcode.width(), opcode.isArithmetic());
    }

    private static Opcode checkCompareAndSwap(WinBase win, Datatype type, int rank, long disp) {
        TypedRmaCalls.requireSingle(win, rank, disp, type, MPI.REPLACE);
        Element element = type.element;
        if (element == null || !element.isInteger()) {
            throw ErrorClass.TYPE.error("compare-and-swap needs an integer type, not %s", element);
        }
        Opcode opcode = Opcode.of(Action.COMPARE_AND_SWAP, element, Operator.REPLACE);
        WordOpcodes.learn(type, MPI.REPLACE, opcode);
        return opcode;
    }
}
