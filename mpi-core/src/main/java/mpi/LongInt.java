package mpi;

/** Reads and writes the pairs of {@code MPI.LONG_INT}. Its instance is {@code MPI.longInt}. */
public final class LongInt extends Struct {
    private final int value = addLong();
    private final int index = addInt();

    LongInt() {}

    @Override
    protected LongInt.Data newData() {
        return new LongInt.Data();
    }

    /** A view of one pair. */
    @SuppressWarnings("SameNameButDifferent") // The name is Open MPI's.
    public final class Data extends Struct.Data {
        private Data() {}

        /** Returns the value. */
        public long getValue() {
            return getLong(value);
        }

        /** Returns the index. */
        public int getIndex() {
            return getInt(index);
        }

        /** Stores the value. */
        public void putValue(long v) {
            putLong(value, v);
        }

        /** Stores the index. */
        public void putIndex(int v) {
            putInt(index, v);
        }
    }
}
