package casement.type;

import casement.memory.SegmentKind;
import casement.memory.Template;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;

/** Copies many short blocks between two kinds of segment. There is one instance for each pair of kinds in use. */
abstract class BlockCopier {
    /** The constants of one copy of {@link BlockLoops}. */
    record Kinds(SegmentKind from, SegmentKind to) {
        static final Kinds NATIVE = new Kinds(SegmentKind.NATIVE, SegmentKind.NATIVE);
    }

    private static final class Loops {
        static final Template<BlockCopier> TEMPLATE =
                new Template<>(MethodHandles.lookup(), BlockCopier.class, BlockLoops.class);

        /** Filled without a lock: copiers have no state, so a race only makes a spare one. */
        static final @Nullable BlockCopier[] KNOWN = new BlockCopier[SegmentKind.COUNT * SegmentKind.COUNT];
    }

    static BlockCopier between(MemorySegment from, MemorySegment to) {
        int index = SegmentKind.indexOf(from) * SegmentKind.COUNT + SegmentKind.indexOf(to);
        BlockCopier copier = Loops.KNOWN[index];
        if (copier == null) {
            copier = Loops.TEMPLATE.specialize(new Kinds(SegmentKind.of(from), SegmentKind.of(to)));
            Loops.KNOWN[index] = copier;
        }
        return copier;
    }

    /** Does the work of {@link Strided#copy}. */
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
     * Copies runs {@code first} to {@code end - 1} of a leaf's pattern. The source is the pattern and the target its packed
     * form, or the reverse. Both offsets are those of the pattern's start.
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
