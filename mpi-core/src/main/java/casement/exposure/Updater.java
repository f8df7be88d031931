package casement.exposure;

import casement.memory.RawAccess;
import casement.memory.Span;
import casement.op.Operator;
import casement.type.Element;
import casement.type.Strided;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * Applies operations to one rank's window memory. The caller has checked the bounds.
 *
 * <p>A <em>position</em> names a byte of the window in the same way for every rank: its offset, or in a dynamic window
 * its displacement. It chooses the stripe. An <em>offset</em> is where that byte lies in the segment at hand.
 */
public final class Updater {
    private static final long NO_STRIPE = -1;
    private static final int FEW = 8;

    private Updater() {}

    /**
     * Applies an operation of 1 to 8 bytes: for anything but a put or a get, one element without padding.
     *
     * @return the old value, unless the action returns none
     */
    public static long applyWord(
            Opcode opcode,
            Stripes stripes,
            Span memory,
            long offset,
            long position,
            int bytes,
            long operand,
            long expected) {
        Action action = opcode.action();
        if (action == Action.PUT) {
            memory.putWord(offset, bytes, operand);
            return 0;
        }
        return action == Action.GET
                ? memory.getWord(offset, bytes)
                : updateWord(opcode, stripes, memory, offset, position, bytes, operand, expected);
    }

    /** The atomic cases of {@link #applyWord}. */
    public static long updateWord(
            Opcode opcode,
            Stripes stripes,
            Span memory,
            long offset,
            long position,
            int bytes,
            long operand,
            long expected) {
        long stripe = Stripes.of(position);
        stripes.acquire(stripe);
        try {
            long old = memory.getWord(offset, bytes);
            if (opcode.action() == Action.COMPARE_AND_SWAP ? old == expected : opcode.hasOperand()) {
                memory.putWord(offset, bytes, opcode.operator().applyWord(opcode.element(), old, operand));
            }
            return old;
        } finally {
            stripes.release(stripe);
        }
    }

    /** Whether {@link #updateFew} can do the work, and sooner than a kernel. */
    public static boolean isFew(Opcode opcode, long position, long length) {
        return length <= (long) FEW * opcode.width() && length <= Stripes.reach(position);
    }

    /** Updates a few elements that are words, at places that {@link RawAccess} allows. An address of 0 means none. */
    public static void updateFew(
            Opcode opcode,
            Stripes stripes,
            long address,
            long position,
            int length,
            @Nullable Object operands,
            long operandsAt,
            @Nullable Object results,
            long resultsAt) {
        int width = opcode.width();
        long stripe = Stripes.of(position);
        stripes.acquire(stripe);
        try {
            for (int at = 0; at < length; at += width) {
                long old = RawAccess.getWord(null, address + at, width);
                if (operandsAt != 0) {
                    long operand = RawAccess.getWord(operands, operandsAt + at, width);
                    RawAccess.putWord(
                            null, address + at, width, opcode.operator().applyWord(opcode.element(), old, operand));
                }
                if (resultsAt != 0) {
                    RawAccess.putWord(results, resultsAt + at, width, old);
                }
            }
        } finally {
            stripes.release(stripe);
        }
    }

    /**
     * Applies an operation to {@code count} blocks of {@code length} bytes, {@code stride} apart. Operands and results
     * lie back to back.
     *
     * @param operands null if the opcode has none
     * @param results null if the action returns none
     */
    public static void applyBlocks(
            Opcode opcode,
            Stripes stripes,
            MemorySegment memory,
            long offset,
            long position,
            long length,
            long stride,
            long count,
            @Nullable MemorySegment operands,
            long operandsAt,
            @Nullable MemorySegment results,
            long resultsAt) {
        if (opcode.action() == Action.PUT && operands != null) {
            Strided.copy(operands, operandsAt, length, memory, offset, stride, length, count);
        } else if (opcode.action() == Action.GET && results != null) {
            Strided.copy(memory, offset, stride, results, resultsAt, length, length, count);
        } else {
            update(
                    opcode,
                    stripes,
                    memory,
                    offset,
                    position,
                    length,
                    stride,
                    count,
                    operands,
                    operandsAt,
                    results,
                    resultsAt);
        }
    }

    /** Does what {@link #update} does, for one block with operands and results from offset 0. */
    public static void updateRun(
            Opcode opcode,
            Stripes stripes,
            MemorySegment memory,
            long offset,
            long position,
            long length,
            @Nullable MemorySegment operands,
            @Nullable MemorySegment results) {
        if (length > Stripes.reach(position)) {
            update(opcode, stripes, memory, offset, position, length, 0, 1, operands, 0, results, 0);
            return;
        }
        long stripe = Stripes.of(position);
        stripes.acquire(stripe);
        try {
            updateHeld(opcode, memory, offset, length, operands, 0, results, 0);
        } finally {
            stripes.release(stripe);
        }
    }

    /** The atomic cases of {@link #applyBlocks}. */
    public static void update(
            Opcode opcode,
            Stripes stripes,
            MemorySegment memory,
            long offset,
            long position,
            long length,
            long stride,
            long count,
            @Nullable MemorySegment operands,
            long operandsAt,
            @Nullable MemorySegment results,
            long resultsAt) {
        int extent = opcode.element().extent();
        long held = NO_STRIPE;
        long done = 0;
        try {
            for (long block = 0; block < count; block++) {
                for (long at = block * stride, end = at + length; at < end; ) {
                    long stripe = Stripes.of(position + at);
                    if (stripe != held) {
                        release(stripes, held);
                        held = NO_STRIPE;
                        stripes.acquire(stripe);
                        held = stripe;
                    }
                    // The last element may reach into the next stripe: it goes with its first byte.
                    long bytes = Math.min(end - at, (Stripes.reach(position + at) + extent - 1) & -extent);
                    updateHeld(
                            opcode, memory, offset + at, bytes, operands, operandsAt + done, results, resultsAt + done);
                    at += bytes;
                    done += bytes;
                }
            }
        } finally {
            release(stripes, held);
        }
    }

    private static void updateHeld(
            Opcode opcode,
            MemorySegment memory,
            long offset,
            long bytes,
            @Nullable MemorySegment operands,
            long operandsAt,
            @Nullable MemorySegment results,
            long resultsAt) {
        Element element = opcode.element();
        long elements = bytes >>> Integer.numberOfTrailingZeros(element.extent());
        if (results != null) {
            Operator.REPLACE.apply(element, memory, offset, results, resultsAt, elements);
        }
        if (operands != null) {
            opcode.operator().apply(element, operands, operandsAt, memory, offset, elements);
        }
    }

    private static void release(Stripes stripes, long stripe) {
        if (stripe != NO_STRIPE) {
            stripes.release(stripe);
        }
    }
}
