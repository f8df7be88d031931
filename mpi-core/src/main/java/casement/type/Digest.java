package casement.type;

/**
 * A summary of a sequence of basic elements that does not depend on how the sequence was put together.
 *
 * @param hash the sequence read as a polynomial, evaluated at a fixed point modulo the prime 2<sup>61</sup> - 1
 * @param scale that point raised to the power of {@code elements}, which lets summaries be joined
 */
record Digest(long elements, long bytes, long hash, long scale) {
    static final Digest EMPTY = new Digest(0, 0, 0, 1);

    private static final int BITS = 61;
    private static final long PRIME = (1L << BITS) - 1;
    private static final long POINT = 0x0b5a_d4ec_eda1_ce2bL;

    static Digest of(Element element) {
        return new Digest(1, element.size(), element.ordinal() + 1L, POINT);
    }

    /** Equal sequences always pass; unequal ones only if their 61-bit hashes collide. */
    boolean isSameAs(Digest other) {
        return hash == other.hash && elements == other.elements && bytes == other.bytes;
    }

    Digest then(Digest next) {
        return new Digest(
                elements + next.elements,
                bytes + next.bytes,
                reduce(multiply(hash, next.scale) + next.hash),
                multiply(scale, next.scale));
    }

    Digest times(long count) {
        Digest result = EMPTY;
        for (long bit = Long.highestOneBit(count); bit != 0; bit >>>= 1) {
            result = result.then(result);
            if ((count & bit) != 0) {
                result = result.then(this);
            }
        }
        return result;
    }

    private static long multiply(long a, long b) {
        long low = a * b;
        long high = Math.multiplyHigh(a, b) << (Long.SIZE - BITS) | low >>> BITS;
        return reduce(high + (low & PRIME));
    }

    private static long reduce(long value) {
        return value >= PRIME ? value - PRIME : value;
    }
}
