package mpi;

/** Reads and writes the pairs of {@code MPI.INT2}. Its instance is {@code MPI.int2}. */
public final class Int2 extends Struct {
    private final int value = addInt();
    private final int index = addInt();

    Int2() {}

    @Override
    protected Int2.Data newData() {
        return new Int2.Data();
    }

    /** A view of one pair. */
    @SuppressWarnings("SameNameButDifferent") // The name is Open MPI's.
    public final class Data extends Struct.Data {
        private Data() {}

        /** Returns the value. */
        public int getValue() {
            return getInt(value);
        }

        /** Returns the index. */
        public int getIndex() {
            return getInt(index);
        }

        /** Stores the value. */
        public void putValue(int v) {
            putInt(value, v);
        }

        /** Stores the index. */
        public void putIndex(int v) {
            putInt(index, v);
        }
    }
}
