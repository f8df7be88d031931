package casement.type;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import casement.memory.Template;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;

/**
 * The {@link Template} for block copiers. A short block moves as words of the widest size that fits, the last of which ends
 * where the block does and so may overlap the one before. Strided blocks move a column of words at a time, and each size has a loop of its own, so that what a program copied earlier cannot slow it.
 */
final class BlockLoops extends BlockCopier {
    private static final Kinds KINDS = Template.constants(MethodHandles.lookup(), Kinds.class, Kinds.NATIVE);
    private static final Class<? extends MemorySegment> FROM = KINDS.from().segmentClass();
    private static final Class<? extends MemorySegment> TO = KINDS.to().segmentClass();

    /** Longer blocks are worth a call of the JDK's bulk copy. */
    private static final int MAX_WORDWISE = 63;

    BlockLoops() {}

    @Override
    void strided(
            MemorySegment from,
            long fromAt,
            long fromStride,
            MemorySegment to,
            long toAt,
            long toStride,
            long length,
            int blocks) {
        if (length > MAX_WORDWISE) {
            bulk(from, fromAt, fromStride, to, toAt, toStride, length, blocks);
            return;
        }
        int width = (int) Math.min(Long.highestOneBit(length), Long.BYTES);
        for (long column = 0; column < length; column += width) {
            long at = Math.min(column, length - width);
            switch (width) {
                case Long.BYTES -> longs(from, fromAt + at, fromStride, to, toAt + at, toStride, blocks);
                case Integer.BYTES -> ints(from, fromAt + at, fromStride, to, toAt + at, toStride, blocks);
                case Short.BYTES -> shorts(from, fromAt + at, fromStride, to, toAt + at, toStride, blocks);
                default -> bytes(from, fromAt + at, fromStride, to, toAt + at, toStride, blocks);
            }
        }
    }

    @Override
    void runs(
            Direction direction,
            Shape leaf,
            int first,
            int end,
            MemorySegment from,
            long fromAt,
            MemorySegment to,
            long toAt) {
        MemorySegment source = FROM.cast(from);
        MemorySegment target = TO.cast(to);
        boolean pack = direction == Direction.PACK;
        long[] offsets = leaf.offsets;
        long[] ends = leaf.ends;
        long packed = leaf.bytesBefore(first);
        for (int run = first; run < end; run++) {
            long read = fromAt + (pack ? offsets[run] : packed);
            long write = toAt + (pack ? packed : offsets[run]);
            long length = ends[run] - packed;
            packed += length;
            if (length > MAX_WORDWISE) {
                bulk(source, read, 0, target, write, 0, length, 1);
            } else if (length >= Long.BYTES) {
                long last = length - Long.BYTES;
                for (long at = 0; ; at = Math.min(at + Long.BYTES, last)) {
                    target.set(JAVA_LONG_UNALIGNED, write + at, source.get(JAVA_LONG_UNALIGNED, read + at));
                    if (at == last) {
                        break;
                    }
                }
            } else if (length == Integer.BYTES) {
                target.set(JAVA_INT_UNALIGNED, write, source.get(JAVA_INT_UNALIGNED, read));
            } else {
                for (long at = 0; at < length; at++) {
                    target.set(JAVA_BYTE, write + at, source.get(JAVA_BYTE, read + at));
                }
            }
        }
    }

    private static void bulk(
            MemorySegment from,
            long fromAt,
            long fromStride,
            MemorySegment to,
            long toAt,
            long toStride,
            long length,
            int blocks) {
        for (int i = 0; i < blocks; i++, fromAt += fromStride, toAt += toStride) {
            MemorySegment.copy(FROM.cast(from), fromAt, TO.cast(to), toAt, length);
        }
    }

    private static void longs(
            MemorySegment from, long fromAt, long fromStride, MemorySegment to, long toAt, long toStride, int blocks) {
        for (int i = 0; i < blocks; i++, fromAt += fromStride, toAt += toStride) {
            TO.cast(to).set(JAVA_LONG_UNALIGNED, toAt, FROM.cast(from).get(JAVA_LONG_UNALIGNED, fromAt));
        }
    }

    private static void ints(
            MemorySegment from, long fromAt, long fromStride, MemorySegment to, long toAt, long toStride, int blocks) {
        for (int i = 0; i < blocks; i++, fromAt += fromStride, toAt += toStride) {
            TO.cast(to).set(JAVA_INT_UNALIGNED, toAt, FROM.cast(from).get(JAVA_INT_UNALIGNED, fromAt));
        }
    }

    private static void shorts(
            MemorySegment from, long fromAt, long fromStride, MemorySegment to, long toAt, long toStride, int blocks) {
        for (int i = 0; i < blocks; i++, fromAt += fromStride, toAt += toStride) {
            TO.cast(to).set(JAVA_SHORT_UNALIGNED, toAt, FROM.cast(from).get(JAVA_SHORT_UNALIGNED, fromAt));
        }
    }

    private static void bytes(
            MemorySegment from, long fromAt, long fromStride, MemorySegment to, long toAt, long toStride, int blocks) {
        for (int i = 0; i < blocks; i++, fromAt += fromStride, toAt += toStride) {
            TO.cast(to).set(JAVA_BYTE, toAt, FROM.cast(from).get(JAVA_BYTE, fromAt));
        }
    }
}
