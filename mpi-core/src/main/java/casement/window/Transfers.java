package casement.window;

import casement.exposure.Action;
import casement.exposure.Mapping;
import casement.exposure.Opcode;
import casement.exposure.Updater;
import casement.memory.Bytes;
import casement.osc.Access;
import casement.osc.Completion;
import casement.osc.Delivery;
import casement.type.Element;
import casement.type.Layout;
import casement.type.Packer;
import casement.type.RunCursor;
import casement.type.TypedBuffer;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Operations of any size and layout on a {@link Target}: applied to its mapping, or else submitted to its endpoint. */
public final class Transfers {
    private Transfers() {}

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

    /** An operation on {@code count} items of a layout, with buffers that the caller has checked and matched to them. */
    public static void typed(
            Target target,
            Opcode opcode,
            @Nullable TypedBuffer origin,
            @Nullable TypedBuffer result,
            long displacement,
            long count,
            Layout layout,
            @Nullable Completion completion) {
        target.requireOrderFor(opcode);
        long position = target.position(displacement, layout.spanStart(count), layout.spanEnd(count));
        if (!applyToMapping(target, opcode, origin, result, position, count, layout)) {
            target.busyEndpoint().submit(new Access(opcode, position, count, layout, origin, result), completion);
        }
    }

    /** A put, and then an update of a word that is seen only after the data. The origin is free on return. */
    public static void putSignal(
            Target target,
            TypedBuffer origin,
            long displacement,
            long count,
            Layout layout,
            Opcode signal,
            long signalDisplacement,
            long value) {
        target.requireOrderFor(signal);
        long signalPosition = target.position(signalDisplacement, Long.BYTES);
        boolean hasData = origin.bytes() > 0;
        long position = hasData ? target.position(displacement, layout.spanStart(count), layout.spanEnd(count)) : 0;
        // Looking the word up first keeps the data from being written when the signal would be refused.
        boolean signalIsMapped = target.enter(signalPosition, Long.BYTES) != Mapping.UNMAPPED;
        if (signalIsMapped) {
            target.leave();
            if (!hasData || applyToMapping(target, Opcode.PUT, origin, null, position, count, layout)) {
                target.update(signal, signalDisplacement, value);
                target.alert();
                return;
            }
        }
        Access access = new Access(Opcode.PUT, position, hasData ? count : 0, layout, origin, null);
        access.setSignal(new Access.Signal(signal, signalPosition, value));
        Completion completion = new Completion(false);
        target.busyEndpoint().submit(access, completion);
        target.await(completion);
        if (signalIsMapped) {
            // This rank's next accumulate on the word would go through the mapping, and overtake the signal.
            Epochs.report(target.flush());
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
        Layout raw = Layout.of(Element.BYTE);
        TypedBuffer origin = operands == null ? null : new TypedBuffer(operands, bytes, raw);
        TypedBuffer result = results == null ? null : new TypedBuffer(results, bytes, raw);
        target.busyEndpoint().submit(new Access(opcode, position, bytes, raw, origin, result), completion);
    }

    /** Returns false, having done nothing, if the target's memory is not mapped. */
    private static boolean applyToMapping(
            Target target,
            Opcode opcode,
            @Nullable TypedBuffer origin,
            @Nullable TypedBuffer result,
            long position,
            long count,
            Layout layout) {
        long start = layout.spanStart(count);
        long offset = target.enter(position + start, layout.spanEnd(count) - start);
        if (offset == Mapping.UNMAPPED) {
            return false;
        }
        try {
            MemorySegment memory = target.segment();
            if (opcode.action() == Action.PUT && origin != null) {
                Packer.copy(origin.memory(), 0, origin.count(), origin.layout(), memory, offset - start, count, layout);
                target.notePut();
            } else if (opcode.action() == Action.GET && result != null) {
                Packer.copy(memory, offset - start, count, layout, result.memory(), 0, result.count(), result.layout());
                result.writeBack();
            } else {
                update(target, offset - start, new Access(opcode, position, count, layout, origin, result));
            }
            return true;
        } finally {
            target.leave();
        }
    }

    private static void update(Target target, long offset, Access access) {
        TypedBuffer operands = access.operands();
        TypedBuffer results = access.results();
        RunCursor runs = access.runs();
        for (long done = 0; runs.next(access.stretchAt(done)); done += runs.blockLength() * runs.blocks()) {
            Opcode opcode = access.opcodeAt(done);
            Updater.update(
                    opcode,
                    target.stripes(),
                    target.segment(),
                    offset + runs.offset(),
                    access.position() + runs.offset(),
                    runs.blockLength(),
                    runs.stride(),
                    runs.blocks(),
                    operands == null || !opcode.hasOperand() ? null : operands.memory(),
                    done,
                    results == null ? null : results.memory(),
                    done);
        }
        Delivery delivery = access.delivery();
        if (delivery != null) {
            delivery.deliver();
        }
    }
}
