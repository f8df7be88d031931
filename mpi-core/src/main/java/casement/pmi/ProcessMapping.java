package casement.pmi;

import casement.error.ErrorClass;
import casement.error.MpiError;
import java.util.HashMap;
import java.util.Map;
import java.util.StringTokenizer;

/**
 * Which node each rank is on, in the notation of the key {@code PMI_process_mapping}.
 *
 * <pre>
 * (vector,(first node,node count,ranks per node),...)
 * </pre>
 *
 * Each block deals consecutive ranks to consecutive nodes. The list repeats until every rank is placed.
 */
public final class ProcessMapping {
    /** The key under which launchers publish the mapping. */
    public static final String KEY = "PMI_process_mapping";

    private ProcessMapping() {}

    /** Writes the mapping in which rank {@code r} is on node {@code nodes[r]}. */
    public static String format(int[] nodes) {
        StringBuilder text = new StringBuilder("(vector");
        for (int rank = 0; rank < nodes.length; ) {
            int first = nodes[rank];
            int perNode = runLength(nodes, rank);
            int count = 0;
            while (rank < nodes.length && nodes[rank] == first + count && runLength(nodes, rank) == perNode) {
                rank += perNode;
                count++;
            }
            text.append(",(").append(first).append(',').append(count).append(',').append(perNode).append(')');
        }
        return text.append(')').toString();
    }

    /** Returns the node of each of {@code size} ranks, with nodes numbered from 0 in order of their lowest rank. */
    static int[] parse(String text, int size) {
        StringTokenizer tokens = new StringTokenizer(text, "(),");
        if (tokens.countTokens() < 4 || !tokens.nextToken().equals("vector") || tokens.countTokens() % 3 != 0) {
            throw malformed(text);
        }
        Integer[] nodes = new Integer[size];
        int placed = 0;
        while (tokens.hasMoreTokens()) {
            int first = nextNumber(tokens, 0, text);
            long count = nextNumber(tokens, 1, text);
            int perNode = nextNumber(tokens, 1, text);
            for (long slot = 0; slot < count * perNode && placed < size; slot++) {
                nodes[placed++] = first + (int) (slot / perNode);
            }
        }
        for (int rank = placed; rank < size; rank++) {
            nodes[rank] = nodes[rank - placed];
        }
        return number(nodes);
    }

    /** Gives equal labels equal numbers, counting from 0 in order of first appearance. */
    static int[] number(Object[] labels) {
        Map<Object, Integer> numbers = new HashMap<>();
        int[] nodes = new int[labels.length];
        for (int rank = 0; rank < labels.length; rank++) {
            Integer known = numbers.putIfAbsent(labels[rank], numbers.size());
            nodes[rank] = known == null ? numbers.size() - 1 : known;
        }
        return nodes;
    }

    private static int runLength(int[] nodes, int start) {
        int end = start;
        while (end < nodes.length && nodes[end] == nodes[start]) {
            end++;
        }
        return end - start;
    }

    private static int nextNumber(StringTokenizer tokens, int min, String text) {
        try {
            int number = Integer.parseInt(tokens.nextToken());
            if (number < min) {
                throw malformed(text);
            }
            return number;
        } catch (NumberFormatException e) {
            throw malformed(text);
        }
    }

    private static MpiError malformed(String text) {
        return ErrorClass.OTHER.error("the launcher's %s is malformed: %s", KEY, text);
    }
}
