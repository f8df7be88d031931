package casement.diagnosis;

import java.util.Collection;
import java.util.StringJoiner;

/** Puts sets of ranks into words. */
public final class Ranks {
    private Ranks() {}

    /** Such as "rank 3" or "ranks 0, 2-5". There is at least one. */
    public static String name(Collection<Integer> ranks) {
        int[] sorted = ranks.stream().mapToInt(rank -> rank).distinct().sorted().toArray();
        StringJoiner runs = new StringJoiner(", ", sorted.length == 1 ? "rank " : "ranks ", "");
        for (int first = 0, last = 0; last < sorted.length; last++) {
            if (last + 1 == sorted.length || sorted[last + 1] != sorted[last] + 1) {
                runs.add(first == last ? Integer.toString(sorted[last]) : sorted[first] + "-" + sorted[last]);
                first = last + 1;
            }
        }
        return runs.toString();
    }

    /** Such as "rank 3 has" or "ranks 0-1 have". The ranks are distinct. */
    static String nameAndHave(Collection<Integer> ranks) {
        return name(ranks) + (ranks.size() == 1 ? " has" : " have");
    }
}
