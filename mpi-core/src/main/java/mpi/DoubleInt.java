package mpi;

/** Reads and writes the pairs of {@code MPI.DOUBLE_INT}. Its instance is {@code MPI.doubleInt}. */
public final class DoubleInt extends Struct {
    private final int value = addDouble();
    private final int index = addInt();

    DoubleInt() {}

    @Override
    protected DoubleInt.Data newData() {
        return new DoubleInt.Data();
    }

    /** A view of one pair. */
    @SuppressWarnings("SameNameButDifferent") // The name is Open MPI's.
    public final class Data extends Struct.Data {
        private Data() {}

        /** Returns the value. */
        public double getValue() {
            return getDouble(value);
        }

        /** Returns the index. */
        public int getIndex() {
            return getInt(index);
        }

        /** Stores the value. */
        public void putValue(double v) {
            putDouble(value, v);
        }

        /** Stores the index. */
        public void putIndex(int v) {
            putInt(index, v);
        }
    }
}
