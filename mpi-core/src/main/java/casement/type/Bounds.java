package casement.type;

/**
 * The bounds of a type map, by the rules of the MPI standard; as in Open MPI, a part keeps its own padding. Every
 * method throws {@link ArithmeticException} rather than overflow.
 *
 * @param size the bytes of data
 * @param first the offset of the lowest byte of data, or 0 if there is none
 * @param end the offset just past the highest byte of data, or 0 if there is none
 * @param lower the lower bound
 * @param upper the upper bound, before padding for alignment
 * @param explicit whether resizing set the two bounds; they then outrank the data in every type built on this one
 * @param alignment the strictest alignment of any element
 */
record Bounds(long size, long first, long end, long lower, long upper, boolean explicit, int alignment) {
    static final Bounds EMPTY = new Bounds(0, 0, 0, 0, 0, false, 1);

    static Bounds of(Element element) {
        long end = element.isPair() ? element.indexOffset() + Integer.BYTES : element.size();
        return new Bounds(element.size(), 0, end, 0, element.extent(), false, element.alignment());
    }

    long extent() {
        return Math.subtractExact(upper, lower);
    }

    /** Returns the bounds of {@code count} copies, {@code stride} bytes apart, of which the first is at {@code at}. */
    Bounds repeat(long at, long count, long stride) {
        if (count == 0 || isVoid()) {
            return EMPTY;
        }
        long last = Math.addExact(at, Math.multiplyExact(count - 1, stride));
        long down = Math.min(at, last);
        long up = Math.max(at, last);
        return new Bounds(
                Math.multiplyExact(size, count),
                size == 0 ? 0 : Math.addExact(first, down),
                size == 0 ? 0 : Math.addExact(end, up),
                Math.addExact(lower, down),
                Math.addExact(upper, up),
                explicit,
                alignment);
    }

    Bounds union(Bounds other) {
        if (isVoid() || other.isVoid()) {
            return isVoid() ? other : this;
        }
        Bounds dataA = size == 0 ? other : this;
        Bounds dataB = other.size == 0 ? this : other;
        Bounds limitsA = other.explicit && !explicit ? other : this;
        Bounds limitsB = explicit && !other.explicit ? this : other;
        return new Bounds(
                Math.addExact(size, other.size),
                Math.min(dataA.first, dataB.first),
                Math.max(dataA.end, dataB.end),
                Math.min(limitsA.lower, limitsB.lower),
                Math.max(limitsA.upper, limitsB.upper),
                explicit || other.explicit,
                Math.max(alignment, other.alignment));
    }

    /** Rounds the extent up to the alignment, as C does for a struct. */
    Bounds padded() {
        long padding = explicit ? 0 : -extent() & (alignment - 1);
        return new Bounds(size, first, end, lower, Math.addExact(upper, padding), explicit, alignment);
    }

    Bounds resized(long newLower, long newExtent) {
        return new Bounds(size, first, end, newLower, Math.addExact(newLower, newExtent), true, alignment);
    }

    private boolean isVoid() {
        return size == 0 && !explicit;
    }
}
