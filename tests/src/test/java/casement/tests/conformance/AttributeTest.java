package casement.tests.conformance;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;

import java.nio.ByteBuffer;
import java.util.stream.IntStream;
import mpi.Group;
import mpi.Info;
import mpi.MPI;
import mpi.Win;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.provider.MethodSource;

/** What a window says about itself: attributes, name, group, hints and shared parts. */
@MethodSource(Setup.ONE_PER_PATH)
class AttributeTest extends WindowSuite {
    @Test
    void predefinedAttributesDescribeThisRanksPartAndAreReadOnly() {
        open(24 + 8L * rank, 4 + rank, MPI.INFO_NULL);
        boolean dynamic = setup.flavour() == Flavour.DYNAMIC;
        assertEquals(dynamic ? 0 : 24 + 8 * rank, win.getAttr(MPI.WIN_SIZE));
        assertEquals(dynamic ? 1 : 4 + rank, win.getAttr(MPI.WIN_DISP_UNIT));
        assertEquals(dynamic ? 0L : local.address(), win.getAttr(MPI.WIN_BASE));
        assertEquals(setup.flavour().code(), win.getAttr(MPI.WIN_CREATE_FLAVOR));
        assertEquals(0, win.getAttr(MPI.WIN_MODEL));
        assertRaises(MPI.ERR_KEYVAL, () -> win.setAttr(MPI.WIN_SIZE, 1));
        assertRaises(MPI.ERR_KEYVAL, () -> win.deleteAttr(MPI.WIN_BASE));
        assertRaises(MPI.ERR_KEYVAL, () -> win.getAttr(MPI.KEYVAL_INVALID));
        assertEquals(MPI.IDENT, Group.compare(freedLater(win.getGroup()), freedLater(world.getGroup())));
    }

    @Test
    void aDisplacementCountsInTheTargetsUnit() {
        open(64, 1 + rank, MPI.INFO_NULL);
        epoch(() -> put(next, 5, -1));
        int first = setup.flavour() == Flavour.DYNAMIC ? 5 : 5 * (1 + rank);
        assertArrayEquals(ByteBuffer.allocate(64).putLong(first, -1).array(), localBytes());
        // Scaled by the last rank's unit, this overflows.
        assertRaises(MPI.ERR_RMA_RANGE, () -> epoch(() -> win.putLong(size - 1, 1L << 62, 1)));
    }

    @Test
    void userAttributesHoldTheObjectItself() {
        open(0);
        int[] keys = {Win.createKeyval(), Win.createKeyval(), Win.createKeyval()};
        Object[] values = {new Object(), new Object(), new Object()};
        for (int i : new int[] {2, 0, 1}) {
            assertNull(win.getAttr(keys[i]));
            win.setAttr(keys[i], values[i]);
        }
        win.deleteAttr(keys[0]);
        assertNull(win.getAttr(keys[0]));
        assertSame(values[1], win.getAttr(keys[1]));
        IntStream.of(keys).forEach(Win::freeKeyval);
        assertSame(values[2], win.getAttr(keys[2]));
    }

    @Test
    void theNameStartsEmptyAndErrorsCarryItWithTheCallAndTheValues() {
        open(8);
        assertEquals("", win.getName());
        win.setName("halo %s");
        assertEquals("halo %s", win.getName());
        assertThat(assertRaises(MPI.ERR_RANK, () -> win.put(new long[1], 1, MPI.LONG, 4711, 0, 1, MPI.LONG)))
                .hasMessageContainingAll("Win.put", "rank " + rank, "4711");
    }

    @Test
    void hintsHaveDefaultsAndChangeOneAtATime() {
        open(8, 1, info("no_such_hint", "1"));
        Info defaults = freedLater(win.getInfo());
        assertEquals("false", defaults.get("no_locks"));
        assertEquals("rar,raw,war,waw", defaults.get("accumulate_ordering"));
        assertEquals("same_op_no_op", defaults.get("accumulate_ops"));
        assertNull(defaults.get("no_such_hint"));
        assertRaises(MPI.ERR_INFO, () -> win.setInfo(null));

        win.setInfo(info("no_locks", "true"));
        win.setInfo(info("same_size", "true"));
        assertEquals("true", freedLater(win.getInfo()).get("no_locks"));
        assertEquals("false", defaults.get("no_locks"));
    }

    @Test
    void noLocksRefusesLocks() {
        open(8, 1, info("no_locks", "true"));
        assertRaises(MPI.ERR_RMA_SYNC, () -> win.lock(MPI.LOCK_SHARED, next, 0));
        assertRaises(MPI.ERR_RMA_SYNC, () -> win.lockAll(0));
        epoch(Sync.FENCE, () -> put(next, 0, 1));
        assertEquals(1, load(0));
    }

    @Test
    void aPartThatCannotBeReachedDirectlyIsEmptyAndAnyOtherIsTheRealOne() {
        if (setup.flavour() == Flavour.DYNAMIC) {
            open(8);
            assertEquals(0, win.memory().byteSize());
            return;
        }
        open(8);
        store(0, 30 + rank);
        world.barrier();
        assertEquals(30 + rank, win.sharedQuery(rank).get(JAVA_LONG_UNALIGNED, 0));
        long[] seen = win.sharedQuery(next).toArray(JAVA_LONG_UNALIGNED);
        int perNode = size / setup.placement().nodes();
        boolean mapped =
                setup.flavour() == Flavour.SHARED
                        || (rank / perNode == next / perNode
                                && setup.memory() == Memory.LIBRARY
                                && !setup.placement().settings().containsKey("osc"));
        assertArrayEquals(mapped ? new long[] {30 + next} : new long[0], seen);
    }
}
