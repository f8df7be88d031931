package casement.type;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import casement.memory.SegmentKind;
import casement.type.TypeMap.Entry;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Compares random nests of every constructor with a type map that is written out in full. */
class LayoutPropertiesTest {
    private static final int CASES = Integer.getInteger("layout.cases", 400);
    private static final List<SegmentKind> KINDS = List.of(SegmentKind.NATIVE, SegmentKind.BYTES, SegmentKind.DOUBLES);

    /** Memory that another thread could close is copied by other loops than the rest. */
    @AutoClose private static final Arena SHARED = Arena.ofShared();

    private interface Property {
        void check(TypeMap map, int count, Random random);
    }

    /** Random bytes around some offsets, which may be negative. */
    private record Memory(MemorySegment segment, long origin) {
        static Memory around(long[] offsets, Random random) {
            long origin = -Arrays.stream(offsets).min().orElse(0) + random.nextInt(8);
            byte[] noise = new byte[(int) (origin + Arrays.stream(offsets).max().orElse(0) + 16) & -8];
            random.nextBytes(noise);
            MemorySegment segment =
                    random.nextInt(3) == 0
                            ? SHARED.allocate(noise.length)
                            : KINDS.get(random.nextInt(KINDS.size())).allocate(noise.length);
            return new Memory(segment.copyFrom(MemorySegment.ofArray(noise)), origin);
        }

        byte[] read(long[] offsets) {
            byte[] all = segment.toArray(JAVA_BYTE);
            byte[] chosen = new byte[offsets.length];
            for (int i = 0; i < chosen.length; i++) {
                chosen[i] = all[(int) (origin + offsets[i])];
            }
            return chosen;
        }

        byte[] afterWriting(long[] offsets, byte[] values) {
            byte[] all = segment.toArray(JAVA_BYTE);
            for (int i = 0; i < values.length; i++) {
                all[(int) (origin + offsets[i])] = values[i];
            }
            return all;
        }
    }

    private static void forAll(Property property) {
        for (int seed = 0; seed < CASES; seed++) {
            Random random = new Random(seed * 0x9e3779b97f4a7c15L);
            TypeMap map = TypeMap.random(random, random.nextInt(5));
            int count = random.nextInt(map.entries().size() < 30 ? 40 : 3);
            try {
                property.check(map, count, random);
            } catch (AssertionError | RuntimeException e) {
                throw new AssertionError("seed " + seed + ": " + count + " of " + map, e);
            }
        }
    }

    @Test
    void boundsFollowTheStandard() {
        forAll((map, count, _) -> {
            Layout layout = map.layout();
            long[] one = map.bytes(1);
            long[] all = map.bytes(count);
            assertThat(layout.size()).isEqualTo(one.length);
            assertThat(layout.lowerBound()).isEqualTo(map.lowerBound());
            assertThat(layout.extent()).isEqualTo(map.extent());
            assertThat(layout.trueLowerBound()).isEqualTo(Arrays.stream(one).min().orElse(0));
            assertThat(layout.trueLowerBound() + layout.trueExtent())
                    .isEqualTo(Arrays.stream(one).max().orElse(-1) + 1);
            assertThat(layout.spanStart(count)).isEqualTo(Arrays.stream(all).min().orElse(0));
            assertThat(layout.spanEnd(count)).isEqualTo(Arrays.stream(all).max().orElse(-1) + 1);
            assertThat(layout.isDense()).isEqualTo(Arrays.equals(map.bytes(2), upTo(2 * one.length)));
        });
    }

    @Test
    void runsVisitEveryByteInOrderWhereverTheyPause() {
        forAll((map, count, random) -> assertArrayEquals(map.bytes(count), walk(map.layout().runs(count), 1, random)));
    }

    @Test
    void elementRunsKeepElementsWhole() {
        forAll((map, count, random) -> {
            List<Element> kinds = map.entries().stream().map(Entry::element).distinct().toList();
            if (kinds.size() > 1) {
                assertThat(map.layout().element()).isNull();
            } else if (kinds.size() == 1) {
                int extent = kinds.getFirst().extent();
                long[] expected =
                        map.entries(count).stream()
                                .flatMapToLong(entry -> LongStream.range(entry.offset(), entry.offset() + extent))
                                .toArray();
                assertThat(map.layout().element()).isEqualTo(kinds.getFirst());
                assertArrayEquals(expected, walk(map.layout().elementRuns(count), extent, random));
            }
        });
    }

    @Test
    void packingInAnyStepsGathersTheBytes() {
        forAll((map, count, random) -> {
            long[] offsets = map.bytes(count);
            Memory memory = Memory.around(offsets, random);
            Memory packed = Memory.around(upTo(offsets.length), random);
            byte[] expected = packed.afterWriting(upTo(offsets.length), memory.read(offsets));
            Packer packer = new Packer(memory.segment, memory.origin, count, map.layout());
            for (long at = packed.origin; packer.remaining() > 0; ) {
                at += packer.pack(packed.segment, at, limit(random));
            }
            assertArrayEquals(expected, packed.segment.toArray(JAVA_BYTE));
        });
    }

    @Test
    void unpackingInAnyStepsLeavesTheGapsAlone() {
        forAll((map, count, random) -> {
            long[] offsets = map.bytes(count);
            if (overlaps(offsets)) {
                return;
            }
            Memory memory = Memory.around(offsets, random);
            Memory packed = Memory.around(upTo(offsets.length), random);
            byte[] expected = memory.afterWriting(offsets, packed.read(upTo(offsets.length)));
            Packer packer = new Packer(memory.segment, memory.origin, count, map.layout());
            for (long at = packed.origin; packer.remaining() > 0; ) {
                at += packer.unpack(packed.segment, at, limit(random));
            }
            assertArrayEquals(expected, memory.segment.toArray(JAVA_BYTE));
        });
    }

    @Test
    void copyingFillsThePrefixOfAnotherLayout() {
        forAll((map, count, random) -> {
            long[] read = map.bytes(count);
            TypeMap other = random.nextInt(4) == 0 ? map : TypeMap.random(random, random.nextInt(3));
            int otherCount = (int) Math.ceilDiv(read.length, Math.max(other.layout().size(), 1));
            long[] written = other.bytes(otherCount);
            if (written.length < read.length || overlaps(written)) {
                return;
            }
            Memory from = Memory.around(read, random);
            Memory to = Memory.around(written, random);
            byte[] expected = to.afterWriting(written, from.read(read));
            Packer.copy(
                    from.segment, from.origin, count, map.layout(), to.segment, to.origin, otherCount, other.layout());
            assertArrayEquals(expected, to.segment.toArray(JAVA_BYTE));
        });
    }

    @Test
    void elementsAreCountedInAnyPrefix() {
        forAll((map, count, random) -> {
            List<Entry> basics = map.basicElements(count);
            int elements = random.nextInt(basics.size() + 1);
            long bytes = basics.stream().limit(elements).mapToLong(entry -> entry.element().size()).sum();
            assertThat(map.layout().elementsIn(bytes)).isEqualTo(elements);
            assertThat(map.layout().bytesOfElements(elements)).isEqualTo(bytes);
            if (elements > 0 && basics.get(elements - 1).element().size() > 1) {
                assertThat(map.layout().elementsIn(bytes - 1)).isEqualTo(-1);
            }
        });
    }

    @Test
    void aFlatStructMatchesExactlyWhenItsElementsDo() {
        forAll((map, count, random) -> {
            List<Entry> basics = map.basicElements(count);
            if (basics.isEmpty() || map.layout().element() == Element.PACKED) {
                return;
            }
            Layout[] fields = basics.stream().map(entry -> Layout.of(entry.element())).toArray(Layout[]::new);
            Layout[] prefix = Arrays.copyOf(fields, 1 + random.nextInt(fields.length));
            assertThat(map.layout().matches(count, flat(fields))).isTrue();
            assertThat(flat(prefix).matches(1, map.layout())).isTrue();

            int changed = random.nextInt(fields.length);
            fields[changed] = Layout.of(fields[changed].element() == Element.INT ? Element.FLOAT : Element.INT);
            assertThat(map.layout().matches(count, flat(fields))).isFalse();
        });
    }

    private static Layout flat(Layout[] fields) {
        int[] ones = IntStream.generate(() -> 1).limit(fields.length).toArray();
        return Layouts.struct(ones, IntStream.range(0, fields.length).map(i -> 16 * i).toArray(), fields);
    }

    private static long[] walk(RunCursor runs, int unit, Random random) {
        LongStream.Builder visited = LongStream.builder();
        for (long limit = limit(random) * unit; runs.next(limit); limit = limit(random) * unit) {
            assertThat(runs.blocks() * runs.blockLength()).isBetween(1L, limit);
            assertThat(runs.blockLength() % unit).isZero();
            for (long block = 0; block < runs.blocks(); block++) {
                long start = runs.offset() + block * runs.stride();
                LongStream.range(start, start + runs.blockLength()).forEach(visited);
            }
        }
        return visited.build().toArray();
    }

    private static long limit(Random random) {
        return 1L + random.nextInt(1 << random.nextInt(14));
    }

    private static long[] upTo(int end) {
        return LongStream.range(0, end).toArray();
    }

    private static boolean overlaps(long[] offsets) {
        return Arrays.stream(offsets).distinct().count() < offsets.length;
    }
}
