package mpi;

/** Reads and writes the pairs of {@code MPI.SHORT_INT}. Its instance is {@code MPI.shortInt}. */
public final class ShortInt extends Struct {
    private final int value = addShort();
    private final int index = setOffset(Integer.BYTES).addInt();

    ShortInt() {}

    @Override
    protected ShortInt.Data newData() {
        return new ShortInt.Data();
    }

    /** A view of one pair. */
    @SuppressWarnings("SameNameButDifferent") // The name is Open MPI's.
    public final class Data extends Struct.Data {
        private Data() {}

        /** Returns the value. */
        public short getValue() {
            return getShort(value);
        }

        /** Returns the index. */
        public int getIndex() {
            return getInt(index);
        }

        /** Stores the value. */
        public void putValue(short v) {
            putShort(value, v);
        }

        /** Stores the index. */
        public void putIndex(int v) {
            putInt(index, v);
        }
    }
}
