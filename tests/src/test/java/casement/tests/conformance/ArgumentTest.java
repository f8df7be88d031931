package casement.tests.conformance;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import mpi.Datatype;
import mpi.MPI;
import mpi.Op;
import mpi.UserFunction;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.provider.MethodSource;

/** Arguments that are refused, with the error class and the handler, and odd ones that are legal. */
@MethodSource(Setup.ONE_PER_PATH)
class ArgumentTest extends WindowSuite {
    private static final Set<Call> ALL = EnumSet.allOf(Call.class);

    @BeforeEach
    void openWindow() {
        open(16);
    }

    private Call.Arguments arguments(Consumer<Call.Arguments> change) {
        Call.Arguments arguments = new Call.Arguments(next, at(next, 0));
        change.accept(arguments);
        return arguments;
    }

    private void assertRefused(int errorClass, Set<Call> calls, Consumer<Call.Arguments> spoil) {
        for (Call call : calls) {
            assertRaises(errorClass, Handler.WINDOW, () -> call.issue(win, arguments(spoil)), call);
        }
    }

    /** Runs the calls in an epoch, and checks that they left the window as it was. */
    private void withoutEffect(Sync sync, Runnable calls) {
        local.fill((byte) 0);
        epoch(sync, calls);
        assertArrayEquals(new long[2], localLongs());
    }

    @Test
    void countsRanksAndDisplacements() {
        withoutEffect(
                Sync.LOCK_ALL,
                () -> {
                    assertRefused(MPI.ERR_COUNT, Call.COUNTED, a -> a.count = -1);
                    assertRefused(MPI.ERR_COUNT, Call.COUNTED, a -> a.targetCount = -1);
                    assertRefused(MPI.ERR_RANK, ALL, a -> a.target = -5);
                    assertRefused(MPI.ERR_RANK, ALL, a -> a.target = size);
                    assertRaises(MPI.ERR_RANK, () -> win.fetchAndAdd(size, 0, 1));
                    assertRaises(MPI.ERR_RANK, () -> win.flush(size));
                    if (setup.flavour() != Flavour.DYNAMIC) {
                        assertRefused(MPI.ERR_DISP, ALL, a -> a.disp = -1);
                        assertRefused(MPI.ERR_RMA_RANGE, ALL, a -> a.disp = Long.MAX_VALUE - 3);
                    }
                });
        assertUsable();
    }

    @Test
    void datatypes() {
        Datatype uncommitted = freedLater(Datatype.createContiguous(1, MPI.LONG));
        Datatype derived = committed(Datatype.createContiguous(1, MPI.LONG));
        Datatype freed = committed(Datatype.createContiguous(1, MPI.LONG));
        freed.free();
        Datatype mixed =
                committed(
                        Datatype.createStruct(new int[] {1, 1}, new int[] {0, 4}, new Datatype[] {MPI.INT, MPI.FLOAT}));
        Set<Call> accumulates =
                EnumSet.of(Call.ACCUMULATE, Call.GET_ACCUMULATE, Call.R_ACCUMULATE, Call.R_GET_ACCUMULATE);
        withoutEffect(
                Sync.FENCE,
                () -> {
                    for (Datatype type : Arrays.asList(null, MPI.DATATYPE_NULL, uncommitted, freed)) {
                        assertRefused(MPI.ERR_TYPE, Call.COUNTED, a -> a.type = type);
                        assertRefused(MPI.ERR_TYPE, ALL, a -> a.targetType = type);
                    }
                    assertRefused(
                            MPI.ERR_TYPE,
                            EnumSet.of(Call.FETCH_AND_OP, Call.COMPARE_AND_SWAP),
                            a -> a.targetType = derived);
                    Stream.of(Model.values())
                            .filter(model -> !model.isInteger())
                            .forEach(model ->
                                    assertRefused(
                                            MPI.ERR_TYPE,
                                            Set.of(Call.COMPARE_AND_SWAP),
                                            a -> a.targetType = model.type()));
                    assertRefused(MPI.ERR_ARG, accumulates, a -> a.type = MPI.DOUBLE);
                    assertRefused(MPI.ERR_ARG, accumulates, a -> a.type = a.targetType = mixed);
                });
    }

    @Test
    void operators() {
        Op user = freedLater(new Op(new UserFunction() {}, true));
        withoutEffect(
                Sync.LOCK,
                () -> {
                    assertRefused(MPI.ERR_OP, Call.WITH_OPERATOR, a -> a.op = null);
                    assertRefused(MPI.ERR_OP, Call.WITH_OPERATOR, a -> a.op = user);
                    assertRefused(MPI.ERR_OP, EnumSet.of(Call.ACCUMULATE, Call.R_ACCUMULATE), a -> a.op = MPI.NO_OP);
                    for (Model model : Model.values()) {
                        Stream.of(Model.Operator.values())
                                .filter(operator -> !model.accepts(operator))
                                .forEach(operator ->
                                        assertRefused(
                                                MPI.ERR_OP,
                                                EnumSet.of(Call.ACCUMULATE, Call.FETCH_AND_OP),
                                                a -> {
                                                    a.type = a.targetType = model.type();
                                                    a.op = operator.op();
                                                }));
                    }
                });
    }

    @Test
    void buffers() {
        @SuppressWarnings("MustBeClosedChecker") // closing it is a step of the test
        Arena closed = Arena.ofConfined();
        MemorySegment gone = closed.allocate(8);
        closed.close();
        Set<Call> fetching = EnumSet.complementOf(EnumSet.of(Call.PUT, Call.R_PUT, Call.ACCUMULATE, Call.R_ACCUMULATE));
        withoutEffect(
                Sync.POST_START,
                () -> {
                    for (Object buffer :
                            Arrays.asList(
                                    null,
                                    new Long[] {1L},
                                    new long[1][1],
                                    "12345678",
                                    new byte[7],
                                    ByteBuffer.allocate(7),
                                    gone)) {
                        assertRefused(
                                MPI.ERR_BUFFER,
                                EnumSet.complementOf(EnumSet.of(Call.GET, Call.R_GET)),
                                a -> a.origin = buffer);
                        assertRefused(MPI.ERR_BUFFER, fetching, a -> a.result = buffer);
                    }
                    assertRefused(MPI.ERR_BUFFER, fetching, a -> a.result = MPI.newLongBuffer(1).asReadOnlyBuffer());
                    if (ByteOrder.nativeOrder() == ByteOrder.LITTLE_ENDIAN) {
                        assertRefused(
                                MPI.ERR_BUFFER, Call.WITH_OPERATOR, a -> a.origin = ByteBuffer.allocate(8).putLong(1));
                    }
                });
    }

    @Test
    void theReceivingSideMayNotBeSmaller() {
        withoutEffect(
                Sync.LOCK_ALL,
                () -> {
                    assertRefused(
                            MPI.ERR_TRUNCATE, EnumSet.of(Call.PUT, Call.R_PUT, Call.ACCUMULATE), a -> a.count = 2);
                    assertRefused(MPI.ERR_TRUNCATE, EnumSet.of(Call.GET, Call.R_GET), a -> a.targetCount = 2);
                });
    }

    @Test
    void synchronisationCalls() {
        for (int target : new int[] {-5, size}) {
            assertRaises(MPI.ERR_RANK, () -> win.lock(MPI.LOCK_SHARED, target, 0));
            assertRaises(MPI.ERR_RANK, () -> win.unlock(target));
        }
        assertRaises(MPI.ERR_LOCKTYPE, () -> win.lock(0, next, 0));
        assertRaises(MPI.ERR_LOCKTYPE, () -> win.lock(MPI.LOCK_SHARED | MPI.LOCK_EXCLUSIVE, next, 0));
        assertRaises(MPI.ERR_ASSERT, () -> win.fence(MPI.MODE_NOCHECK));
        assertRaises(MPI.ERR_ASSERT, () -> win.fence(1 << 10));
        assertRaises(MPI.ERR_ASSERT, () -> win.post(group(next), MPI.MODE_NOPRECEDE));
        assertRaises(MPI.ERR_ASSERT, () -> win.start(group(next), MPI.MODE_NOPUT));
        assertRaises(MPI.ERR_ASSERT, () -> win.lock(MPI.LOCK_SHARED, next, MPI.MODE_NOSTORE));
        assertRaises(MPI.ERR_ASSERT, () -> win.lockAll(MPI.MODE_NOSUCCEED));
        assertRaises(MPI.ERR_GROUP, () -> win.post(null, 0));
        assertRaises(MPI.ERR_GROUP, () -> win.start(null, 0));
        assertUsable();
    }

    @Test
    void callsForAnotherFlavour() {
        if (setup.flavour() == Flavour.DYNAMIC) {
            assertRaises(MPI.ERR_RMA_FLAVOR, () -> win.sharedQuery(rank));
        } else {
            assertRaises(MPI.ERR_RMA_FLAVOR, () -> win.attach(MemorySegment.ofArray(new long[1])));
            assertRaises(MPI.ERR_RMA_FLAVOR, () -> win.detach(local));
            assertRaises(MPI.ERR_RANK, () -> win.sharedQuery(size));
        }
    }

    @Test
    void procNullIsATargetThatNeedsNoEpochAndHasNoMemory() {
        Runnable everyCall =
                () -> {
                    for (Call call : ALL) {
                        Call.Arguments arguments = new Call.Arguments(MPI.PROC_NULL, 1000);
                        arguments.result = new long[] {9};
                        call.issue(win, arguments);
                        assertArrayEquals(new long[] {9}, (long[]) arguments.result, call.name());
                    }
                };
        everyCall.run();
        win.lock(MPI.LOCK_EXCLUSIVE, MPI.PROC_NULL, 0);
        win.flush(MPI.PROC_NULL);
        win.unlock(MPI.PROC_NULL);
        withoutEffect(Sync.FENCE, everyCall);
        withoutEffect(Sync.LOCK, everyCall);
    }

    @Test
    void nothingIsMovedOrCheckedForNoData() {
        Datatype empty = committed(Datatype.createContiguous(0, MPI.LONG));
        for (Sync sync : List.of(Sync.FENCE, Sync.LOCK)) {
            withoutEffect(
                    sync,
                    () ->
                            Call.COUNTED.forEach(call -> {
                                call.issue(
                                        win,
                                        arguments(a -> {
                                            a.origin = a.result = null;
                                            a.count = a.targetCount = 0;
                                            a.disp += 1000;
                                        }));
                                call.issue(win, arguments(a -> a.type = a.targetType = empty));
                            }));
        }
        withoutEffect(Sync.LOCK_ALL, () -> win.put(null, 0, MPI.INT, next, at(next, 0), 0, MPI.DOUBLE));
    }

    @Test
    void aFreedDuplicateOfAPredefinedTypeIsRefusedAlthoughItWasUsed() {
        Datatype twin = MPI.LONG.dup();
        epoch(() -> {
            Runnable addNothing = () -> win.accumulate(new long[1], 1, twin, next, at(next, 0), 1, twin, MPI.SUM);
            addNothing.run();
            twin.free();
            assertRaises(MPI.ERR_TYPE, addNothing::run);
        });
    }
}
