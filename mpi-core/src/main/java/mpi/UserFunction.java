package mpi;

import casement.memory.BooleanArrays;
import casement.memory.Buffers;
import casement.type.Element;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;

/**
 * The function of a user's {@link Op}. Override one of the two methods, to set {@code inOut[i] = in[i] op inOut[i]} for
 * each of {@code count} items, where {@code in} comes from the lower ranks.
 *
 * <p>The library may call it on parts of the data, and from any thread. It must not communicate. An exception that it
 * throws fails the reduction with {@code ERR_OP}, as that error's cause.
 */
public abstract class UserFunction {
    /** For subclasses. */
    public UserFunction() {}

    /**
     * Combines arrays of the datatype's base element: {@code double[]} for {@code DOUBLE} and {@code DOUBLE_COMPLEX},
     * for example, and {@code byte[]} for pairs and structs. {@code BOOLEAN} data always comes here.
     *
     * @throws UnsupportedOperationException unless overridden
     */
    public void call(Object inVec, Object inOutVec, int count, Datatype datatype) {
        throw new UnsupportedOperationException(getClass().getName() + " has no call method for " + datatype);
    }

    /**
     * Combines buffers in native byte order, which are valid only during the call. Unless overridden, it copies them to
     * arrays for the other method.
     */
    public void call(ByteBuffer in, ByteBuffer inOut, int count, Datatype datatype) {
        callOnArrays(Buffers.segment(in), Buffers.segment(inOut), count, datatype);
    }

    final void callOnArrays(MemorySegment in, MemorySegment inOut, int count, Datatype datatype) {
        Object result = toArray(inOut, datatype.base);
        call(toArray(in, datatype.base), result, count, datatype);
        inOut.copyFrom(
                result instanceof boolean[] flags
                        ? BooleanArrays.toBytes(flags, flags.length)
                        : Buffers.segment(result));
    }

    private static Object toArray(MemorySegment data, Element base) {
        int length = (int) (data.byteSize() / base.size());
        Object array =
                switch (base) {
                    case BOOLEAN -> new boolean[length];
                    case CHAR -> new char[length];
                    case SHORT -> new short[length];
                    case INT -> new int[length];
                    case LONG -> new long[length];
                    case FLOAT -> new float[length];
                    case DOUBLE -> new double[length];
                    default -> new byte[length];
                };
        if (array instanceof boolean[] flags) {
            BooleanArrays.fromBytes(data, flags);
        } else {
            MemorySegment.copy(data, 0, Buffers.segment(array), 0, (long) length * base.size());
        }
        return array;
    }
}
