package casement.tests.coll;

import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Where the parts of a buffer lie, in items. */
record Arrangement(int[] counts, int[] displacements, int length) {
    static Arrangement of(int parts, IntUnaryOperator countOfPart, boolean scattered) {
        int[] counts = IntStream.range(0, parts).map(countOfPart).toArray();
        int[] displacements = new int[parts];
        int length = 0;
        for (int i = 0; i < parts; i++) {
            int part = scattered ? parts - 1 - i : i;
            displacements[part] = length + (scattered ? 1 : 0);
            length = displacements[part] + counts[part];
        }
        return new Arrangement(counts, displacements, length);
    }

    /** The whole buffer, blank between the parts and where {@code contents} gives null. */
    long[] filled(IntFunction<long[]> contents) {
        long[] whole = Trial.blank(length);
        for (int part = 0; part < counts.length; part++) {
            long[] values = contents.apply(part);
            if (values != null) {
                System.arraycopy(values, 0, whole, displacements[part], counts[part]);
            }
        }
        return whole;
    }
}
