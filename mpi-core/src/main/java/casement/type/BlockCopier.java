package casement.type;

import casement.memory.SegmentKind;
import casement.memory.Template;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;

/** Copies many short blocks. There is one instance, with code of its own, for each {@link Form} in use. */
abstract class BlockCopier {
    /** Longer blocks are worth a call of the JDK's bulk copy. */
    static final int MAX_FIXED_LENGTH = 32;

    static final int ANY_LENGTH = 0;

    /** The side on which blocks follow each other without gaps, so that the compiler can check its bounds just once. */
    enum Packed {
        NEITHER,
        SOURCE,
        TARGET
    }

    /** The constants of one copy of {@link BlockLoops}. */
    record Form(SegmentKind from, SegmentKind to, int length, Packed packed) {
        static final Form TEMPLATE = new Form(SegmentKind.NATIVE, SegmentKind.NATIVE, ANY_LENGTH, Packed.NEITHER);
    }

    private static final class Loops {
        static final int SIDES = Packed.values().length;
        static final Template<BlockCopier> TEMPLATE =
                new Template<>(MethodHandles.lookup(), BlockCopier.class, BlockLoops.class);

        /**
         * By kinds, then by length and side. Filled without a lock: copiers have no state, so a race only makes a
         * spare.
         */
        static final @Nullable BlockCopier[] @Nullable [] KNOWN =
                new BlockCopier[SegmentKind.COUNT * SegmentKind.COUNT][];
    }

    /** Returns a copier for blocks of any length. */
    static BlockCopier between(MemorySegment from, MemorySegment to) {
        return between(from, to, ANY_LENGTH, Packed.NEITHER);
    }

    static BlockCopier between(MemorySegment from, MemorySegment to, int length, Packed packed) {
        int row = SegmentKind.indexOf(from) * SegmentKind.COUNT + SegmentKind.indexOf(to);
        int column = length * Loops.SIDES + packed.ordinal();
        @Nullable BlockCopier[] known = Loops.KNOWN[row];
        if (known == null) {
            known = new BlockCopier[(MAX_FIXED_LENGTH + 1) * Loops.SIDES];
            Loops.KNOWN[row] = known;
        }
        BlockCopier copier = known[column];
        if (copier == null) {
            copier = Loops.TEMPLATE.specialize(new Form(SegmentKind.of(from), SegmentKind.of(to), length, packed));
            known[column] = copier;
        }
        return copier;
    }

    /** Does the work of {@link Strided#copy}, for arguments that have this copier's form. */
    abstract void strided(
            MemorySegment from,
            long fromAt,
            long fromStride,
            MemorySegment to,
            long toAt,
            long toStride,
            long length,
            int blocks);

    /**
     * Copies runs {@code first} to {@code end - 1} of a leaf's pattern. The source is the pattern and the target its
     * packed form, or the reverse. Both offsets are those of the pattern's start.
     */
    abstract void runs(
            Direction direction,
            Shape leaf,
            int first,
            int end,
            MemorySegment from,
            long fromAt,
            MemorySegment to,
            long toAt);
}
