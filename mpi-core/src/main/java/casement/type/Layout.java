package casement.type;

import casement.error.ErrorClass;
import casement.error.MpiError;
import org.jspecify.annotations.Nullable;

/**
 * An immutable MPI type map. Offsets are bytes from the origin of the first item; item {@code i} of a buffer has its
 * origin {@code i * extent()} bytes further on. {@link Layouts} builds derived ones.
 */
public final class Layout {
    private static final Layout[] PREDEFINED = predefined();

    /** Plain bytes. */
    public static final Layout BYTES = of(Element.BYTE);

    final Bounds bounds;
    final Signature signature;
    final Shape shape;

    /** The shape in which every pair is one piece, padding included. Without padded pairs it is {@link #shape}. */
    final Shape elementShape;

    private final @Nullable Element element;
    private final long size;
    private final long extent;
    private final long trueExtent;
    private final boolean dense;
    private final long meanRun;

    /** The latest result of {@link #shapeOf}. Threads may race for it, as a shape has only final fields. */
    private Shape repeated;

    private record Match(long count, Signature receiver) {}

    /** The latest comparison of hashes that succeeded, which a program that repeats a transfer need not repeat. */
    private @Nullable Match matched;

    Layout(Bounds bounds, Signature signature, Shape shape, Shape elementShape, @Nullable Element element) {
        this.bounds = bounds;
        this.signature = signature;
        this.shape = shape;
        this.elementShape = elementShape;
        this.element = element;
        this.size = bounds.size();
        this.extent = bounds.extent();
        this.trueExtent = Math.subtractExact(bounds.end(), bounds.first());
        this.dense = size == 0 || (shape.isRun() && shape.origin == 0 && extent == size);
        this.meanRun = shape.patternBytes / Math.max(1, shape.patternRuns);
        this.repeated = shape;
    }

    /** Returns the one layout of a predefined type. */
    public static Layout of(Element element) {
        return PREDEFINED[element.ordinal()];
    }

    private static Layout[] predefined() {
        Element[] elements = Element.values();
        Layout[] layouts = new Layout[elements.length];
        for (int i = 0; i < layouts.length; i++) {
            Element element = elements[i];
            Shape whole = Shape.run(0, element.extent());
            Shape data = whole;
            if (element.size() < element.extent()) {
                ShapeBuilder fields = new ShapeBuilder();
                fields.add(Shape.run(0, element.value().size()));
                fields.add(Shape.run(element.indexOffset(), Integer.BYTES));
                data = fields.build();
            }
            layouts[i] = new Layout(Bounds.of(element), Signature.of(element), data, whole, element);
        }
        return layouts;
    }

    /** Returns the bytes of data in one item. */
    public long size() {
        return size;
    }

    /** Returns the distance from one item to the next, which resizing can make zero or negative. */
    public long extent() {
        return extent;
    }

    /** Returns the lower bound, which affects only the extent of types built on this one. */
    public long lowerBound() {
        return bounds.lower();
    }

    /** Returns the offset of an item's lowest byte of data. */
    public long trueLowerBound() {
        return bounds.first();
    }

    /** Returns the distance from an item's lowest byte of data to just past its highest. */
    public long trueExtent() {
        return trueExtent;
    }

    /** Returns the predefined type that all the data has, or null if there are several. */
    public @Nullable Element element() {
        return element;
    }

    /** Returns whether this is the layout of a predefined type. */
    public boolean isPredefined() {
        return element != null && of(element) == this;
    }

    /** Returns whether any number of items is one run of bytes from offset 0. */
    public boolean isDense() {
        return dense;
    }

    /** Returns the mean length of the runs of bytes in one item. */
    public long meanRun() {
        return meanRun;
    }

    /**
     * Returns the bytes of data in {@code count} items, or raises {@code ERR_COUNT} if that is negative or too large.
     */
    public long bytes(long count) {
        long bytes = count * size;
        if ((count | bytes) < 0 || Math.multiplyHigh(count, size) != 0) {
            throw badCount(count);
        }
        return bytes;
    }

    /** Returns the offset of the lowest byte that {@code count} items touch, or 0 if they have no data. */
    public long spanStart(long count) {
        return bytes(count) == 0 ? 0 : edge(bounds.first(), count, Math.min(extent, 0));
    }

    /** Returns the offset just past the highest byte that {@code count} items touch, or 0 if they have no data. */
    public long spanEnd(long count) {
        return bytes(count) == 0 ? 0 : edge(bounds.end(), count, Math.max(extent, 0));
    }

    private long edge(long ofFirstItem, long count, long step) {
        try {
            return Math.addExact(ofFirstItem, Math.multiplyExact(count - 1, step));
        } catch (ArithmeticException overflow) {
            throw badCount(count);
        }
    }

    /** Returns a cursor over the data of {@code count} items, in packing order. */
    public RunCursor runs(long count) {
        return new RunCursor().start(this, count);
    }

    /**
     * Returns a cursor for arithmetic, whose blocks are arrays of {@link #element()}, each {@link Element#extent()}
     * bytes long. The padding of the last pair may lie past {@link #spanEnd}: operators never touch padding.
     */
    public RunCursor elementRuns(long count) {
        if (elementShape == shape) {
            return runs(count);
        }
        try {
            return new RunCursor().start(bytes(count) == 0 ? Shape.EMPTY : elementShape.repeat(count, extent));
        } catch (ArithmeticException overflow) {
            throw badCount(count);
        }
    }

    /** Returns the shape of {@code count} items. A program that repeats a transfer allocates nothing here. */
    Shape shapeOf(long count) {
        Shape result = count == 1 ? shape : repeated;
        if (result.bytes() != bytes(count)) {
            result = shape.repeat(count, extent);
            repeated = result;
        }
        return result;
    }

    /**
     * Returns how many basic elements the first {@code bytes} of packed items hold, or -1 if they end inside one. A
     * pair counts as two.
     */
    public long elementsIn(long bytes) {
        Digest prefix = signature.prefix(bytes, Long.MAX_VALUE);
        return prefix.bytes() == bytes ? prefix.elements() : -1;
    }

    /** Returns the packed size of the first {@code elements} basic elements: the inverse of {@link #elementsIn}. */
    public long bytesOfElements(long elements) {
        Digest prefix = signature.prefix(Long.MAX_VALUE, Math.max(elements, 0));
        if (prefix.elements() != elements && size > 0) {
            throw badCount(elements);
        }
        return prefix.bytes();
    }

    /**
     * Returns whether {@code count} items of this layout may be received as items of {@code receiver}: whether their
     * elements are a prefix of its endless repetition. The caller compares the sizes. {@code PACKED} matches anything.
     *
     * <p>Layouts built on one predefined type are compared at once, and others by hash, in time that grows with the
     * logarithm of the count.
     */
    public boolean matches(long count, Layout receiver) {
        return receiver == this || (element != null && element == receiver.element) || hashesMatch(count, receiver);
    }

    private boolean hashesMatch(long count, Layout receiver) {
        long bytes = bytes(count);
        Match known = matched;
        if (element == Element.PACKED
                || receiver.element == Element.PACKED
                || signature.digest().isSameAs(receiver.signature.digest())
                || (known != null && known.count == count && known.receiver == receiver.signature)) {
            return true;
        }
        boolean matches = signature.digest().times(count).isSameAs(receiver.signature.prefix(bytes, Long.MAX_VALUE));
        if (matches) {
            matched = new Match(count, receiver.signature);
        }
        return matches;
    }

    private MpiError badCount(long count) {
        return count < 0
                ? ErrorClass.COUNT.error("count must not be negative: count=%d", count)
                : ErrorClass.COUNT.error("%d items of %s exceed the 64-bit address range", count, this);
    }

    @Override
    public String toString() {
        if (isPredefined()) {
            return String.valueOf(element);
        }
        return "a derived type ("
                + (element == null ? "mixed" : element)
                + ", size="
                + size
                + ", extent="
                + extent
                + ")";
    }
}
