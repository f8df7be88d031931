package casement.window;

import casement.error.ErrorClass;
import casement.exposure.Region;
import java.lang.foreign.MemorySegment;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A dynamic window's regions by where their memory is: to find overlaps, and the region that a detach means. */
final class AddressIndex {
    /** Where a region starts. Empty regions may start together, so they have a serial number, and others have 0. */
    private record Start(long address, long serial) implements Comparable<Start> {
        @Override
        public int compareTo(Start other) {
            return address != other.address ? Long.compare(address, other.address) : Long.compare(serial, other.serial);
        }
    }

    /** The regions of one address space: native memory, or one Java array. */
    private static final class Space {
        final TreeMap<Long, Region> filled = new TreeMap<>();
        final TreeMap<Start, Region> empty = new TreeMap<>();
    }

    private final Space nativeSpace = new Space();
    private final IdentityHashMap<Object, Space> arrays = new IdentityHashMap<>();
    private long lastSerial;

    /** Adds a region, or raises {@code ERR_RMA_ATTACH} if it overlaps another. */
    void add(Region region) {
        MemorySegment memory = region.given();
        Space space = memory.isNative() ? nativeSpace : arrays.computeIfAbsent(arrayOf(memory), _ -> new Space());
        long start = memory.address();
        if (memory.byteSize() == 0) {
            space.empty.put(new Start(start, ++lastSerial), region);
            return;
        }
        Map.Entry<Long, Region> below = space.filled.lowerEntry(start + memory.byteSize());
        if (below != null && below.getKey() + below.getValue().size() > start) {
            throw ErrorClass.RMA_ATTACH.error(
                    "the %d bytes overlap the region of %d bytes that is attached at displacement %d",
                    memory.byteSize(), below.getValue().size(), below.getValue().base());
        }
        space.filled.put(start, region);
    }

    /** The region with the same first byte. Empty memory means an empty region if there is one, and the other way round. */
    @Nullable
    Region startingAt(MemorySegment memory) {
        Space space = spaceOf(memory);
        if (space == null) {
            return null;
        }
        Region filled = space.filled.get(memory.address());
        if (filled != null && memory.byteSize() > 0) {
            return filled;
        }
        Map.Entry<Start, Region> empty = firstEmpty(space, memory.address());
        return empty == null ? filled : empty.getValue();
    }

    /** Removes a region that was just added, or that {@link #startingAt} returned. */
    void remove(Region region) {
        MemorySegment memory = region.given();
        Space space = spaceOf(memory);
        if (space == null) {
            return;
        }
        if (memory.byteSize() > 0) {
            space.filled.remove(memory.address());
        } else {
            Start first = new Start(memory.address(), 0);
            space.empty.tailMap(first).values().remove(region);
        }
        if (!memory.isNative() && space.filled.isEmpty() && space.empty.isEmpty()) {
            arrays.remove(arrayOf(memory));
        }
    }

    private static Map.@Nullable Entry<Start, Region> firstEmpty(Space space, long address) {
        Map.Entry<Start, Region> entry = space.empty.ceilingEntry(new Start(address, 0));
        return entry != null && entry.getKey().address == address ? entry : null;
    }

    private @Nullable Space spaceOf(MemorySegment memory) {
        return memory.isNative() ? nativeSpace : arrays.get(arrayOf(memory));
    }

    /** A read-only segment does not tell its array, and stands for itself: none is ever attached. */
    private static Object arrayOf(MemorySegment memory) {
        return memory.heapBase().orElse(memory);
    }
}
