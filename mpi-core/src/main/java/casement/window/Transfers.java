package casement.window;

import static casement.memory.Containers.NO_ADDRESS;

import casement.exposure.Action;
import casement.exposure.Mapping;
import casement.exposure.Opcode;
import casement.exposure.Updater;
import casement.memory.Bytes;
import casement.memory.Containers;
import casement.memory.RawAccess;
import casement.osc.Access;
import casement.osc.Completion;
import casement.type.Layout;
import casement.type.TypedBuffer;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import org.jspecify.annotations.Nullable;

/**
 * Operations on one run of bytes of a {@link Target}: applied to its mapping, or else submitted to its endpoint. Those
 * that try go straight from and to the user's containers, and return false, having done nothing, if either side is not
 * open to {@link RawAccess}.
 */
@SuppressWarnings("ReachabilityFenceUsage") // Nothing touches the memory after an exception.
public final class Transfers {
    private Transfers() {}

    public static boolean tryPut(Target target, @Nullable Object origin, long displacement, long bytes) {
        long from = Containers.address(origin, bytes, false);
        long to = from == NO_ADDRESS ? NO_ADDRESS : enter(target, target.position(displacement, bytes), bytes);
        if (to == NO_ADDRESS) {
            return false;
        }
        try {
            RawAccess.copy(Containers.base(origin), from, null, to, bytes);
        } finally {
            target.leave();
        }
        Reference.reachabilityFence(origin);
        target.notePut();
        return true;
    }

    /**
     * Takes only a window that is mapped as a whole, where a word that is in bounds cannot be refused after the data.
     */
    public static boolean tryPutSignal(
            Target target,
            @Nullable Object origin,
            long displacement,
            long bytes,
            Opcode signal,
            long signalDisplacement,
            long value) {
        if (!target.isWhole()) {
            return false;
        }
        target.requireOrderFor(signal);
        target.position(signalDisplacement, Long.BYTES);
        if (!tryPut(target, origin, displacement, bytes)) {
            return false;
        }
        target.signal(signal, signalDisplacement, value);
        return true;
    }

    public static boolean tryGet(Target target, @Nullable Object result, long displacement, long bytes) {
        long to = Containers.address(result, bytes, false);
        long from = to == NO_ADDRESS ? NO_ADDRESS : enter(target, target.position(displacement, bytes), bytes);
        if (from == NO_ADDRESS) {
            return false;
        }
        try {
            RawAccess.copy(null, from, Containers.base(result), to, bytes);
        } finally {
            target.leave();
        }
        Reference.reachabilityFence(result);
        return true;
    }

    /** Takes only a few elements. Each container counts only if the opcode has a use for it. */
    public static boolean tryUpdate(
            Target target,
            Opcode opcode,
            @Nullable Object origin,
            @Nullable Object result,
            long displacement,
            long bytes) {
        return Updater.isFew(opcode, 0, bytes) && tryUpdateFew(target, opcode, origin, result, displacement, bytes);
    }

    private static boolean tryUpdateFew(
            Target target,
            Opcode opcode,
            @Nullable Object origin,
            @Nullable Object result,
            long displacement,
            long bytes) {
        boolean fetches = opcode.action() == Action.FETCH;
        long from = opcode.hasOperand() ? Containers.address(origin, bytes, opcode.isArithmetic()) : NO_ADDRESS;
        long to = fetches ? Containers.address(result, bytes, opcode.isArithmetic()) : NO_ADDRESS;
        if ((opcode.hasOperand() && from == NO_ADDRESS) || (fetches && to == NO_ADDRESS)) {
            return false;
        }
        target.requireOrderFor(opcode);
        long position = target.position(displacement, bytes);
        long address = Updater.isFew(opcode, position, bytes) ? enter(target, position, bytes) : NO_ADDRESS;
        if (address == NO_ADDRESS) {
            return false;
        }
        try {
            Object operands = from == NO_ADDRESS ? null : Containers.base(origin);
            Object results = to == NO_ADDRESS ? null : Containers.base(result);
            Updater.updateFew(opcode, target.stripes(), address, position, (int) bytes, operands, from, results, to);
        } finally {
            target.leave();
        }
        Reference.reachabilityFence(origin);
        Reference.reachabilityFence(result);
        return true;
    }

    /** As {@link Mapping#enter}, but returns an address, or {@code NO_ADDRESS} with nothing to leave. */
    private static long enter(Target target, long position, long bytes) {
        long offset = target.enter(position, bytes);
        if (offset == Mapping.UNMAPPED) {
            return NO_ADDRESS;
        }
        long address = target.addressOf(offset, bytes);
        if (address == NO_ADDRESS) {
            target.leave();
        }
        return address;
    }

    /**
     * An operation on one run of bytes, with operands and results at the start of segments that the caller has checked.
     * On a mapping it allocates nothing.
     */
    public static void dense(
            Target target,
            Opcode opcode,
            @Nullable MemorySegment operands,
            @Nullable MemorySegment results,
            long displacement,
            long bytes,
            @Nullable Completion completion) {
        target.requireOrderFor(opcode);
        long position = target.position(displacement, bytes);
        long offset = target.enter(position, bytes);
        if (offset == Mapping.UNMAPPED) {
            submitDense(target, opcode, operands, results, position, bytes, completion);
            return;
        }
        try {
            if (opcode.isAtomic()) {
                Updater.updateRun(
                        opcode, target.stripes(), target.segment(), offset, position, bytes, operands, results);
            } else if (operands != null) {
                Bytes.copy(operands, 0, target.segment(), offset, bytes);
                target.notePut();
            } else if (results != null) {
                Bytes.copy(target.segment(), offset, results, 0, bytes);
            }
        } finally {
            target.leave();
        }
    }

    private static void submitDense(
            Target target,
            Opcode opcode,
            @Nullable MemorySegment operands,
            @Nullable MemorySegment results,
            long position,
            long bytes,
            @Nullable Completion completion) {
        TypedBuffer origin = operands == null ? null : new TypedBuffer(operands, bytes, Layout.BYTES);
        TypedBuffer result = results == null ? null : new TypedBuffer(results, bytes, Layout.BYTES);
        target.busyEndpoint().submit(new Access(opcode, position, bytes, Layout.BYTES, origin, result), completion);
    }
}
