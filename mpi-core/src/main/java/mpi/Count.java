package mpi;

import org.jspecify.annotations.Nullable;

/** A mutable 64-bit count, as used by {@code Status.getElementsX}. */
public final class Count implements Comparable<Count> {
    private long count;

    /** Makes a count with this value. */
    public Count(long count) {
        this.count = count;
    }

    /** Returns the value. */
    public long getCount() {
        return count;
    }

    /** Replaces the value. */
    public void setCount(long count) {
        this.count = count;
    }

    @Override
    public int compareTo(Count other) {
        return Long.compare(count, other.count);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Count that && count == that.count;
    }

    @Override
    public int hashCode() {
        return Long.hashCode(count);
    }

    @Override
    public String toString() {
        return Long.toString(count);
    }
}
