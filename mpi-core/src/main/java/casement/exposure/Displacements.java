package casement.exposure;

/**
 * The displacements of a dynamic window, which say in themselves where to look their region up.
 *
 * <pre>
 *  63  62    59 58                  16 + 2 × class              0
 * | 0 | class  | serial number, from 1           | offset        |
 * </pre>
 *
 * A region's <em>base</em> is its displacement at offset 0. Serial numbers only grow, so no base is issued twice. A
 * region fills at most half of its offsets, so an access a little beyond either end finds no other region.
 */
final class Displacements {
    static final int CLASSES = 16;

    private static final int CLASS_SHIFT = 59;
    private static final int MIN_OFFSET_BITS = 16;
    private static final long SCATTER = 0x9E3779B97F4A7C15L;

    private Displacements() {}

    /** The smallest class for a region of this size, or {@link #CLASSES} or more if there is none. */
    static int classFor(long size) {
        int bits = Long.SIZE - Long.numberOfLeadingZeros(size) + 1;
        return Math.max(0, bits - MIN_OFFSET_BITS + 1) / 2;
    }

    static long lastSerial(int sizeClass) {
        return (1L << (CLASS_SHIFT - offsetBits(sizeClass))) - 1;
    }

    static long base(int sizeClass, long serial) {
        return (long) sizeClass << CLASS_SHIFT | serial << offsetBits(sizeClass);
    }

    /** The base of the one region that a displacement can lie in. For a negative one, no region has this base. */
    static long baseOf(long displacement) {
        return displacement & (-1L << offsetBits(classOf(displacement)));
    }

    /**
     * The slot of a displacement's region in a table of {@code mask + 1}. Regions in different slots stay so when the
     * table doubles. Each class visits all slots in an order of its own, so none has to skip a long run of another's.
     */
    static int slotOf(long displacement, int mask) {
        int sizeClass = classOf(displacement);
        return (int) ((displacement >>> offsetBits(sizeClass)) * (SCATTER + 2L * sizeClass)) & mask;
    }

    private static int classOf(long displacement) {
        return (int) (displacement >>> CLASS_SHIFT) & (CLASSES - 1);
    }

    private static int offsetBits(int sizeClass) {
        return MIN_OFFSET_BITS + 2 * sizeClass;
    }
}
