package casement.type;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Joins shapes in order, merging runs that touch and recognising tables that are really strided. */
final class ShapeBuilder {
    private final List<Shape> children = new ArrayList<>();
    private long[] offsets = new long[8];
    private long[] ends = new long[8];
    private int runs;
    private long tableOrigin;
    private long lastRunEnd;

    /** Returns a small leaf as one table that does not repeat. */
    static Shape writtenOut(Shape leaf) {
        ShapeBuilder builder = new ShapeBuilder();
        builder.add(leaf);
        return builder.table();
    }

    void add(Shape shape) {
        if (shape.bytes() == 0) {
            return;
        }
        if (!shape.isSmallLeaf()) {
            closeTable();
            children.add(shape);
            return;
        }
        for (long repeat = 0; repeat < shape.repeats; repeat++) {
            for (int run = 0; run < shape.offsets.length; run++) {
                addRun(shape.origin + repeat * shape.stride + shape.offsets[run], shape.length(run));
            }
        }
    }

    Shape build() {
        closeTable();
        return switch (children.size()) {
            case 0 -> Shape.EMPTY;
            case 1 -> children.getFirst();
            default -> Shape.parentOf(children.toArray(new Shape[0]));
        };
    }

    private void addRun(long offset, long length) {
        long total = Math.addExact(runs == 0 ? 0 : ends[runs - 1], length);
        if (runs == 0) {
            tableOrigin = offset;
        }
        if (runs == 0 || offset != lastRunEnd) {
            if (runs == offsets.length) {
                offsets = Arrays.copyOf(offsets, 2 * runs);
                ends = Arrays.copyOf(ends, 2 * runs);
            }
            offsets[runs++] = offset - tableOrigin;
        }
        ends[runs - 1] = total;
        lastRunEnd = offset + length;
    }

    private void closeTable() {
        if (runs > 0) {
            children.add(isRegular() ? Shape.run(tableOrigin, ends[0]).repeat(runs, offsets[1]) : table());
            runs = 0;
        }
    }

    private boolean isRegular() {
        for (int run = 1; run < runs; run++) {
            if (ends[run] - ends[run - 1] != ends[0] || offsets[run] - offsets[run - 1] != offsets[1]) {
                return false;
            }
        }
        return true;
    }

    private Shape table() {
        return Shape.table(tableOrigin, Arrays.copyOf(offsets, runs), Arrays.copyOf(ends, runs));
    }
}
