package casement.memory;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** What lies behind a segment. The JDK has a class for each, and access is fast only where the compiler knows which. */
public enum SegmentKind {
    NATIVE,
    BYTES,
    DOUBLES,
    LONGS,
    INTS,
    FLOATS,
    SHORTS,
    CHARS;

    /** The number of kinds, for tables that are indexed by {@link #indexOf}. */
    public static final int COUNT = 8;

    private static final SegmentKind[] KINDS = values();
    private static final Class<?> NATIVE_CLASS = MemorySegment.NULL.getClass();
    private static final Class<?>[] CLASSES = classes();

    private static Class<?>[] classes() {
        Class<?>[] classes = new Class<?>[COUNT];
        for (int i = 0; i < COUNT; i++) {
            classes[i] = i == 0 ? NATIVE_CLASS : KINDS[i].allocate(0).getClass();
        }
        return classes;
    }

    /** Returns the kind of a segment. A mapped file is native. */
    public static SegmentKind of(MemorySegment segment) {
        return KINDS[indexOf(segment)];
    }

    /** Returns the ordinal of a segment's kind. */
    public static int indexOf(MemorySegment segment) {
        if (NATIVE_CLASS.isInstance(segment)) {
            return 0;
        }
        int index = 1;
        while (CLASSES[index] != segment.getClass()) {
            index++;
        }
        return index;
    }

    /** Returns the JDK's class for this kind. Casting to it, when it is a constant, tells the compiler the kind. */
    public Class<? extends MemorySegment> segmentClass() {
        return CLASSES[ordinal()].asSubclass(MemorySegment.class);
    }

    /** Returns zeroed memory of this kind, which the garbage collector reclaims. The size must be a multiple of 8. */
    public MemorySegment allocate(int bytes) {
        return switch (this) {
            case NATIVE -> Arena.ofAuto().allocate(bytes, 64);
            case BYTES -> MemorySegment.ofArray(new byte[bytes]);
            case DOUBLES -> MemorySegment.ofArray(new double[bytes / Double.BYTES]);
            case LONGS -> MemorySegment.ofArray(new long[bytes / Long.BYTES]);
            case INTS -> MemorySegment.ofArray(new int[bytes / Integer.BYTES]);
            case FLOATS -> MemorySegment.ofArray(new float[bytes / Float.BYTES]);
            case SHORTS -> MemorySegment.ofArray(new short[bytes / Short.BYTES]);
            case CHARS -> MemorySegment.ofArray(new char[bytes / Character.BYTES]);
        };
    }
}
