package casement.memory;

import java.lang.foreign.MemorySegment;

/** Stages a {@code boolean[]} as bytes, since it is the one primitive array that no segment can wrap. */
public final class BooleanArrays {
    private BooleanArrays() {}

    /** A copy of the first {@code length} flags, as bytes that are 0 or 1. */
    public static MemorySegment toBytes(boolean[] flags, int length) {
        byte[] bytes = new byte[length];
        for (int i = 0; i < length; i++) {
            bytes[i] = (byte) (flags[i] ? 1 : 0);
        }
        return MemorySegment.ofArray(bytes);
    }

    /** Copies all the bytes back to the start of the array. Any byte but 0 is true. */
    public static void fromBytes(MemorySegment bytes, boolean[] flags) {
        for (int i = 0; i < bytes.byteSize(); i++) {
            flags[i] = Bytes.getByte(bytes, i) != 0;
        }
    }
}
