package mpi;

import casement.error.ErrorClass;
import casement.error.MpiError;
import casement.intercept.Actor;
import casement.op.Operator;
import casement.op.Reduction;
import casement.type.Element;
import casement.type.Layout;
import casement.type.Packer;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/**
 * Runs a user's function on copies of the operands. The originals may be the library's memory or another rank's, which
 * the function must not be able to keep or overwrite.
 */
record UserReduction(UserFunction function, boolean commutes, Datatype type, Layout layout) implements Reduction {
    /** The most that one call of the function sees, since it indexes with an {@code int}. */
    private static final long MAX_BYTES = 1 << 30;

    UserReduction {
        if (layout.trueLowerBound() < 0 || layout.extent() < 0 || bytesFor(layout, 1) > MAX_BYTES) {
            throw ErrorClass.TYPE.error(
                    "a user's operator needs items that lie within %d bytes after their origin, unlike %s",
                    MAX_BYTES, layout);
        }
    }

    @Override
    public @Nullable Operator operator() {
        return null;
    }

    /** Pairs and structs count as well: the function reads their fields through a native-order buffer. */
    @Override
    public boolean needsNativeOrder() {
        Element element = layout.element();
        return element == null || element.size() > 1;
    }

    @Override
    public void combine(
            MemorySegment left,
            long leftAt,
            MemorySegment right,
            long rightAt,
            MemorySegment out,
            long outAt,
            long count) {
        long perCall = 1 + (MAX_BYTES - bytesFor(layout, 1)) / Math.max(layout.extent(), 1);
        for (long done = 0; done < count; done += perCall) {
            int items = (int) Math.min(perCall, count - done);
            long at = done * layout.extent();
            byte[] in = copyOf(left, leftAt + at, items);
            byte[] inOut = copyOf(right, rightAt + at, items);
            Actor.callBack(() -> call(in, inOut, items));
            Packer.copy(MemorySegment.ofArray(inOut), 0, items, layout, out, outAt + at, items, layout);
        }
    }

    private static long bytesFor(Layout layout, long items) {
        return Math.max(layout.spanEnd(items), items * layout.extent());
    }

    private byte[] copyOf(MemorySegment memory, long at, int items) {
        int unit = type.base.size();
        byte[] copy = new byte[Math.ceilDiv((int) bytesFor(layout, items), unit) * unit];
        Packer.copy(memory, at, items, layout, MemorySegment.ofArray(copy), 0, items, layout);
        return copy;
    }

    private void call(byte[] in, byte[] inOut, int items) {
        try {
            if (type.base == Element.BOOLEAN) {
                function.callOnArrays(MemorySegment.ofArray(in), MemorySegment.ofArray(inOut), items, type);
            } else {
                ByteOrder order = ByteOrder.nativeOrder();
                function.call(ByteBuffer.wrap(in).order(order), ByteBuffer.wrap(inOut).order(order), items, type);
            }
        } catch (RuntimeException | AssertionError e) {
            throw new MpiError(ErrorClass.OP, "the user's operator threw " + e, e);
        }
    }
}
