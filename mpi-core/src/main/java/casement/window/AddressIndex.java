package casement.window;

import casement.error.ErrorClass;
import casement.exposure.Region;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A dynamic window's regions by where their memory is: to find overlaps, and the region that a detach means. */
final class AddressIndex {
    /** Addresses from {@code start} up to {@code end}. Ranges that overlap compare as equal, so a look-up finds one. */
    private record Range(long start, long end) implements Comparable<Range> {
        @Override
        public int compareTo(Range other) {
            return end <= other.start ? -1 : start >= other.end ? 1 : 0;
        }
    }

    /** The regions of one address space: native memory, or one Java array. */
    private static final class Space {
        final TreeMap<Range, Region> filled = new TreeMap<>();

        /** Empty regions overlap nothing, so any number may start at one address. The newest is first. */
        final Map<Long, ArrayDeque<Region>> empty = new HashMap<>();
    }

    private final Space nativeSpace = new Space();
    private final IdentityHashMap<Object, Space> arrays = new IdentityHashMap<>();

    /**
     * The latest native region, which enters the tree only when another follows it. Programs often attach a buffer for
     * one exchange, and then detach it again.
     */
    private @Nullable Region newest;

    /** Adds a region, or raises {@code ERR_RMA_ATTACH} if it overlaps another. */
    void add(Region region) {
        MemorySegment memory = region.given();
        Space space = memory.isNative() ? nativeSpace : arrays.computeIfAbsent(arrayOf(memory), _ -> new Space());
        long start = memory.address();
        if (region.size() == 0) {
            space.empty.computeIfAbsent(start, _ -> new ArrayDeque<>()).push(region);
            return;
        }
        Range range = new Range(start, start + region.size());
        if (newest != null) {
            long newestStart = newest.given().address();
            nativeSpace.filled.put(new Range(newestStart, newestStart + newest.size()), newest);
            newest = null;
        }
        Region other = memory.isNative() ? space.filled.get(range) : space.filled.putIfAbsent(range, region);
        if (other != null) {
            throw ErrorClass.RMA_ATTACH.error(
                    "the %d bytes overlap the region of %d bytes that is attached at displacement %d",
                    region.size(), other.size(), other.base());
        }
        if (memory.isNative()) {
            newest = region;
        }
    }

    /** The region with the same first byte. Of an empty and a filled one, it is the one that is like this memory. */
    @Nullable Region startingAt(MemorySegment memory) {
        Space space = spaceOf(memory);
        if (space == null) {
            return null;
        }
        long start = memory.address();
        boolean isNewest = newest != null && memory.isNative() && newest.given().address() == start;
        Region around = isNewest ? newest : space.filled.get(new Range(start, start + 1));
        Region filled = around != null && around.given().address() == start ? around : null;
        ArrayDeque<Region> empty = filled != null && memory.byteSize() > 0 ? null : space.empty.get(start);
        return empty == null ? filled : empty.peek();
    }

    /** Removes a region that was just added, or that {@link #startingAt} returned. */
    void remove(Region region) {
        MemorySegment memory = region.given();
        Space space = Objects.requireNonNull(spaceOf(memory));
        long start = memory.address();
        if (region == newest) {
            newest = null;
        } else if (region.size() > 0) {
            space.filled.remove(new Range(start, start + 1));
        } else {
            ArrayDeque<Region> together = Objects.requireNonNull(space.empty.get(start));
            together.pop();
            if (together.isEmpty()) {
                space.empty.remove(start);
            }
        }
        if (!memory.isNative() && space.filled.isEmpty() && space.empty.isEmpty()) {
            arrays.remove(arrayOf(memory));
        }
    }

    private @Nullable Space spaceOf(MemorySegment memory) {
        return memory.isNative() ? nativeSpace : arrays.get(arrayOf(memory));
    }

    /** A read-only segment does not tell its array, and stands for itself: none is ever attached. */
    private static Object arrayOf(MemorySegment memory) {
        return memory.heapBase().orElse(memory);
    }
}
