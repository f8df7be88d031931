package casement.tests.conformance;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import mpi.MPI;
import mpi.Win;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.provider.MethodSource;

/** Many operations, many windows, many regions and large offsets. */
@MethodSource(Setup.ONE_PER_PLACEMENT)
class ScaleTest extends WindowSuite {
    @Test
    void tensOfThousandsOfSmallOperationsInOneEpoch() {
        int count = 20_000;
        open(16L * count);
        long[][] got = new long[count][];
        store(MemorySegment.ofArray(LongStream.range(0, count).toArray()));
        epoch(
                Sync.POST_START,
                () -> {
                    for (int i = 0; i < count; i++) {
                        got[i] = get(next, 8L * i, 1);
                        put(next, 8L * (count + i), count + i);
                    }
                });
        assertArrayEquals(LongStream.range(0, count).toArray(), Stream.of(got).mapToLong(one -> one[0]).toArray());
        assertArrayEquals(LongStream.range(0, 2L * count).toArray(), localLongs());
    }

    @Test
    void aThousandLargeGetsInOneFenceEpoch() {
        int bytes = 128 * 1024;
        open(bytes);
        store(MemorySegment.ofArray(pattern(rank, bytes)));
        MemorySegment got = allocate(1000L * bytes);
        epoch(
                Sync.FENCE,
                () ->
                        IntStream.range(0, 1000)
                                .forEach(i ->
                                        win.get(
                                                got.asSlice((long) i * bytes),
                                                bytes,
                                                MPI.BYTE,
                                                next,
                                                0,
                                                bytes,
                                                MPI.BYTE)));
        MemorySegment expected = MemorySegment.ofArray(pattern(next, bytes));
        IntStream.range(0, 1000)
                .forEach(i -> assertEquals(-1, got.asSlice((long) i * bytes, bytes).mismatch(expected)));
    }

    @Test
    void fiveHundredLiveWindows() {
        List<Win> windows =
                Stream.generate(() -> watched(Win.allocate(8, 1, MPI.INFO_NULL, world))).limit(500).toList();
        for (int i = 0; i < windows.size(); i++) {
            try (Win.Epoch _ = windows.get(i).lock(MPI.LOCK_EXCLUSIVE, next, 0)) {
                windows.get(i).putLong(next, 0, i);
            }
        }
        world.barrier();
        assertArrayEquals(
                LongStream.range(0, 500).toArray(),
                windows.stream().mapToLong(each -> each.memory().get(JAVA_LONG, 0)).toArray());
    }

    @Test
    void aHundredThousandRegions() {
        int count = 100_000;
        MemorySegment memory = allocate(8L * count);
        win = watched(Win.createDynamic(MPI.INFO_NULL, world));
        // The stride is prime, so every region is visited, in an order far from that of their addresses.
        long[] regions = LongStream.range(0, count).map(i -> i * 7919 % count).toArray();
        long[] displacements = new long[count];
        LongStream.of(regions).forEach(i -> displacements[(int) i] = win.attach(memory.asSlice(8 * i, 8)));
        long[] all = gather(displacements);
        epoch(() -> IntStream.range(0, count).forEach(i -> win.putLong(next, all[next * count + i], i)));
        LongStream.of(regions).forEach(i -> win.detach(memory.asSlice(8 * i, 8)));
        assertArrayEquals(LongStream.range(0, count).toArray(), memory.toArray(JAVA_LONG));
    }

    @Test
    void offsetsPastFourGibibytesInASparseFile() {
        Setup allocated = setup;
        for (Flavour flavour : List.of(Flavour.CREATE, Flavour.DYNAMIC)) {
            setup = new Setup(allocated.placement(), flavour, Memory.MAPPED_FILE);
            reachPastFourGibibytes();
        }
    }

    @Test
    @Tag("long")
    void offsetsPastFourGibibytesInLibraryMemory() {
        reachPastFourGibibytes();
    }

    private void reachPastFourGibibytes() {
        long far = (1L << 32) + 8;
        open(rank == 0 ? far + 8 : 16);
        epoch(() -> assertThat(win.fetchAndAdd(0, at(0, far), 1)).isBetween(0L, size - 1L));
        assertEquals(0, load(8));
        if (rank == 0) {
            assertEquals(size, load(far));
        }
    }

    @Test
    @Tag("long")
    void aGibibyteInOnePut() {
        long bytes = 1L << 30;
        open(bytes);
        MemorySegment data = allocate(bytes).fill((byte) 7);
        epoch(() -> win.put(data, bytes, MPI.BYTE, next, 0, bytes, MPI.BYTE));
        assertEquals(-1, local.mismatch(data));
    }

    @Test
    @Tag("long")
    void aDisplacementStaysStaleThroughMillionsOfAttaches() {
        MemorySegment memory = allocate(8);
        win = watched(Win.createDynamic(MPI.INFO_NULL, world));
        long first = win.attach(memory);
        for (int i = 0; i < 20_000_000; i++) {
            win.detach(memory);
            assertNotEquals(first, win.attach(memory));
        }
        long stale = gather(first)[next];
        assertRaises(MPI.ERR_RMA_RANGE, () -> epoch(() -> win.putLong(next, stale, 1)));
        assertEquals(0, memory.get(JAVA_LONG, 0));
    }
}
