package casement.type;

import java.util.ArrayList;
import java.util.List;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * The plain model of a datatype: the MPI standard's type map, written out entry by entry, beside the layout under test.
 *
 * @param lowerMarks the bounds that resizing has set
 * @param itemEnds where each part ends, with its own padding, which Open MPI keeps and the standard would work out anew
 */
record TypeMap(
        Layout layout,
        List<Entry> entries,
        List<Long> lowerMarks,
        List<Long> upperMarks,
        List<Long> itemEnds,
        String recipe) {
    record Entry(long offset, Element element) {
        /** The basic elements: two for a pair. */
        List<Entry> fields() {
            return element.isPair()
                    ? List.of(
                            new Entry(offset, element.value()), new Entry(offset + element.indexOffset(), Element.INT))
                    : List.of(this);
        }
    }

    private record Block(long at, int length, TypeMap type) {}

    static TypeMap of(Element element) {
        return new TypeMap(
                Layout.of(element),
                List.of(new Entry(0, element)),
                List.of(),
                List.of(),
                List.of((long) element.extent()),
                element.name());
    }

    /** Returns a nest of constructors with at most a few thousand entries, which may overlap. */
    static TypeMap random(RandomGenerator random, int depth) {
        if (depth == 0) {
            return of(Element.values()[random.nextInt(Element.values().length)]);
        }
        TypeMap old = random(random, depth - 1);
        int count = random.nextInt(20) == 0 ? 0 : 1 + random.nextInt(old.entries.size() < 20 ? 14 : 3);
        int length = random.nextInt(20) == 0 ? 0 : 1 + random.nextInt(3);
        int stride = random.nextInt(-5, 8);
        int[] lengths = random.ints(count, 0, 4).toArray();
        int spacing = random.nextInt(1, 6);
        int[] places = IntStream.range(0, count).map(i -> spacing * i - 4 * random.nextInt(9) / 8).toArray();
        int byteUnit = (int) old.extent() + random.nextInt(3);
        int[] bytePlaces = IntStream.of(places).map(place -> place * byteUnit).toArray();
        List<TypeMap> olds = IntStream.range(0, count).mapToObj(_ -> old).toList();
        return switch (random.nextInt(7)) {
            case 0 -> join("contiguous", Layouts.contiguous(count, old.layout), List.of(new Block(0, count, old)));
            case 1 ->
                    join(
                            "vector",
                            Layouts.vector(count, length, stride, old.layout),
                            spaced(count, length, stride * old.extent(), old));
            case 2 ->
                    join(
                            "byteVector",
                            Layouts.byteVector(count, length, (long) stride * byteUnit, old.layout),
                            spaced(count, length, (long) stride * byteUnit, old));
            case 3 ->
                    join(
                            "indexed",
                            Layouts.indexed(lengths, places, old.layout),
                            placed(lengths, places, old.extent(), olds));
            case 4 ->
                    join(
                            "byteIndexed",
                            Layouts.byteIndexed(lengths, bytePlaces, old.layout),
                            placed(lengths, bytePlaces, 1, olds));
            case 5 ->
                    struct(
                            lengths,
                            bytePlaces,
                            olds.stream()
                                    .map(same -> random.nextBoolean() ? same : random(random, depth / 2))
                                    .toList());
            default ->
                    old.resized(
                            random.nextInt(-8, 9),
                            random.nextInt(8) == 0 ? -old.extent() : old.extent() + random.nextInt(12));
        };
    }

    private static TypeMap struct(int[] lengths, int[] places, List<TypeMap> types) {
        Layout[] layouts = types.stream().map(TypeMap::layout).toArray(Layout[]::new);
        return join("struct", Layouts.struct(lengths, places, layouts), placed(lengths, places, 1, types));
    }

    private TypeMap resized(long lower, long extent) {
        String text = "resized(" + recipe + ", " + lower + ", " + extent + ")";
        return new TypeMap(
                Layouts.resized(layout, lower, extent),
                entries,
                List.of(lower),
                List.of(lower + extent),
                itemEnds,
                text);
    }

    private static List<Block> spaced(int count, int length, long stride, TypeMap type) {
        return IntStream.range(0, count).mapToObj(i -> new Block(i * stride, length, type)).toList();
    }

    private static List<Block> placed(int[] lengths, int[] places, long unit, List<TypeMap> types) {
        return IntStream.range(0, lengths.length)
                .mapToObj(i -> new Block(places[i] * unit, lengths[i], types.get(i)))
                .toList();
    }

    private static TypeMap join(String constructor, Layout layout, List<Block> blocks) {
        String recipe = blocks.isEmpty() ? constructor : constructor + "(" + blocks.getFirst().type.recipe + ", ...)";
        TypeMap joined =
                new TypeMap(layout, new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), recipe);
        for (Block block : blocks) {
            long extent = block.type.extent();
            long end = block.type.lowerBound() + extent;
            for (int item = 0; item < block.length; item++) {
                long at = block.at + item * extent;
                block.type.entries.forEach(entry -> joined.entries.add(new Entry(at + entry.offset, entry.element)));
                block.type.lowerMarks.forEach(mark -> joined.lowerMarks.add(at + mark));
                block.type.upperMarks.forEach(mark -> joined.upperMarks.add(at + mark));
                if (!block.type.entries.isEmpty()) {
                    joined.itemEnds.add(at + end);
                }
            }
        }
        return joined;
    }

    long lowerBound() {
        return lowerMarks.stream()
                .min(Long::compare)
                .orElseGet(() -> entries.stream().mapToLong(Entry::offset).min().orElse(0));
    }

    long extent() {
        if (!upperMarks.isEmpty()) {
            return upperMarks.stream().max(Long::compare).orElseThrow() - lowerBound();
        }
        long alignment = entries.stream().mapToInt(entry -> entry.element.alignment()).max().orElse(1);
        long end = itemEnds.stream().max(Long::compare).orElse(0L);
        return Math.ceilDiv(end - lowerBound(), alignment) * alignment;
    }

    List<Entry> entries(int count) {
        return join("items", layout, List.of(new Block(0, count, this))).entries;
    }

    List<Entry> basicElements(int count) {
        return entries(count).stream().flatMap(entry -> entry.fields().stream()).toList();
    }

    /** Returns the offset of every byte of {@code count} items, in packing order. */
    long[] bytes(int count) {
        return basicElements(count).stream()
                .flatMapToLong(entry -> LongStream.range(entry.offset, entry.offset + entry.element.size()))
                .toArray();
    }

    @Override
    public String toString() {
        return recipe;
    }
}
