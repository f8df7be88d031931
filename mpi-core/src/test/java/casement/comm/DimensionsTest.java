package casement.comm;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Comparator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class DimensionsTest {
    @Test
    void makesTheLargestOfThreeDimensionsAsSmallAsItCanBe() {
        for (int ranks = 1; ranks <= 600; ranks++) {
            int[] extents = new int[3];
            Dimensions.fill(ranks, extents);
            assertThat(extents[0] * extents[1] * extents[2]).isEqualTo(ranks);
            assertThat(extents).isSortedAccordingTo(Comparator.reverseOrder());
            assertThat(extents[0]).as("for %d ranks", ranks).isEqualTo(smallestLargest(ranks));
        }
    }

    @Test
    @Timeout(10)
    void copesWithTheLargestNumbersAndManyDimensions() {
        for (int ranks : new int[] {Integer.MAX_VALUE, 2_095_133_040, 1 << 30, 2 * 3 * 5 * 7 * 11 * 13 * 65_521}) {
            for (int dimensions : new int[] {1, 2, 7, 40}) {
                int[] extents = new int[dimensions];
                Dimensions.fill(ranks, extents);
                assertThat(Arrays.stream(extents).reduce(1, Math::multiplyExact)).isEqualTo(ranks);
            }
        }
    }

    private static int smallestLargest(int ranks) {
        int best = ranks;
        for (int x = 1; x <= ranks; x++) {
            for (int y = 1; x * y <= ranks; y++) {
                if (ranks % (x * y) == 0) {
                    best = Math.min(best, Math.max(Math.max(x, y), ranks / (x * y)));
                }
            }
        }
        return best;
    }
}
