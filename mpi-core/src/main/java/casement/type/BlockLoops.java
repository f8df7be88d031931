package casement.type;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import casement.memory.Template;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;

/**
 * The {@link Template} for block copiers. A short block moves as words of the widest size that fits, the last of which
 * ends where the block does and so may overlap the one before.
 */
final class BlockLoops extends BlockCopier {
    private static final Form FORM = Template.constants(MethodHandles.lookup(), Form.class, Form.TEMPLATE);
    private static final Class<? extends MemorySegment> FROM = FORM.from().segmentClass();
    private static final Class<? extends MemorySegment> TO = FORM.to().segmentClass();
    private static final Packed PACKED = FORM.packed();
    private static final int LENGTH = FORM.length();
    private static final int WORD = Math.min(Integer.highestOneBit(LENGTH), Long.BYTES);
    private static final int LAST_WORD = LENGTH - WORD;

    /** The longest run of a table that moves word by word, in a loop whose length the compiler does not know. */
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
        MemorySegment source = FROM.cast(from);
        MemorySegment target = TO.cast(to);
        long nextRead = fromAt;
        long nextWrite = toAt;
        for (int i = 0; i < blocks; i++, nextRead += fromStride, nextWrite += toStride) {
            long read = PACKED == Packed.SOURCE ? fromAt + (long) i * LENGTH : nextRead;
            long write = PACKED == Packed.TARGET ? toAt + (long) i * LENGTH : nextWrite;
            if (LENGTH == ANY_LENGTH) {
                // Unlike the overload without layouts, this one is a plain memmove however short the block.
                MemorySegment.copy(source, JAVA_BYTE, read, target, JAVA_BYTE, write, length);
                continue;
            }
            // Written out, because with an inner loop the compiler can deoptimise this method over and over.
            moveWord(source, read, target, write);
            if (LAST_WORD > WORD) {
                moveWord(source, read + WORD, target, write + WORD);
            }
            if (LAST_WORD > 2 * WORD) {
                moveWord(source, read + 2L * WORD, target, write + 2L * WORD);
            }
            if (LAST_WORD > 0) {
                moveWord(source, read + LAST_WORD, target, write + LAST_WORD);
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
                MemorySegment.copy(source, read, target, write, length);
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

    private static void moveWord(MemorySegment from, long fromAt, MemorySegment to, long toAt) {
        if (WORD == Long.BYTES) {
            to.set(JAVA_LONG_UNALIGNED, toAt, from.get(JAVA_LONG_UNALIGNED, fromAt));
        } else if (WORD == Integer.BYTES) {
            to.set(JAVA_INT_UNALIGNED, toAt, from.get(JAVA_INT_UNALIGNED, fromAt));
        } else if (WORD == Short.BYTES) {
            to.set(JAVA_SHORT_UNALIGNED, toAt, from.get(JAVA_SHORT_UNALIGNED, fromAt));
        } else {
            to.set(JAVA_BYTE, toAt, from.get(JAVA_BYTE, fromAt));
        }
    }
}
