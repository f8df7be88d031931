package casement.tests.conformance;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import mpi.Comm;
import mpi.Group;
import mpi.Info;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Win;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.provider.MethodSource;

/** Making windows: Open MPI's constructors, communicators other than the world, and what is refused. */
@MethodSource(Setup.ONE_PER_PLACEMENT)
class CreationTest extends WindowSuite {
    private interface Factory {
        Win make(long bytes, int dispUnit, Info info, Comm comm);
    }

    private static final List<Factory> SIZED =
            List.of(
                    Win::allocate,
                    Win::allocateShared,
                    (bytes, unit, info, comm) -> new Win(MPI.newByteBuffer(8), (int) bytes, unit, info, comm),
                    (bytes, unit, info, comm) ->
                            new Win((int) bytes, unit, info, comm, MPI.newByteBuffer(0), Win.FLAVOR_PRIVATE));

    private Intracomm comm;

    @BeforeEach
    void duplicateTheWorld() {
        comm = freedLater(world.dup());
        comm.setErrhandler(recording(Handler.COMMUNICATOR));
    }

    private void assertRefused(int errorClass, Executable creation) {
        assertRaises(errorClass, Handler.COMMUNICATOR, creation);
    }

    @Test
    void badArgumentsGoToTheCommunicatorsHandler() {
        Info freed = new Info();
        freed.free();
        for (Factory factory : SIZED) {
            assertRefused(MPI.ERR_SIZE, () -> factory.make(-1, 1, MPI.INFO_NULL, comm));
            assertRefused(MPI.ERR_DISP, () -> factory.make(8, 0, MPI.INFO_NULL, comm));
            assertRefused(MPI.ERR_INFO, () -> factory.make(8, 1, freed, comm));
        }
        assertRefused(MPI.ERR_INFO, () -> Win.createDynamic(freed, comm));
        assertRefused(MPI.ERR_ARG, () -> new Win(8, 1, MPI.INFO_NULL, comm, MPI.newByteBuffer(0), 7));
        try (Arena confined = Arena.ofConfined()) {
            assertRefused(MPI.ERR_BUFFER, () -> Win.create(confined.allocate(8), 1, MPI.INFO_NULL, comm));
        }
        assertRefused(MPI.ERR_BUFFER, () -> Win.create(allocate(8).asReadOnly(), 1, MPI.INFO_NULL, comm));
    }

    @Test
    void aMissingCommunicatorGoesToTheWorldsHandler() {
        comm.free();
        for (Comm missing : Arrays.asList(null, comm)) {
            SIZED.forEach(factory ->
                    assertRaises(MPI.ERR_COMM, Handler.WORLD, () -> factory.make(8, 1, MPI.INFO_NULL, missing)));
            assertRaises(MPI.ERR_COMM, Handler.WORLD, () -> Win.createDynamic(MPI.INFO_NULL, missing));
        }
    }

    @Test
    void oneRanksLackOfMemoryFailsEveryRankAndHarmsNone() {
        MPIException error =
                assertThrows(MPIException.class, () -> Win.allocate(rank == 1 ? 1L << 50 : 8, 1, MPI.INFO_NULL, comm));
        assertThat(error.getErrorClass())
                .isIn(rank == 1 ? List.of(MPI.ERR_NO_MEM) : List.of(MPI.ERR_NO_MEM, MPI.ERR_WIN));
        assertEquals(List.of(Handler.COMMUNICATOR), handled);
        handled.clear();
        open(8);
        assertUsable();
    }

    @Test
    void aSharedWindowNeedsRanksThatShareMemory() {
        if (setup.sharesMemory()) {
            assertEquals(8, watched(Win.allocateShared(8, 1, MPI.INFO_NULL, comm)).sharedQuery(next).byteSize());
        } else {
            assertRefused(MPI.ERR_RMA_SHARED, () -> Win.allocateShared(8, 1, MPI.INFO_NULL, comm));
        }
    }

    @Test
    void openMpisConstructorsCountInElementsOfTheirBuffer() {
        IntBuffer ints = MPI.newIntBuffer(25);
        LongBuffer untouched = MPI.newLongBuffer(1);
        Win created = watched(new Win(ints, 25, 1, MPI.INFO_NULL, comm));
        Win allocated = watched(new Win(3, 2, MPI.INFO_NULL, comm, untouched, Win.FLAVOR_PRIVATE));
        assertEquals(List.of(100, 4), List.of(created.getAttr(MPI.WIN_SIZE), created.getAttr(MPI.WIN_DISP_UNIT)));
        assertEquals(List.of(24, 16), List.of(allocated.getAttr(MPI.WIN_SIZE), allocated.getAttr(MPI.WIN_DISP_UNIT)));
        assertEquals(Flavour.DYNAMIC.code(), watched(new Win(MPI.INFO_NULL, comm)).getAttr(MPI.WIN_CREATE_FLAVOR));
        created.fence(0);
        created.putInt(next, 24, 9);
        created.fence(0);
        created.free();
        assertEquals(9, ints.get(24));
        assertEquals(0, untouched.get(0));
    }

    @Test
    void aDeclaredSizeDoesNotReachPastTheBuffer() {
        win = watched(new Win(MPI.newIntBuffer(1), 4, 1, MPI.INFO_NULL, comm));
        assertRaises(MPI.ERR_RMA_RANGE, () -> epoch(() -> win.putInt(next, 1, 9)));
    }

    @Test
    void arithmeticNeedsAWindowInNativeByteOrder() {
        ByteOrder foreign =
                ByteOrder.nativeOrder() == ByteOrder.BIG_ENDIAN ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN;
        ByteBuffer memory = MPI.newByteBuffer(8).order(foreign);
        win = watched(new Win(memory, 8, 1, MPI.INFO_NULL, comm));
        assertThat(assertRaises(MPI.ERR_BUFFER, () -> epoch(() -> win.fetchAndAdd(next, 0, 1))))
                .hasMessageContaining("nativeOrder");
        epoch(() -> win.accumulate(new long[] {1}, 1, MPI.LONG, next, 0, 1, MPI.LONG, MPI.REPLACE));
        assertEquals(Long.reverseBytes(1), memory.getLong(0));
    }

    @Test
    void ranksAndGroupsAreThoseOfTheCommunicatorWhichMayBeFreedFirst() {
        Intracomm reversed = world.split(0, -rank);
        double[] memory = new double[1];
        win = watched(Win.create(MemorySegment.ofArray(memory), 8, MPI.INFO_NULL, reversed));
        reversed.free();
        Group origins = group(previous);
        win.post(origins, 0);
        origins.free();
        win.start(group(next), 0);
        win.putDouble(size - 1 - next, 0, 0.5 + rank);
        win.complete();
        win.waitFor();
        assertEquals(0.5 + previous, memory[0]);
    }

    @Test
    void aWindowOfOneRankRefusesGroupsBeyondIt() {
        win = watched(Win.allocate(8, 1, MPI.INFO_NULL, MPI.COMM_SELF));
        assertRaises(MPI.ERR_GROUP, () -> win.start(group(next), 0));
        epoch(() -> assertEquals(0, win.fetchAndAdd(0, 0, rank)));
        assertEquals(rank, win.memory().get(JAVA_LONG, 0));
    }

    @Test
    void ranksMayBringDifferentKindsOfMemoryAndShareItBetweenWindows() {
        MemorySegment memory = rank % 2 == 0 ? allocate(8L * size) : MemorySegment.ofArray(new long[size]);
        List<Win> windows =
                Stream.generate(() -> watched(Win.create(memory, 8, MPI.INFO_NULL, comm))).limit(size).toList();
        try (Win.Epoch _ = windows.get(rank).lockAll(0)) {
            IntStream.range(0, size).forEach(target -> windows.get(rank).putLong(target, rank, rank));
        }
        world.barrier();
        assertArrayEquals(LongStream.range(0, size).toArray(), memory.toArray(JAVA_LONG));
    }
}
