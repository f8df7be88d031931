package casement.window;

import casement.error.MpiError;
import casement.exposure.Mapping;
import casement.exposure.Opcode;
import casement.exposure.SparseUpdater;
import casement.exposure.Updater;
import casement.osc.Access;
import casement.osc.Completion;
import casement.osc.Delivery;
import casement.type.Layout;
import casement.type.Packer;
import casement.type.RunCursor;
import casement.type.TypedBuffer;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * Operations on {@code count} items of any layout at a {@link Target}: applied to its mapping, or else submitted to its
 * endpoint. The caller has checked the buffers and matched them to the items. A buffer is three parameters rather than
 * a {@link TypedBuffer}, so that an operation on a mapping allocates nothing.
 */
public final class TypedTransfers {
    private TypedTransfers() {}

    public static void put(
            Target target,
            MemorySegment origin,
            long originCount,
            Layout from,
            long displacement,
            long count,
            Layout layout,
            @Nullable Completion completion) {
        long position = position(target, displacement, count, layout);
        if (!putToMapping(target, origin, originCount, from, position, count, layout)) {
            TypedBuffer data = new TypedBuffer(origin, originCount, from);
            target.busyEndpoint().submit(new Access(Opcode.PUT, position, count, layout, data, null), completion);
        }
    }

    /** Gets items into {@code result}, which is the memory of the user's {@code container}. */
    public static void get(
            Target target,
            @Nullable Object container,
            MemorySegment result,
            long resultCount,
            Layout to,
            long displacement,
            long count,
            Layout layout,
            @Nullable Completion completion) {
        long position = position(target, displacement, count, layout);
        long start = layout.spanStart(count);
        long offset = target.enter(position + start, layout.spanEnd(count) - start);
        if (offset == Mapping.UNMAPPED) {
            TypedBuffer space = TypedBuffer.of(container, result, resultCount, to);
            target.busyEndpoint().submit(new Access(Opcode.GET, position, count, layout, null, space), completion);
            return;
        }
        try {
            Packer.copy(target.segment(), offset - start, count, layout, result, 0, resultCount, to);
        } finally {
            target.leave();
        }
        if (container instanceof boolean[]) {
            TypedBuffer.of(container, result, resultCount, to).writeBack();
        }
    }

    /** Accumulates {@code origin} unless it is null, and fetches as {@link #get} does unless {@code result} is. */
    public static void update(
            Target target,
            Opcode opcode,
            @Nullable MemorySegment origin,
            long originCount,
            Layout from,
            @Nullable Object container,
            @Nullable MemorySegment result,
            long resultCount,
            Layout to,
            long displacement,
            long count,
            Layout layout,
            @Nullable Completion completion) {
        target.requireOrderFor(opcode);
        long position = position(target, displacement, count, layout);
        long start = layout.spanStart(count);
        long entered = target.enter(position + start, layout.spanEnd(count) - start);
        if (entered == Mapping.UNMAPPED) {
            TypedBuffer operands = origin == null ? null : new TypedBuffer(origin, originCount, from);
            TypedBuffer results = result == null ? null : TypedBuffer.of(container, result, resultCount, to);
            target.busyEndpoint().submit(new Access(opcode, position, count, layout, operands, results), completion);
            return;
        }
        try {
            long offset = entered - start;
            boolean plain =
                    !(container instanceof boolean[])
                            && (origin == null || from.bytes(originCount) == layout.bytes(count));
            if (plain && layout.isPredefined() && from == layout && to == layout) {
                long length = count * layout.extent();
                Updater.updateRun(opcode, target.stripes(), target.segment(), offset, position, length, origin, result);
            } else if (plain && opcode.element().size() == opcode.element().extent()) {
                SparseUpdater.ofThread()
                        .update(
                                opcode,
                                target,
                                offset,
                                position,
                                count,
                                layout,
                                origin,
                                originCount,
                                from,
                                result,
                                resultCount,
                                to);
            } else {
                TypedBuffer operands = origin == null ? null : new TypedBuffer(origin, originCount, from);
                TypedBuffer results = result == null ? null : TypedBuffer.of(container, result, resultCount, to);
                updateStream(target, offset, new Access(opcode, position, count, layout, operands, results));
            }
        } finally {
            target.leave();
        }
    }

    /** A put, and then an update of a word that is seen only after the data. The origin is free on return. */
    public static void putSignal(
            Target target,
            MemorySegment origin,
            long originCount,
            Layout from,
            long displacement,
            long count,
            Layout layout,
            Opcode signal,
            long signalDisplacement,
            long value) {
        target.requireOrderFor(signal);
        long signalPosition = target.position(signalDisplacement, Long.BYTES);
        boolean hasData = from.bytes(originCount) > 0;
        long position = hasData ? position(target, displacement, count, layout) : 0;
        // Looking the word up first keeps the data from being written when the signal would be refused.
        boolean signalIsMapped = target.enter(signalPosition, Long.BYTES) != Mapping.UNMAPPED;
        if (signalIsMapped) {
            target.leave();
            if (!hasData || putToMapping(target, origin, originCount, from, position, count, layout)) {
                target.signal(signal, signalDisplacement, value);
                return;
            }
        }
        TypedBuffer data = new TypedBuffer(origin, originCount, from);
        Access access = new Access(Opcode.PUT, position, hasData ? count : 0, layout, data, null);
        access.setSignal(new Access.Signal(signal, signalPosition, value));
        Completion completion = new Completion(false);
        target.busyEndpoint().submit(access, completion);
        target.await(completion);
        if (signalIsMapped) {
            // This rank's next accumulate on the word would go through the mapping, and overtake the signal.
            MpiError.throwIfAny(target.flush());
        }
    }

    private static long position(Target target, long displacement, long count, Layout layout) {
        return target.position(displacement, layout.spanStart(count), layout.spanEnd(count));
    }

    /** Returns false, having done nothing, if the target's memory is not mapped. */
    private static boolean putToMapping(
            Target target,
            MemorySegment origin,
            long originCount,
            Layout from,
            long position,
            long count,
            Layout layout) {
        long start = layout.spanStart(count);
        long offset = target.enter(position + start, layout.spanEnd(count) - start);
        if (offset == Mapping.UNMAPPED) {
            return false;
        }
        try {
            Packer.copy(origin, 0, originCount, from, target.segment(), offset - start, count, layout);
        } finally {
            target.leave();
        }
        target.notePut();
        return true;
    }

    /** The rare cases: derived types of padded pairs, fewer operands than items, and results that are booleans. */
    private static void updateStream(Target target, long offset, Access access) {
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
