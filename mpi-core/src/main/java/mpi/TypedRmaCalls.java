package mpi;

import casement.error.ErrorClass;
import casement.exposure.Action;
import casement.exposure.Opcode;
import casement.memory.Buffers;
import casement.op.Operator;
import casement.osc.Completion;
import casement.settings.Checks;
import casement.type.Element;
import casement.type.Layout;
import casement.type.TypedBuffer;
import casement.window.Target;
import casement.window.TypedTransfers;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * The full checks of an operation with any datatypes, in Open MPI's order: window, counts, rank, operator,
 * displacement, datatypes, epoch, and then, unless there is nothing to move, buffers and range.
 */
final class TypedRmaCalls {
    private TypedRmaCalls() {}

    static void put(
            WinBase win,
            @Nullable Object origin,
            long count,
            Datatype type,
            int rank,
            long disp,
            long targetCount,
            Datatype targetType,
            @Nullable Completion completion) {
        checkCountsAndRank(win, rank, count, targetCount, 0);
        win.requireDisplacement(disp);
        Layout from = Datatype.layoutOf(type);
        Layout to = Datatype.layoutOf(targetType);
        boolean moves = fits(count, type, "origin", targetCount, targetType, "target");
        Target target = win.admit(rank, disp);
        if (target != null && moves) {
            MemorySegment data = TypedBuffer.checkedMemory(origin, count, from, "origin", false);
            TypedTransfers.put(target, data, count, from, disp, targetCount, to, completion);
        }
        used(win, target);
    }

    static void putSignal(
            WinBase win,
            @Nullable Object origin,
            long count,
            Datatype type,
            int rank,
            long disp,
            long targetCount,
            Datatype targetType,
            long signalDisp,
            long value,
            Op op) {
        checkCountsAndRank(win, rank, count, targetCount, 0);
        Opcode signal = Opcode.onNumbers(Action.SIGNAL, Element.LONG, Op.operatorOf(op));
        if (!signal.isLegal()) {
            throw ErrorClass.OP.error("a signal is set with MPI.REPLACE or added to with MPI.SUM, not %s", op);
        }
        win.requireDisplacement(Math.min(disp, signalDisp));
        Layout from = Datatype.layoutOf(type);
        Layout to = Datatype.layoutOf(targetType);
        boolean moves = fits(count, type, "origin", targetCount, targetType, "target");
        Target target = win.admit(rank, disp);
        if (target != null) {
            long sent = moves ? count : 0;
            MemorySegment data = TypedBuffer.checkedMemory(origin, sent, from, "origin", false);
            TypedTransfers.putSignal(target, data, sent, from, disp, targetCount, to, signal, signalDisp, value);
        }
        used(win, target);
    }

    static void get(
            WinBase win,
            @Nullable Object origin,
            long count,
            Datatype type,
            int rank,
            long disp,
            long targetCount,
            Datatype targetType,
            @Nullable Completion completion) {
        checkCountsAndRank(win, rank, count, targetCount, 0);
        win.requireDisplacement(disp);
        Layout to = Datatype.layoutOf(type);
        Layout from = Datatype.layoutOf(targetType);
        boolean moves = fits(targetCount, targetType, "target", count, type, "origin");
        Target target = win.admit(rank, disp);
        if (target != null && moves) {
            MemorySegment space = TypedBuffer.checkedMemory(origin, count, to, "origin", true);
            TypedTransfers.get(target, origin, space, count, to, disp, targetCount, from, completion);
        }
        used(win, target);
    }

    static void accumulate(
            WinBase win,
            @Nullable Object origin,
            long count,
            Datatype type,
            int rank,
            long disp,
            long targetCount,
            Datatype targetType,
            Op op,
            @Nullable Completion completion) {
        checkCountsAndRank(win, rank, count, targetCount, 0);
        Operator operator = Op.operatorOf(op);
        if (operator == Operator.NO_OP) {
            throw ErrorClass.OP.error("NO_OP only reads, so it needs getAccumulate or fetchAndOp");
        }
        win.requireDisplacement(disp);
        Opcode opcode = opcode(Action.ACCUMULATE, operator, count, type, "origin", targetCount, targetType);
        boolean moves = fits(count, type, "origin", targetCount, targetType, "target");
        Target target = win.admit(rank, disp);
        if (target != null && opcode != null && moves) {
            MemorySegment operands = operands(opcode, origin, count, type);
            Layout to = targetType.layout();
            TypedTransfers.update(
                    target,
                    opcode,
                    operands,
                    count,
                    type.layout(),
                    null,
                    null,
                    0,
                    to,
                    disp,
                    targetCount,
                    to,
                    completion);
        }
        used(win, target);
    }

    static void getAccumulate(
            WinBase win,
            @Nullable Object origin,
            long count,
            @Nullable Datatype type,
            @Nullable Object result,
            long resultCount,
            Datatype resultType,
            int rank,
            long disp,
            long targetCount,
            Datatype targetType,
            Op op,
            @Nullable Completion completion) {
        boolean onlyReads = op != null && op.operator == Operator.NO_OP;
        checkCountsAndRank(win, rank, onlyReads ? 0 : count, targetCount, resultCount);
        Operator operator = Op.operatorOf(op);
        win.requireDisplacement(disp);
        Opcode opcode = opcode(Action.FETCH, operator, resultCount, resultType, "result", targetCount, targetType);
        boolean combines =
                !onlyReads
                        && opcode(Action.FETCH, operator, count, type, "origin", targetCount, targetType) != null
                        && type != null
                        && fits(count, type, "origin", targetCount, targetType, "target");
        boolean moves = fits(targetCount, targetType, "target", resultCount, resultType, "result");
        Target target = win.admit(rank, disp);
        if (target != null && opcode != null && moves) {
            MemorySegment operands = combines && type != null ? operands(opcode, origin, count, type) : null;
            requireOrder(opcode, result, "result");
            Layout to = resultType.layout();
            Layout from = combines && type != null ? type.layout() : to;
            MemorySegment results = TypedBuffer.checkedMemory(result, resultCount, to, "result", true);
            Opcode applied = combines ? opcode : Opcode.of(Action.FETCH, opcode.element(), Operator.NO_OP);
            TypedTransfers.update(
                    target,
                    applied,
                    operands,
                    count,
                    from,
                    result,
                    results,
                    resultCount,
                    to,
                    disp,
                    targetCount,
                    targetType.layout(),
                    completion);
        }
        used(win, target);
    }

    /** The checks, up to the datatype, of a call that takes one element of a predefined type. */
    static void requireSingle(WinBase win, int rank, long disp, Datatype targetType, Op op) {
        checkCountsAndRank(win, rank, 0, 1, 0);
        Op.operatorOf(op);
        win.requireDisplacement(disp);
        if (!Datatype.layoutOf(targetType).isPredefined()) {
            throw ErrorClass.TYPE.error("the call takes one element of a predefined type, not %s", targetType.layout());
        }
    }

    static void requireOrder(Opcode opcode, @Nullable Object buffer, String role) {
        if (opcode.isArithmetic()) {
            Buffers.requireNativeOrder(buffer, role);
        }
    }

    private static void checkCountsAndRank(
            WinBase win, int rank, long originCount, long targetCount, long resultCount) {
        win.window();
        long least = Math.min(targetCount, Math.min(originCount, resultCount));
        if (least < 0) {
            String role = least == originCount ? "origin" : least == targetCount ? "target" : "result";
            throw ErrorClass.COUNT.error("the %s count %d is negative", role, least);
        }
        win.isMember(rank);
    }

    /** The opcode for this rank's data combined with the target's, or null if either side has none. */
    private static @Nullable Opcode opcode(
            Action action,
            Operator operator,
            long count,
            @Nullable Datatype type,
            String role,
            long targetCount,
            Datatype targetType) {
        Layout own = Datatype.layoutOf(type);
        Layout theirs = Datatype.layoutOf(targetType);
        Element element = theirs.element();
        boolean empty = own.bytes(count) == 0 || theirs.bytes(targetCount) == 0;
        if (element == null || own.element() != element) {
            if (empty) {
                return null;
            }
            throw ErrorClass.ARG.error(
                    "an accumulate needs datatypes that are built on one predefined type, but the %s's is %s and the"
                            + " target's is %s",
                    role, own, theirs);
        }
        if (!operator.accepts(element)) {
            throw ErrorClass.OP.error("%s is not defined on %s", operator, element);
        }
        return empty ? null : Opcode.of(action, element, operator);
    }

    /** Checks that what one side sends suits the other, as for a message. Returns false if either side is empty. */
    private static boolean fits(
            long sentCount, Datatype sentType, String sender, long roomCount, Datatype roomType, String receiver) {
        Layout sent = sentType.layout();
        Layout room = roomType.layout();
        if (sent.bytes(sentCount) == 0 || room.bytes(roomCount) == 0) {
            return false;
        }
        if (Checks.ENABLED && !sent.matches(sentCount, room) && !openMpiAccepts(sentType, roomType)) {
            throw ErrorClass.TYPE.error(
                    "the %s's %s does not have the elements of the %s's %s", sender, sent, receiver, room);
        }
        if (sent.bytes(sentCount) > room.bytes(roomCount)) {
            throw ErrorClass.TRUNCATE.error(
                    "the %s's %d items of %s do not fit in the %s's %d items of %s",
                    sender, sentCount, sent, receiver, roomCount, room);
        }
        return true;
    }

    /**
     * Its bindings compare only base elements, so programs move structs as bytes, and complex numbers as their parts.
     */
    private static boolean openMpiAccepts(Datatype one, Datatype other) {
        boolean twoStructs = one.element == null && other.element == null;
        return one.base == other.base && !twoStructs;
    }

    private static MemorySegment operands(Opcode opcode, @Nullable Object origin, long count, Datatype type) {
        requireOrder(opcode, origin, "origin");
        return TypedBuffer.checkedMemory(origin, count, type.layout(), "origin", false);
    }

    private static void used(WinBase win, @Nullable Target target) {
        if (target != null) {
            win.used(target);
        }
    }
}
