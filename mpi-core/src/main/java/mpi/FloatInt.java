package mpi;

/** Reads and writes the pairs of {@code MPI.FLOAT_INT}. Its instance is {@code MPI.floatInt}. */
public final class FloatInt extends Struct {
    private final int value = addFloat();
    private final int index = addInt();

    FloatInt() {}

    @Override
    protected FloatInt.Data newData() {
        return new FloatInt.Data();
    }

    /** A view of one pair. */
    @SuppressWarnings("SameNameButDifferent") // The name is Open MPI's.
    public final class Data extends Struct.Data {
        private Data() {}

        /** Returns the value. */
        public float getValue() {
            return getFloat(value);
        }

        /** Returns the index. */
        public int getIndex() {
            return getInt(index);
        }

        /** Stores the value. */
        public void putValue(float v) {
            putFloat(value, v);
        }

        /** Stores the index. */
        public void putIndex(int v) {
            putInt(index, v);
        }
    }
}
