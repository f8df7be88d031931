package casement.tests.model;

import casement.tests.conformance.Model;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import mpi.Datatype;

/**
 * A count and a datatype, with the places of their elements worked out independently of the library.
 *
 * @param places each element's index from the origin, in the order in which they are transferred
 * @param derive makes the datatype from the element's
 */
record Shape(String name, Model element, int[] places, int count, UnaryOperator<Datatype> derive) {
    private static final int MAX_BLOCKS = 400;

    static Shape dense(Model element, int elements) {
        return new Shape("dense", element, IntStream.range(0, elements).toArray(), elements, type -> type);
    }

    /** A shape of so many elements, of which none has an index of {@code room} or more. */
    static Shape random(SplittableRandom random, Model element, int elements, int room) {
        int spare = room - elements;
        return switch (random.nextInt(10)) {
            case 0 -> dense(element, elements).as("contiguous", 1, type -> Datatype.createContiguous(elements, type));
            case 1 -> vector(random, element, elements, spare);
            case 2 -> resized(element, elements, 1 + Math.min(2, spare / elements));
            case 3 -> scattered(random, element, elements, spare);
            case 4 ->
                    elements % 2 == 0
                            ? random(random, element, elements / 2, room / 2).twiceBackwards(room / 2)
                            : resized(element, elements, 1);
            default -> dense(element, elements);
        };
    }

    /** The bytes from the origin to the end of the last element. */
    int span() {
        return (Arrays.stream(places).max().orElseThrow() + 1) * element.extent();
    }

    /** Makes the committed datatype. A derived one is added to {@code made}, for the caller to free. */
    Datatype type(List<Datatype> made) {
        Datatype predefined = element.type();
        Datatype type = derive.apply(predefined);
        if (type != predefined) {
            type.commit();
            made.add(type);
        }
        return type;
    }

    byte[] gather(MemorySegment from) {
        int extent = element.extent();
        byte[] packed = new byte[places.length * extent];
        MemorySegment to = MemorySegment.ofArray(packed);
        forEachRun((index, place, bytes) -> MemorySegment.copy(from, place, to, index, bytes));
        return packed;
    }

    void scatter(byte[] packed, MemorySegment to) {
        MemorySegment from = MemorySegment.ofArray(packed);
        forEachRun((index, place, bytes) -> MemorySegment.copy(from, index, to, place, bytes));
    }

    private interface RunCopy {
        void copy(long packedAt, long placedAt, long bytes);
    }

    private void forEachRun(RunCopy run) {
        long extent = element.extent();
        for (int start = 0, end = 1; start < places.length; end++) {
            if (end == places.length || places[end] != places[end - 1] + 1) {
                run.copy(start * extent, places[start] * extent, (end - start) * extent);
                start = end;
            }
        }
    }

    private Shape as(String newName, int newCount, UnaryOperator<Datatype> newDerive) {
        return new Shape(newName, element, places, newCount, newDerive);
    }

    private static Shape vector(SplittableRandom random, Model element, int elements, int spare) {
        int length =
                IntStream.iterate(random.nextInt(1, 9), n -> n - 1)
                        .filter(n -> elements % n == 0)
                        .findFirst()
                        .orElseThrow();
        int blocks = elements / length;
        int stride = length + Math.min(random.nextInt(1, 4), spare / blocks);
        int[] places = IntStream.range(0, elements).map(i -> i / length * stride + i % length).toArray();
        return new Shape("vector", element, places, 1, type -> Datatype.createVector(blocks, length, stride, type));
    }

    private static Shape resized(Model element, int elements, int stride) {
        int[] places = IntStream.range(0, elements).map(i -> i * stride).toArray();
        long extent = (long) stride * element.extent();
        return new Shape("resized", element, places, elements, type -> Datatype.createResized(type, 0, extent));
    }

    /** Blocks of any length, with gaps, in any order. */
    private static Shape scattered(SplittableRandom random, Model element, int elements, int spare) {
        List<int[]> blocks = new ArrayList<>();
        int longest = 1 + 2 * elements / random.nextInt(1, MAX_BLOCKS);
        for (int done = 0, skipped = 0; done < elements; ) {
            skipped = Math.min(spare, skipped + random.nextInt(3));
            int length = Math.min(elements - done, 1 + random.nextInt(longest));
            blocks.add(new int[] {done + skipped, length});
            done += length;
        }
        Collections.shuffle(blocks, random);
        int[] places = blocks.stream().flatMapToInt(block -> IntStream.range(block[0], block[0] + block[1])).toArray();
        int[] starts = blocks.stream().mapToInt(block -> block[0]).toArray();
        int[] lengths = blocks.stream().mapToInt(block -> block[1]).toArray();
        if (random.nextBoolean()) {
            return new Shape("indexed", element, places, 1, type -> Datatype.createIndexed(lengths, starts, type));
        }
        int[] offsets = Arrays.stream(starts).map(at -> at * element.extent()).toArray();
        return new Shape(
                "struct",
                element,
                places,
                1,
                type ->
                        Datatype.createStruct(
                                lengths, offsets, Collections.nCopies(lengths.length, type).toArray(Datatype[]::new)));
    }

    /** This shape at {@code distance}, and then at 0, by a negative stride. */
    private Shape twiceBackwards(int distance) {
        int[] both =
                IntStream.concat(Arrays.stream(places).map(place -> place + distance), Arrays.stream(places)).toArray();
        int bytes = distance * element.extent();
        return new Shape(
                "backwards " + name,
                element,
                both,
                1,
                type -> {
                    try (Datatype pair = Datatype.createHVector(2, count, -bytes, derive.apply(type))) {
                        return Datatype.createHIndexed(new int[] {1}, new int[] {bytes}, pair);
                    }
                });
    }

    @Override
    public String toString() {
        return places.length + " " + element + " " + name;
    }
}
