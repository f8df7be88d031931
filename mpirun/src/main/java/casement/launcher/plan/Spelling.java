package casement.launcher.plan;

import java.util.Collection;
import java.util.Comparator;

/** Guesses what a user meant to type. */
final class Spelling {
    /** Short words are all close to each other, so they must be closer still to count as misspelt. */
    private static final int SHORT_WORD_LENGTH = 5;

    private Spelling() {}

    static String nearest(String word, Collection<String> known) {
        return known.stream().min(Comparator.comparingInt(candidate -> distance(word, candidate))).orElseThrow();
    }

    static boolean isMisspelling(String word, String known) {
        return distance(word, known) <= (word.length() <= SHORT_WORD_LENGTH ? 1 : 2);
    }

    /** Counts the insertions, deletions, replacements and swaps of neighbours that turn one word into the other. */
    private static int distance(String a, String b) {
        int[][] edits = new int[a.length() + 1][b.length() + 1];
        for (int i = 0; i <= a.length(); i++) {
            for (int j = 0; j <= b.length(); j++) {
                if (i == 0 || j == 0) {
                    edits[i][j] = i + j;
                    continue;
                }
                int best = edits[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                best = Math.min(best, Math.min(edits[i - 1][j], edits[i][j - 1]) + 1);
                if (i > 1 && j > 1 && a.charAt(i - 1) == b.charAt(j - 2) && a.charAt(i - 2) == b.charAt(j - 1)) {
                    best = Math.min(best, edits[i - 2][j - 2] + 1);
                }
                edits[i][j] = best;
            }
        }
        return edits[a.length()][b.length()];
    }
}
