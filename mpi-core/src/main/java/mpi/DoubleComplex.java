package mpi;

import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;

/**
 * A view of one {@code MPI.DOUBLE_COMPLEX} in an array or buffer. Number {@code i} has its real part in double {@code
 * 2 * i} and its imaginary part in the next, counted from index 0.
 */
public final class DoubleComplex {
    private final DoubleBuffer parts;
    private final int real;

    private DoubleComplex(DoubleBuffer parts, int index) {
        this.parts = parts;
        this.real = Math.multiplyExact(index, 2);
    }

    /** Views the first number of a buffer. */
    public static DoubleComplex get(DoubleBuffer buffer) {
        return get(buffer, 0);
    }

    /** Views one number of a buffer. */
    public static DoubleComplex get(DoubleBuffer buffer, int index) {
        return new DoubleComplex(buffer, index);
    }

    /** Views the first number of an array. */
    public static DoubleComplex get(double[] array) {
        return get(array, 0);
    }

    /** Views one number of an array. */
    public static DoubleComplex get(double[] array, int index) {
        return get(DoubleBuffer.wrap(array), index);
    }

    /** Views the first number of a buffer, in the buffer's byte order. */
    public static DoubleComplex get(ByteBuffer buffer) {
        return get(buffer, 0);
    }

    /** Views one number of a buffer, in the buffer's byte order. */
    public static DoubleComplex get(ByteBuffer buffer, int index) {
        return get(Slices.from(buffer, 0).asDoubleBuffer(), index);
    }

    /** Returns the real part. */
    public double getReal() {
        return parts.get(real);
    }

    /** Returns the imaginary part. */
    public double getImag() {
        return parts.get(real + 1);
    }

    /** Stores the real part. */
    public void putReal(double real) {
        parts.put(this.real, real);
    }

    /** Stores the imaginary part. */
    public void putImag(double imag) {
        parts.put(real + 1, imag);
    }

    /** Returns the storage from this number onwards, to pass to a call. */
    public DoubleBuffer getBuffer() {
        return real == 0 ? parts : Slices.from(parts, real);
    }
}
