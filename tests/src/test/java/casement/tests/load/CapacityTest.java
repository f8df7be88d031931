package casement.tests.load;

import static casement.tests.Errors.assertError;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.stream.Stream;
import mpi.Intracomm;
import mpi.MPI;
import mpi.Win;
import mpi.junit.MpiTest;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Numbers and sizes far beyond the everyday, on each transport. */
@MpiTest(ranks = 2, timeoutSeconds = 300)
@MpiTest(ranks = 2, nodes = 2, timeoutSeconds = 300)
class CapacityTest {
    private static final long THREE_GIB = 3L << 30;
    private static final long PAGE = 4096;

    private final Intracomm world = MPI.COMM_WORLD;
    private int rank;
    private int peer;

    @BeforeEach
    void findRanks() {
        rank = world.getRank();
        peer = 1 - rank;
    }

    @Test
    void tenThousandWindowsAreLiveAtOnce() {
        List<Win> windows = Stream.generate(() -> Win.allocate(8, 1, MPI.INFO_NULL, world)).limit(10_000).toList();
        for (int i = 0; i < windows.size(); i++) {
            try (Win.Epoch _ = windows.get(i).lock(MPI.LOCK_EXCLUSIVE, peer, 0)) {
                windows.get(i).putLong(peer, 0, i);
            }
        }
        world.barrier();
        for (int i = 0; i < windows.size(); i++) {
            try (Win win = windows.get(i);
                    Win.Epoch _ = win.lock(MPI.LOCK_SHARED, rank, 0)) {
                assertEquals(i, win.getLong(rank, 0));
            }
        }
    }

    @ParameterizedTest
    @ValueSource(longs = {1L << 44, Long.MAX_VALUE})
    void memoryThatOneRankCannotHaveIsAnErrorOnEveryRankWithTheAmount(long bytes) {
        assertError(
                MPI.ERR_NO_MEM, () -> Win.allocate(rank == 1 ? bytes : 8, 1, MPI.INFO_NULL, world), bytes + " bytes");
        Win.allocate(8, 1, MPI.INFO_NULL, world).free();
    }

    @Test
    @Tag("long")
    @EnabledOnOs(OS.LINUX)
    void aHundredThousandWindowsLeaveNothingBehind() {
        makeAndFreeWindows(10_000);
        Footprint before = Footprint.measure();
        makeAndFreeWindows(100_000);
        Footprint after = Footprint.measure();
        assertThat(after.heapKib()).isLessThan(before.heapKib() + 1024);
        assertThat(after.sharedKib()).isLessThan(before.sharedKib() + 1024);
        assertThat(after.descriptors()).isEqualTo(before.descriptors());
    }

    @Test
    @Tag("long")
    void aMillionRegionsAreAttachedAndEachIsReached() {
        int count = 1_000_000;
        MemorySegment memory = MPI.allocMem(8L * count);
        try (Win win = Win.createDynamic(MPI.INFO_NULL, world)) {
            long[] bases = new long[count];
            for (int i = 0; i < count; i++) {
                bases[i] = win.attach(memory.asSlice(8L * i, 8));
            }
            world.sendRecvReplace(bases, count, MPI.LONG, peer, 0, peer, 0);
            win.fence(0);
            for (int i = 0; i < count; i++) {
                win.putLong(peer, bases[i], i);
            }
            win.fence(0);
            for (int i = 0; i < count; i++) {
                win.detach(memory.asSlice(8L * i, 8));
                assertEquals(i, memory.getAtIndex(JAVA_LONG, i));
            }
        }
        MPI.freeMem(memory);
    }

    /** On one node, foreign memory goes through the rings, and library memory does not. */
    @Tag("long")
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void threeGibibytesTravelInOnePutOneGetAndOneMessage(boolean library) {
        long longs = THREE_GIB / Long.BYTES;
        try (Arena arena = Arena.ofShared()) {
            MemorySegment memory = library ? MPI.allocMem(THREE_GIB) : arena.allocate(THREE_GIB, Long.BYTES);
            try (Win win = Win.create(rank == 1 ? memory : MemorySegment.NULL, 1, MPI.INFO_NULL, world)) {
                transfer(
                        memory,
                        0,
                        1,
                        () -> inFence(win, () -> win.put(memory, longs, MPI.LONG, 1, 0, longs, MPI.LONG)));
                transfer(
                        memory,
                        1,
                        2,
                        () -> inFence(win, () -> win.get(memory, longs, MPI.LONG, 1, 0, longs, MPI.LONG)));
            }
            transfer(
                    memory,
                    0,
                    3,
                    () -> {
                        if (rank == 0) {
                            world.send(memory, longs, MPI.LONG, 1, 0);
                        } else {
                            world.recv(memory, longs, MPI.LONG, 0, 0);
                        }
                    });
            if (library) {
                MPI.freeMem(memory);
            }
        }
    }

    /** The source marks the last word of every page, and both ranks must then have the marks. */
    private void transfer(MemorySegment memory, int source, long mark, Runnable move) {
        for (long at = PAGE - Long.BYTES; rank == source && at < THREE_GIB; at += PAGE) {
            memory.set(JAVA_LONG, at, at + mark);
        }
        move.run();
        for (long at = PAGE - Long.BYTES; at < THREE_GIB; at += PAGE) {
            assertEquals(at + mark, memory.get(JAVA_LONG, at));
        }
    }

    private void inFence(Win win, Runnable rankZerosOperation) {
        win.fence(0);
        if (rank == 0) {
            rankZerosOperation.run();
        }
        win.fence(0);
    }

    private void makeAndFreeWindows(int count) {
        for (int i = 0; i < count; i++) {
            try (Win win = Win.allocate(8, 1, MPI.INFO_NULL, world);
                    Win.Epoch _ = win.lock(MPI.LOCK_EXCLUSIVE, peer, 0)) {
                assertEquals(0, win.fetchAndAdd(peer, 0, 1));
            }
        }
    }
}
