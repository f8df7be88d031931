package mpi;

import casement.exposure.Action;
import casement.exposure.Opcode;
import casement.op.Operator;
import casement.osc.Completion;
import casement.type.Element;
import casement.type.TypedBuffer;
import casement.window.Target;
import casement.window.Transfers;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * The dispatch of operations that have the same dense datatype and count on both sides, which leaves little to check.
 * Anything else, right or wrong, goes to {@link TypedRmaCalls}.
 */
final class DenseRmaCalls {
    private static final Opcode SET_SIGNAL = Opcode.onNumbers(Action.SIGNAL, Element.LONG, Operator.REPLACE);
    private static final Opcode ADD_TO_SIGNAL = Opcode.onNumbers(Action.SIGNAL, Element.LONG, Operator.SUM);

    private DenseRmaCalls() {}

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
        Target target = bytes > 0 ? win.admit(rank, disp) : null;
        if (target == null) {
            TypedRmaCalls.put(win, origin, originCount, originType, rank, disp, targetCount, targetType, completion);
            return;
        }
        if (!Transfers.tryPut(target, origin, disp, bytes)) {
            Transfers.dense(
                    target, Opcode.PUT, readable(origin, originCount, originType), null, disp, bytes, completion);
        }
        win.used(target);
    }

    static void putSignal(
            WinBase win,
            @Nullable Object origin,
            long originCount,
            Datatype originType,
            int rank,
            long disp,
            long targetCount,
            Datatype targetType,
            long signalDisp,
            long value,
            Op op) {
        int ticket = win.enter();
        try {
            long bytes = denseBytes(originCount, originType, targetCount, targetType);
            Opcode signal = op == MPI.SUM ? ADD_TO_SIGNAL : op == MPI.REPLACE ? SET_SIGNAL : null;
            Target target = bytes > 0 && (disp | signalDisp) >= 0 ? win.open(rank) : null;
            if (signal == null
                    || target == null
                    || !Transfers.tryPutSignal(target, origin, disp, bytes, signal, signalDisp, value)) {
                TypedRmaCalls.putSignal(
                        win,
                        origin,
                        originCount,
                        originType,
                        rank,
                        disp,
                        targetCount,
                        targetType,
                        signalDisp,
                        value,
                        op);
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
        long bytes = denseBytes(originCount, originType, targetCount, targetType);
        Target target = bytes > 0 && !(origin instanceof boolean[]) ? win.admit(rank, disp) : null;
        if (target == null) {
            TypedRmaCalls.get(win, origin, originCount, originType, rank, disp, targetCount, targetType, completion);
            return;
        }
        if (!Transfers.tryGet(target, origin, disp, bytes)) {
            Transfers.dense(
                    target, Opcode.GET, null, writable(origin, originCount, originType), disp, bytes, completion);
        }
        win.used(target);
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
        Target target = opcode != null ? win.admit(rank, disp) : null;
        if (opcode == null || target == null) {
            TypedRmaCalls.accumulate(
                    win, origin, originCount, originType, rank, disp, targetCount, targetType, op, completion);
            return;
        }
        if (!Transfers.tryUpdate(target, opcode, origin, null, disp, bytes)) {
            TypedRmaCalls.requireOrder(opcode, origin, "origin");
            Transfers.dense(target, opcode, readable(origin, originCount, originType), null, disp, bytes, completion);
        }
        win.used(target);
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
        Target target = dense ? win.admit(rank, disp) : null;
        if (opcode == null || target == null) {
            TypedRmaCalls.getAccumulate(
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
            return;
        }
        if (!Transfers.tryUpdate(target, opcode, origin, result, disp, bytes)) {
            TypedRmaCalls.requireOrder(opcode, origin, "origin");
            TypedRmaCalls.requireOrder(opcode, result, "result");
            MemorySegment operands = opcode.hasOperand() ? readable(origin, targetCount, targetType) : null;
            Transfers.dense(
                    target, opcode, operands, writable(result, resultCount, resultType), disp, bytes, completion);
        }
        win.used(target);
    }

    /** The bytes to move if both sides are the same run of them, and else 0 or less. */
    static long denseBytes(long count, @Nullable Datatype type, long targetCount, @Nullable Datatype targetType) {
        if (type != targetType || count != targetCount || type == null) {
            return 0;
        }
        long size = type.denseSize;
        return (count | size) >>> Integer.SIZE == 0 ? count * size : 0;
    }

    private static @Nullable Opcode legalOpcode(Action action, Datatype type, @Nullable Op op) {
        Opcode known = WordOpcodes.find(WordOpcodes.rowOf(action), type, op);
        return known != null ? known : checkOpcode(action, type, op);
    }

    private static @Nullable Opcode checkOpcode(Action action, Datatype type, @Nullable Op op) {
        Element element = type.element;
        Operator operator = op == null ? null : op.operator;
        Opcode opcode = element == null || operator == null ? null : Opcode.of(action, element, operator);
        if (op == null || opcode == null || !opcode.isLegal() || opcode.element().size() != opcode.element().extent()) {
            return null;
        }
        WordOpcodes.learn(type, op, opcode);
        return opcode;
    }

    private static MemorySegment readable(@Nullable Object buffer, long count, Datatype type) {
        return TypedBuffer.checkedMemory(buffer, count, type.layout(), "origin", false);
    }

    private static MemorySegment writable(@Nullable Object buffer, long count, Datatype type) {
        return TypedBuffer.checkedMemory(buffer, count, type.layout(), "result", true);
    }
}
