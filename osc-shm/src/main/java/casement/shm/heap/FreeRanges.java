package casement.shm.heap;

import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import org.agrona.BitUtil;

/** The unused ranges of an address space: best fit, merged with their neighbours, in logarithmic time. */
final class FreeRanges {
    /** The answer when no range is large enough. */
    static final long NONE = -1;

    private record Range(long offset, long bytes) implements Comparable<Range> {
        long end() {
            return offset + bytes;
        }

        @Override
        public int compareTo(Range other) {
            return bytes != other.bytes ? Long.compare(bytes, other.bytes) : Long.compare(offset, other.offset);
        }
    }

    private final TreeMap<Long, Range> byOffset = new TreeMap<>();
    private final TreeSet<Range> bySize = new TreeSet<>();

    /** Takes a range that starts at a multiple of a power of two, and returns its offset or {@link #NONE}. */
    long take(long bytes, long alignment) {
        Range range = bySize.ceiling(new Range(0, bytes));
        if (range != null && BitUtil.align(range.offset, alignment) + bytes > range.end()) {
            range = bySize.ceiling(new Range(0, bytes + alignment - 1));
        }
        if (range == null) {
            return NONE;
        }
        long offset = BitUtil.align(range.offset, alignment);
        remove(range);
        insert(range.offset, offset);
        insert(offset + bytes, range.end());
        return offset;
    }

    /** Adds a range that overlaps no free one. */
    void add(long offset, long bytes) {
        long start = offset;
        long end = offset + bytes;
        Map.Entry<Long, Range> below = byOffset.lowerEntry(offset);
        if (below != null && below.getValue().end() == offset) {
            start = below.getKey();
            remove(below.getValue());
        }
        Range above = byOffset.get(end);
        if (above != null) {
            end = above.end();
            remove(above);
        }
        insert(start, end);
    }

    /** The size of the largest free range. */
    long largest() {
        return bySize.isEmpty() ? 0 : bySize.last().bytes;
    }

    private void insert(long start, long end) {
        if (start < end) {
            Range range = new Range(start, end - start);
            byOffset.put(start, range);
            bySize.add(range);
        }
    }

    private void remove(Range range) {
        byOffset.remove(range.offset);
        bySize.remove(range);
    }
}
