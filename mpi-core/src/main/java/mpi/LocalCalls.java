package mpi;

import casement.error.ErrorClass;
import casement.memory.Buffers;
import casement.op.Reduction;
import casement.type.Packer;
import casement.type.TypedBuffer;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** The checks and the work behind those methods of {@link Comm} that involve no other rank. */
final class LocalCalls {
    private LocalCalls() {}

    static int pack(@Nullable Object in, int count, @Nullable Datatype type, byte @Nullable [] out, int position) {
        TypedBuffer data = TypedBuffer.readable(in, count, Datatype.layoutOf(type), "input");
        return position + (int) new Packer(data).pack(packed(out, position, data.bytes()), position, data.bytes());
    }

    static int unpack(byte @Nullable [] in, int position, @Nullable Object out, int count, @Nullable Datatype type) {
        TypedBuffer data = TypedBuffer.writable(out, count, Datatype.layoutOf(type), "output");
        long bytes = new Packer(data).unpack(packed(in, position, data.bytes()), position, data.bytes());
        data.writeBack();
        return position + (int) bytes;
    }

    static int packSize(int count, @Nullable Datatype type) {
        long bytes = Datatype.definitionOf(type).bytes(count);
        if (bytes > Integer.MAX_VALUE) {
            throw ErrorClass.COUNT.error(
                    "%d items of %s pack into %d bytes, more than an array holds", count, type, bytes);
        }
        return (int) bytes;
    }

    static void reduceLocal(
            @Nullable Object in, @Nullable Object inOut, int count, @Nullable Datatype type, @Nullable Op op) {
        Reduction reduction = Op.reductionOf(op, type);
        TypedBuffer operand = TypedBuffer.readable(in, count, reduction.layout(), "input");
        TypedBuffer result = TypedBuffer.writable(inOut, count, reduction.layout(), "output");
        if (result.bytes() == 0) {
            return;
        }
        if (reduction.needsNativeOrder()) {
            Buffers.requireNativeOrder(in, "input");
            Buffers.requireNativeOrder(inOut, "output");
        }
        reduction.apply(operand.memory(), 0, result.memory(), 0, count);
        result.writeBack();
    }

    private static MemorySegment packed(byte @Nullable [] array, int position, long bytes) {
        if (array == null) {
            throw ErrorClass.BUFFER.error("the packed array is null");
        }
        if (position < 0 || position > array.length) {
            throw ErrorClass.ARG.error("position %d is outside a packed array of %d bytes", position, array.length);
        }
        if (bytes > array.length - position) {
            throw ErrorClass.TRUNCATE.error(
                    "the data takes %d bytes, but the packed array has %d after position %d",
                    bytes, array.length - position, position);
        }
        return Buffers.segment(array);
    }
}
