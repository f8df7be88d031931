package casement.tests.conformance;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.lang.foreign.MemorySegment;
import java.util.stream.Stream;
import mpi.MPI;
import mpi.Win;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.provider.MethodSource;

/** The layout of a shared window, and plain loads and stores in it. */
@MethodSource("sharing")
class SharedWindowTest extends WindowSuite {
    static Stream<Setup> sharing() {
        return Setup.every().filter(setup -> setup.flavour() == Flavour.SHARED);
    }

    @Test
    void partsFollowEachOtherWithoutPadding() {
        open(3L * rank);
        for (int other = 1; other < size; other++) {
            MemorySegment part = win.sharedQuery(other);
            assertEquals(3L * other, part.byteSize());
            assertEquals(3L * other * (other - 1) / 2, part.address() - win.sharedQuery(1).address());
        }
        assertEquals(0, win.sharedQuery(0).byteSize());
        assertEquals(win.sharedQuery(1), win.sharedQuery(MPI.PROC_NULL));
        assertEquals(3, win.sharedQuery(MPI.PROC_NULL).byteSize());
    }

    @Test
    void partsAreAlignedWhenTheyNeedNotBeContiguous() {
        open(3, 1, info("alloc_shared_noncontig", "true"));
        for (int other = 0; other < size; other++) {
            assertEquals(0, win.sharedQuery(other).address() % 8);
            assertThat(win.sharedQuery(other).byteSize()).isGreaterThanOrEqualTo(3);
        }
    }

    @Test
    void procNullFindsNothingInAnEmptyWindow() {
        open(0);
        assertEquals(0, win.sharedQuery(MPI.PROC_NULL).byteSize());
    }

    @Test
    void storesAndPutsAreSeenByPlainLoads() {
        open(16);
        MemorySegment neighbour = win.sharedQuery(next);
        epoch(() -> {
            neighbour.set(JAVA_LONG, 0, 1 + rank);
            put(previous, 8, 10 + rank);
            win.flush(previous);
            win.sync();
            world.barrier();
            win.sync();
            assertEquals(1 + previous, load(0));
            assertEquals(10 + (next + 1) % size, neighbour.get(JAVA_LONG, 8));
        });
        win.free();
        assertThrows(IllegalStateException.class, () -> neighbour.get(JAVA_LONG, 0));
    }

    @Test
    void aCreatedWindowMayLieOverASharedOne() {
        open(8);
        Win over = watched(Win.create(local, 1, MPI.INFO_NULL, world));
        over.fence(0);
        over.putLong(next, 0, 1 + rank);
        over.fence(0);
        world.barrier();
        assertEquals(1 + rank, win.sharedQuery(next).get(JAVA_LONG, 0));
    }
}
