package casement.comm;

import casement.error.ErrorClass;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Chooses the shape of a grid. */
public final class Dimensions {
    private Dimensions() {}

    /**
     * Replaces the zeros in {@code extents} by falling numbers, as equal as can be, so that the product is
     * {@code ranks}.
     */
    public static void fill(int ranks, int[] extents) {
        if (ranks <= 0) {
            throw ErrorClass.DIMS.error("a grid needs at least one rank, not %d", ranks);
        }
        int rest = ranks;
        for (int extent : extents) {
            if (extent < 0 || (extent > 0 && rest % extent != 0)) {
                throw impossible(ranks, extents);
            }
            rest /= Math.max(1, extent);
        }
        int[] free = IntStream.range(0, extents.length).filter(i -> extents[i] == 0).toArray();
        int[] factors = new int[free.length];
        if (!factor(rest, divisorsOf(rest), rest, factors, 0)) {
            throw impossible(ranks, extents);
        }
        for (int i = 0; i < free.length; i++) {
            extents[free[i]] = factors[i];
        }
    }

    /** Fills {@code factors} from {@code index} on, making each in turn as small as it can be. */
    private static boolean factor(int product, int[] divisors, int greatest, int[] factors, int index) {
        if (product == 1) {
            Arrays.fill(factors, index, factors.length, 1);
            return true;
        }
        for (int i = 0; i < divisors.length && divisors[i] <= greatest; i++) {
            int divisor = divisors[i];
            if (product % divisor == 0
                    && Math.pow(divisor, factors.length - index) >= product
                    && factor(product / divisor, divisors, divisor, factors, index + 1)) {
                factors[index] = divisor;
                return true;
            }
        }
        return false;
    }

    private static int[] divisorsOf(int number) {
        return IntStream.rangeClosed(1, (int) Math.sqrt(number))
                .filter(small -> number % small == 0)
                .flatMap(small -> IntStream.of(small, number / small))
                .sorted()
                .distinct()
                .toArray();
    }

    private static RuntimeException impossible(int ranks, int[] extents) {
        return ErrorClass.DIMS.error("no grid of %d ranks fits the dimensions %s", ranks, Arrays.toString(extents));
    }
}
