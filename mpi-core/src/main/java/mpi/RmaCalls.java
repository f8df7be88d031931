package mpi;

import casement.error.ErrorClass;
import casement.exposure.Action;
import casement.exposure.Opcode;
import casement.memory.Buffers;
import casement.memory.Words;
import casement.op.Operator;
import casement.osc.Completion;
import casement.type.Element;
import casement.type.TypedBuffer;
import casement.window.Flavor;
import casement.window.Target;
import casement.window.Transfers;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * The dispatch of a window's operations. Most have the same dense datatype and count on both sides, which leaves almost
 * nothing to check; anything else, right or wrong, goes to {@link TypedRmaCalls}.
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
        long bytes = denseBytes(originCount, originType, targetCount, targetType);
        Target target = bytes > 0 ? admit(win, rank, disp) : null;
        if (target == null) {
            new TypedRmaCalls(win, rank, disp, targetCount, targetType)
                    .put(origin, originCount, originType, completion);
            return;
        }
        if (bytes <= Long.BYTES) {
            target.put(origin, (int) bytes, disp);
        } else {
            Transfers.dense(
                    target, Opcode.PUT, readable(origin, originCount, originType), null, disp, bytes, completion);
        }
        used(win, target);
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
        long bytes = denseBytes(originCount, originType, targetCount, targetType);
        Target target = bytes > 0 && !(origin instanceof boolean[]) ? admit(win, rank, disp) : null;
        if (target == null) {
            new TypedRmaCalls(win, rank, disp, targetCount, targetType)
                    .get(origin, originCount, originType, completion);
            return;
        }
        if (bytes <= Long.BYTES && !mayNeedPin(target, origin)) {
            target.get(origin, (int) bytes, disp, completion);
        } else {
            Transfers.dense(
                    target, Opcode.GET, null, writable(origin, originCount, originType), disp, bytes, completion);
        }
        used(win, target);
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
        long bytes = denseBytes(originCount, originType, targetCount, targetType);
        Opcode opcode = bytes > 0 ? legalOpcode(Action.ACCUMULATE, targetType, op) : null;
        Target target = opcode != null ? admit(win, rank, disp) : null;
        if (opcode == null || target == null) {
            new TypedRmaCalls(win, rank, disp, targetCount, targetType)
                    .accumulate(origin, originCount, originType, op, completion);
            return;
        }
        requireOrder(opcode, origin, "origin");
        if (isWord(opcode, bytes)) {
            target.update(opcode, (int) bytes, disp, Words.read(origin, (int) bytes), 0, null, null);
        } else {
            Transfers.dense(target, opcode, readable(origin, originCount, originType), null, disp, bytes, completion);
        }
        used(win, target);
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
        long bytes = denseBytes(resultCount, resultType, targetCount, targetType);
        Opcode opcode = bytes > 0 && !(result instanceof boolean[]) ? legalOpcode(Action.FETCH, targetType, op) : null;
        boolean dense =
                opcode != null && (!opcode.hasOperand() || (originType == targetType && originCount == targetCount));
        Target target = dense ? admit(win, rank, disp) : null;
        if (opcode == null || target == null) {
            new TypedRmaCalls(win, rank, disp, targetCount, targetType)
                    .getAccumulate(origin, originCount, originType, result, resultCount, resultType, op, completion);
            return;
        }
        requireOrder(opcode, origin, "origin");
        requireOrder(opcode, result, "result");
        if (isWord(opcode, bytes) && !mayNeedPin(target, result)) {
            long operand = opcode.hasOperand() ? Words.read(origin, (int) bytes) : 0;
            Words.requireWritable(result, (int) bytes);
            target.update(opcode, (int) bytes, disp, operand, 0, result, completion);
        } else {
            MemorySegment operands = opcode.hasOperand() ? readable(origin, targetCount, targetType) : null;
            Transfers.dense(
                    target, opcode, operands, writable(result, resultCount, resultType), disp, bytes, completion);
        }
        used(win, target);
    }

    static void fetchAndOp(
            WinBase win, @Nullable Object origin, @Nullable Object result, Datatype type, int rank, long disp, Op op) {
        if (type == null || !type.isPredefined()) {
            new TypedRmaCalls(win, rank, disp, 1, type).requireSingle(op);
        }
        getAccumulate(win, origin, 1, type, result, 1, type, rank, disp, 1, type, op, null);
    }

    static void compareAndSwap(
            WinBase win, Object origin, Object compare, Object result, Datatype type, int rank, long disp) {
        Element element = type != null && type.isPredefined() ? type.element : null;
        if (element == null || !element.isInteger()) {
            new TypedRmaCalls(win, rank, disp, 1, type).requireSingle(MPI.REPLACE);
            throw ErrorClass.TYPE.error("compare-and-swap needs an integer type, not %s", type);
        }
        Target target = admit(win, rank, disp);
        if (target != null) {
            int bytes = element.size();
            long value = Words.read(origin, bytes);
            long expected = Words.read(compare, bytes);
            Words.requireWritable(result, bytes);
            Opcode opcode = Opcode.of(Action.COMPARE_AND_SWAP, element, Operator.REPLACE);
            target.update(opcode, bytes, disp, value, expected, result, null);
            used(win, target);
        }
    }

    /** The one-value forms that return the old value. For {@code PROC_NULL} that is 0. */
    static long fetchValue(WinBase win, Opcode opcode, int rank, long disp, long operand, long expected) {
        Target target = admit(win, rank, disp);
        if (target == null) {
            return 0;
        }
        long old = target.fetch(opcode, opcode.element().size(), disp, operand, expected);
        used(win, target);
        return old;
    }

    /** The one-value forms that return nothing. */
    static void updateValue(WinBase win, Opcode opcode, int rank, long disp, long operand) {
        Target target = admit(win, rank, disp);
        if (target != null) {
            target.update(opcode, opcode.element().size(), disp, operand, 0, null, null);
            used(win, target);
        }
    }

    /** The target, once the window, the rank and the epoch have been checked; or null for {@code PROC_NULL}. */
    static @Nullable Target admit(WinBase win, int rank, long disp) {
        Target target = win.known(rank);
        return target != null && target.isOpen() ? target : checkAndAdmit(win, rank, disp);
    }

    /** Tells the epoch of its first accepted operation on a target. */
    static void used(WinBase win, Target target) {
        if (!target.isOpen()) {
            win.window().epochs().used(target);
        }
    }

    static void requireDisplacement(WinBase win, long disp) {
        if (disp < 0 && win.window().flavor() != Flavor.DYNAMIC) {
            throw ErrorClass.DISP.error("the displacement %d is negative", disp);
        }
    }

    static void requireOrder(Opcode opcode, @Nullable Object buffer, String role) {
        if (opcode.isArithmetic()) {
            Buffers.requireNativeOrder(buffer, role);
        }
    }

    private static @Nullable Target checkAndAdmit(WinBase win, int rank, long disp) {
        win.window();
        boolean member = win.isMember(rank);
        requireDisplacement(win, disp);
        return member ? win.window().epochs().admit(rank) : null;
    }

    /** The bytes to move if both sides are the same run of them, and else 0 or less. */
    private static long denseBytes(
            long count, @Nullable Datatype type, long targetCount, @Nullable Datatype targetType) {
        if (type != targetType || count != targetCount || type == null) {
            return 0;
        }
        long size = type.denseSize;
        return (count | size) >>> Integer.SIZE == 0 ? count * size : 0;
    }

    private static @Nullable Opcode legalOpcode(Action action, Datatype type, @Nullable Op op) {
        Element element = type.element;
        Operator operator = op == null ? null : op.operator;
        Opcode opcode = element == null || operator == null ? null : Opcode.of(action, element, operator);
        return opcode != null && opcode.isLegal() && element.size() == element.extent() ? opcode : null;
    }

    private static boolean isWord(Opcode opcode, long bytes) {
        return bytes <= Long.BYTES && bytes == opcode.element().size();
    }

    /** A result that comes later must keep {@code freeMem} from taking its memory, which word operations do not. */
    private static boolean mayNeedPin(Target target, @Nullable Object result) {
        return !target.isMapped() && result instanceof MemorySegment;
    }

    private static MemorySegment readable(@Nullable Object buffer, long count, Datatype type) {
        return TypedBuffer.readable(buffer, count, type.layout(), "origin").memory();
    }

    private static MemorySegment writable(@Nullable Object buffer, long count, Datatype type) {
        return TypedBuffer.writable(buffer, count, type.layout(), "result").memory();
    }
}
