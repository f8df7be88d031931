package casement.tests.conformance;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import mpi.MPI;
import mpi.Win;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.provider.MethodSource;

/** Attaching and detaching, for every kind of memory. */
@MethodSource(Setup.DYNAMIC)
class DynamicWindowTest extends WindowSuite {
    @BeforeEach
    void openWindow() {
        open(16);
    }

    /** Memory that outlives the window, so that a test need not detach it. */
    private MemorySegment region(long bytes) {
        MemorySegment region = allocate(bytes);
        freedLater(win);
        return region;
    }

    @Test
    void regionsMayTouchButNotOverlap() {
        MemorySegment memory = region(64);
        long middle = win.attach(memory.asSlice(16, 16));
        assertTrue(middle > 0);
        for (MemorySegment overlapping :
                List.of(
                        memory,
                        memory.asSlice(16, 16),
                        memory.asSlice(0, 17),
                        memory.asSlice(31, 2),
                        memory.asSlice(20, 4))) {
            assertRaises(MPI.ERR_RMA_ATTACH, () -> win.attach(overlapping));
        }
        win.attach(memory.asSlice(0, 16));
        win.attach(memory.asSlice(32));
        long target = gather(middle)[next];
        assertRaises(MPI.ERR_RMA_RANGE, () -> epoch(() -> win.putLong(next, target + 12, -1)));
        assertRaises(MPI.ERR_RMA_RANGE, () -> epoch(() -> win.putLong(next, target - 4, -1)));
        epoch(() -> win.putLong(next, target + 8, 3));
        assertArrayEquals(new long[] {0, 0, 0, 3, 0, 0, 0, 0}, memory.toArray(JAVA_LONG_UNALIGNED));
    }

    @Test
    void aRefusedOperationInALongRunSpoilsNoOther() {
        int count = 500;
        int refused = 200;
        MemorySegment memory = region(8L * count);
        long target = gather(win.attach(memory))[next];
        long[][] old = new long[count][1];
        IntConsumer add =
                i -> {
                    long at = i == refused ? target + 8L * count : target + 8L * (i / 2);
                    win.fetchAndOp(new long[] {i + 1}, old[i], MPI.LONG, next, at, MPI.SUM);
                };

        // A mapped region refuses at the call, and any other at the end of the epoch.
        assertRaises(
                MPI.ERR_RMA_RANGE,
                () ->
                        epoch(() -> {
                            IntStream.range(0, refused).forEach(add);
                            try {
                                add.accept(refused);
                            } finally {
                                IntStream.range(refused + 1, count).forEach(add);
                            }
                        }));

        for (int i = 0; i < count; i++) {
            assertEquals(i % 2 == 0 || i == refused + 1 ? 0 : i, old[i][0], "operation " + i);
        }
    }

    @Test
    void badBasesAreRefused() {
        assertRaises(MPI.ERR_ARG, () -> win.attach(null));
        assertRaises(MPI.ERR_ARG, () -> win.attach(null, 8));
        assertRaises(MPI.ERR_SIZE, () -> win.attach(MPI.newByteBuffer(8), -1));
        assertRaises(MPI.ERR_BUFFER, () -> win.attach(region(8).asReadOnly()));
        try (Arena confined = Arena.ofConfined()) {
            assertThat(assertRaises(MPI.ERR_BUFFER, () -> win.attach(confined.allocate(8))))
                    .hasMessageContaining("ofShared");
        }
        assertRaises(MPI.ERR_ARG, () -> win.detach(null));
        assertRaises(MPI.ERR_BASE, () -> win.detach(region(16)));
        assertRaises(MPI.ERR_BASE, () -> win.detach(local.asSlice(8)));
        assertUsable();
        win.detach(local);
        assertRaises(MPI.ERR_BASE, () -> win.detach(local));
    }

    @Test
    void aBufferIsAttachedByElementsAndDetachedByItsStart() {
        MemorySegment memory = region(16);
        IntBuffer ints = memory.asByteBuffer().order(ByteOrder.nativeOrder()).asIntBuffer();
        long target = gather(win.attach(ints.position(1), 3))[next];
        epoch(() -> win.putInt(next, target + 8, 7));
        assertRaises(MPI.ERR_RMA_RANGE, () -> epoch(() -> win.putInt(next, target + 12, 8)));
        assertArrayEquals(new int[] {0, 0, 7, 0}, memory.toArray(JAVA_INT_UNALIGNED));
        win.detach(ints.duplicate());
    }

    @Test
    void anEmptyRegionAttachesAndDetaches() {
        MemorySegment empty = region(0);
        long target = gather(win.attach(empty))[next];
        assertTrue(target > 0);
        assertRaises(MPI.ERR_RMA_RANGE, () -> epoch(() -> win.putInt(next, target, 1)));
        win.detach(empty);
    }

    @Test
    void displacementsThatWereNeverIssuedReachNothing() {
        for (long wild : new long[] {0, 8, -1, Long.MIN_VALUE, Long.MAX_VALUE, 0x5555_5555_5555_5555L}) {
            assertRaises(MPI.ERR_RMA_RANGE, Handler.WINDOW, () -> epoch(() -> win.putLong(next, wild, -1)), wild);
        }
        assertArrayEquals(new long[2], localLongs());
    }

    @Test
    void aDetachedRegionStaysOutOfReachWhenItsMemoryIsAttachedAgain() {
        assertUsable();
        win.detach(local);
        for (int i = 0; i < 300; i++) {
            assertNotEquals(at(rank, 0), win.attach(local));
            win.detach(local);
        }
        long fresh = gather(win.attach(local))[next];
        for (Call call : Call.values()) {
            assertRaises(
                    MPI.ERR_RMA_RANGE, Handler.WINDOW, () -> epoch(() -> call.issue(win, next, at(next, 8))), call);
        }
        assertEquals(0, load(8));
        epoch(() -> win.putLong(next, fresh + 8, 4));
        assertEquals(4, load(8));
    }

    @Test
    void theCallThatReportsAnErrorDoesItsOwnWorkFirstAndReportsItOnce() {
        MemorySegment memory = region(8);
        long stale = gather(win.attach(memory))[next];
        win.detach(memory);
        for (Sync sync : Sync.values()) {
            local.fill((byte) 0);
            assertRaises(
                    MPI.ERR_RMA_RANGE,
                    Handler.WINDOW,
                    () ->
                            epoch(
                                    sync,
                                    () -> {
                                        put(next, 0, 1);
                                        try {
                                            win.putLong(next, stale, -1);
                                        } finally {
                                            put(next, 8, 2);
                                        }
                                    }),
                    sync);
            assertArrayEquals(new long[] {1, 2}, localLongs(), sync.name());
            try (Win.Epoch _ = win.lock(MPI.LOCK_EXCLUSIVE, rank, 0)) {
                win.flushAll();
            }
        }
        assertEquals(0, memory.get(JAVA_LONG_UNALIGNED, 0));
    }

    @Test
    void noAccessLandsAfterDetachHasReturned() {
        int bytes = 4096;
        MemorySegment memory = region(bytes);
        byte[] ones = new byte[bytes];
        Arrays.fill(ones, (byte) 1);
        for (int round = 0; round < 5; round++) {
            long target = gather(rank == 0 ? win.attach(memory) : 0)[0];
            epoch(() -> {
                if (rank == 0) {
                    while (memory.get(JAVA_BYTE, 0) == 0) {
                        Thread.yield();
                    }
                    win.detach(memory);
                    memory.fill((byte) 0);
                } else {
                    assertRaises(
                            MPI.ERR_RMA_RANGE,
                            () -> {
                                while (true) {
                                    win.accumulate(ones, bytes, MPI.BYTE, 0, target, bytes, MPI.BYTE, MPI.BOR);
                                    win.flush(0);
                                    Thread.yield();
                                }
                            });
                }
            });
            assertArrayEquals(new byte[bytes], memory.toArray(JAVA_BYTE));
        }
    }

    /** Each rank appends to one list, learning displacements by RMA and using them in the same epoch. */
    @Test
    void aLinkedListGrowsUnderLockAll() {
        int each = 6;
        // A node is the displacement of its successor, and then the successor's owner plus one. The head is rank 0's.
        MemorySegment nodes = region(16L * each);
        epoch(() -> {
            long[] tail = {0, at(0, 0)};
            for (int i = 0; i < each; i++) {
                long node = win.attach(nodes.asSlice(16L * i, 16));
                while (win.compareAndSwap((int) tail[0], tail[1] + 8, 0, rank + 1) != 0) {
                    tail = successor(tail);
                }
                win.accumulate(new long[] {node}, 1, MPI.LONG, (int) tail[0], tail[1], 1, MPI.LONG, MPI.REPLACE);
                win.flush((int) tail[0]);
            }
            world.barrier();
            long[] owned = new long[size];
            for (long[] node = {0, at(0, 0)}; win.getLong((int) node[0], node[1]) != 0; owned[(int) node[0]]++) {
                node = successor(node);
            }
            assertThat(owned).containsOnly(each);
        });
    }

    private long[] successor(long[] node) {
        int owner = (int) node[0];
        long[] displacement = new long[1];
        while (displacement[0] == 0) {
            Thread.yield();
            win.fetchAndOp(null, displacement, MPI.LONG, owner, node[1], MPI.NO_OP);
            win.flush(owner);
        }
        return new long[] {win.fetchAndAdd(owner, node[1] + 8, 0) - 1, displacement[0]};
    }
}
