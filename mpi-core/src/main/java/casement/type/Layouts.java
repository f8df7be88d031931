package casement.type;

import casement.error.ErrorClass;
import casement.error.MpiError;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * MPI's type constructors. Each takes time and memory in proportion to its arrays, whatever the counts. A negative
 * count is {@code ERR_COUNT}; any other bad argument, or a result beyond 64 bits, is {@code ERR_ARG}.
 */
public final class Layouts {
    private Layouts() {}

    /** Returns {@code count} items of {@code old} side by side. */
    public static Layout contiguous(long count, Layout old) {
        return strided(count, 1, 1, old.extent(), old);
    }

    /** Returns {@code count} blocks whose starts are {@code stride} extents of {@code old} apart. */
    public static Layout vector(long count, long blockLength, long stride, Layout old) {
        return strided(count, blockLength, stride, old.extent(), old);
    }

    /** Returns {@code count} blocks whose starts are {@code stride} bytes apart. */
    public static Layout byteVector(long count, long blockLength, long stride, Layout old) {
        return strided(count, blockLength, stride, 1, old);
    }

    /** Returns blocks at displacements that count extents of {@code old}. */
    public static Layout indexed(int[] blockLengths, int[] displacements, Layout old) {
        return blocks(blockLengths, displacements, old.extent(), repeated(old, blockLengths.length), old.element());
    }

    /** Returns blocks at displacements that count bytes. */
    public static Layout byteIndexed(int[] blockLengths, int[] displacements, Layout old) {
        return blocks(blockLengths, displacements, 1, repeated(old, blockLengths.length), old.element());
    }

    /** Returns blocks of different layouts at displacements that count bytes. */
    public static Layout struct(int[] blockLengths, int[] displacements, Layout[] layouts) {
        requireOnePerBlock("types", layouts.length, blockLengths.length);
        return blocks(blockLengths, displacements, 1, layouts, commonElement(blockLengths, layouts));
    }

    /** Returns the data of {@code old} with new bounds, in bytes. */
    public static Layout resized(Layout old, long lowerBound, long extent) {
        try {
            Bounds bounds = old.bounds.resized(lowerBound, extent);
            return new Layout(bounds, old.signature, old.shape, old.elementShape, old.element());
        } catch (ArithmeticException overflow) {
            throw tooLarge(old);
        }
    }

    private static Layout strided(long count, long blockLength, long stride, long unit, Layout old) {
        if (count < 0) {
            throw ErrorClass.COUNT.error("count must not be negative: count=%d", count);
        }
        if (blockLength < 0) {
            throw ErrorClass.ARG.error("block length must not be negative: blockLength=%d", blockLength);
        }
        try {
            long step = Math.multiplyExact(stride, unit);
            long extent = old.extent();
            Bounds bounds = old.bounds.repeat(0, blockLength, extent).repeat(0, count, step).padded();
            Signature signature = new Signature.Builder().add(old.signature, count * blockLength).build();
            Shape shape = old.shape.repeat(blockLength, extent).repeat(count, step);
            Shape elementShape =
                    old.elementShape == old.shape
                            ? shape
                            : old.elementShape.repeat(blockLength, extent).repeat(count, step);
            return new Layout(bounds, signature, shape, elementShape, old.element());
        } catch (ArithmeticException overflow) {
            throw tooLarge(count + " blocks of " + blockLength + " items of " + old);
        }
    }

    private static Layout blocks(
            int[] lengths, int[] displacements, long unit, Layout[] olds, @Nullable Element element) {
        requireOnePerBlock("displacements", displacements.length, lengths.length);
        boolean padded = element != null && element.size() < element.extent();
        Bounds bounds = Bounds.EMPTY;
        Signature.Builder signature = new Signature.Builder();
        ShapeBuilder data = new ShapeBuilder();
        ShapeBuilder wholePairs = new ShapeBuilder();
        try {
            for (int i = 0; i < lengths.length; i++) {
                if (lengths[i] < 0) {
                    throw ErrorClass.ARG.error("block length must not be negative: blockLengths[%d]=%d", i, lengths[i]);
                }
                Layout old = olds[i];
                long at = Math.multiplyExact(unit, displacements[i]);
                bounds = bounds.union(old.bounds.repeat(at, lengths[i], old.extent()));
                signature.add(old.signature, lengths[i]);
                data.add(old.shape.repeat(lengths[i], old.extent()).shift(at));
                if (padded) {
                    wholePairs.add(old.elementShape.repeat(lengths[i], old.extent()).shift(at));
                }
            }
            Shape shape = data.build();
            return new Layout(bounds.padded(), signature.build(), shape, padded ? wholePairs.build() : shape, element);
        } catch (ArithmeticException overflow) {
            throw tooLarge(lengths.length + " blocks");
        }
    }

    /** Blocks without data have no say, unless there are no others. */
    private static @Nullable Element commonElement(int[] lengths, Layout[] layouts) {
        Layout first = null;
        for (int i = 0; i < lengths.length; i++) {
            if (lengths[i] > 0 && layouts[i].size() > 0) {
                if (first == null) {
                    first = layouts[i];
                } else if (first.element() != layouts[i].element()) {
                    return null;
                }
            }
        }
        if (first != null) {
            return first.element();
        }
        return lengths.length == 0 ? Element.BYTE : layouts[0].element();
    }

    private static Layout[] repeated(Layout layout, int times) {
        Layout[] layouts = new Layout[times];
        Arrays.fill(layouts, layout);
        return layouts;
    }

    private static void requireOnePerBlock(String array, int length, int blocks) {
        if (length < blocks) {
            throw ErrorClass.ARG.error("%s has %d entries, but there are %d block lengths", array, length, blocks);
        }
    }

    private static MpiError tooLarge(Object source) {
        return ErrorClass.ARG.error("the size or bounds of a datatype made from %s exceed 64 bits", source);
    }
}
