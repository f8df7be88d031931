package casement.shm.heap;

import org.jspecify.annotations.Nullable;

/**
 * Finds the span at a heap offset with two loads, like a page table. Writers hold the heap's lock. A reader needs none:
 * whoever gave it the offset of a live block also published the block's entries.
 */
final class SpanTable {
    private static final int LEAF_ENTRIES = 4096;

    private final @Nullable Span[] @Nullable [] leaves;

    SpanTable(long heapBytes) {
        leaves = new Span[(int) (heapBytes / Pages.GRANULE / LEAF_ENTRIES) + 1][];
    }

    @Nullable Span at(long offset) {
        int granule = (int) (offset / Pages.GRANULE);
        @Nullable Span[] leaf = leaves[granule / LEAF_ENTRIES];
        return leaf == null ? null : leaf[granule % LEAF_ENTRIES];
    }

    void add(Span span) {
        fill(span, span);
    }

    void remove(Span span) {
        fill(span, null);
    }

    private void fill(Span range, @Nullable Span entry) {
        int end = (int) ((range.offset() + range.bytes()) / Pages.GRANULE);
        for (int granule = (int) (range.offset() / Pages.GRANULE); granule < end; granule++) {
            @Nullable Span[] leaf = leaves[granule / LEAF_ENTRIES];
            if (leaf == null) {
                leaf = new Span[LEAF_ENTRIES];
                leaves[granule / LEAF_ENTRIES] = leaf;
            }
            leaf[granule % LEAF_ENTRIES] = entry;
        }
    }
}
