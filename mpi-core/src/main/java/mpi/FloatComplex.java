package mpi;

import java.nio.ByteBuffer;
import java.nio.FloatBuffer;

/**
 * A view of one {@code MPI.FLOAT_COMPLEX} in an array or buffer. Number {@code i} has its real part in float {@code
 * 2 * i} and its imaginary part in the next, counted from index 0.
 */
public final class FloatComplex {
    private final FloatBuffer parts;
    private final int real;

    private FloatComplex(FloatBuffer parts, int index) {
        this.parts = parts;
        this.real = Math.multiplyExact(index, 2);
    }

    /** Views the first number of a buffer. */
    public static FloatComplex get(FloatBuffer buffer) {
        return get(buffer, 0);
    }

    /** Views one number of a buffer. */
    public static FloatComplex get(FloatBuffer buffer, int index) {
        return new FloatComplex(buffer, index);
    }

    /** Views the first number of an array. */
    public static FloatComplex get(float[] array) {
        return get(array, 0);
    }

    /** Views one number of an array. */
    public static FloatComplex get(float[] array, int index) {
        return get(FloatBuffer.wrap(array), index);
    }

    /** Views the first number of a buffer, in the buffer's byte order. */
    public static FloatComplex get(ByteBuffer buffer) {
        return get(buffer, 0);
    }

    /** Views one number of a buffer, in the buffer's byte order. */
    public static FloatComplex get(ByteBuffer buffer, int index) {
        return get(Slices.from(buffer, 0).asFloatBuffer(), index);
    }

    /** Returns the real part. */
    public float getReal() {
        return parts.get(real);
    }

    /** Returns the imaginary part. */
    public float getImag() {
        return parts.get(real + 1);
    }

    /** Stores the real part. */
    public void putReal(float real) {
        parts.put(this.real, real);
    }

    /** Stores the imaginary part. */
    public void putImag(float imag) {
        parts.put(real + 1, imag);
    }

    /** Returns the storage from this number onwards, to pass to a call. */
    public FloatBuffer getBuffer() {
        return real == 0 ? parts : Slices.from(parts, real);
    }
}
