package casement.tests.conformance;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import mpi.Datatype;
import mpi.MPI;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.provider.MethodSource;

/** Every predefined operator on every predefined datatype, against the {@link Model}. */
@MethodSource(Setup.ONE_PER_PATH)
class OperatorTest extends WindowSuite {
    /** More than a vector holds, and not a multiple of it. */
    private static final int COUNT = 67;

    /** Odd, so that most elements are unaligned. */
    private static final int SLOT = 16 * COUNT + 1;

    /** One accumulate, with a slot of the window to itself. */
    private record Case(Model model, Model.Operator operator, int count, long offset) {
        byte[] initial() {
            return model.sample(offset, count);
        }

        byte[] operand() {
            return model.sample(~offset, count);
        }
    }

    private interface Accumulate {
        void issue(Case test, byte[] result);
    }

    /** Runs every legal case in one epoch, then checks what each left at the target and what it fetched. */
    private void check(int count, boolean fetches, Accumulate accumulate) {
        List<Case> cases = new ArrayList<>();
        for (Model model : Model.values()) {
            Stream.of(Model.Operator.values())
                    .filter(operator -> model.accepts(operator) && (fetches || operator != Model.Operator.NO_OP))
                    .forEach(operator -> cases.add(new Case(model, operator, count, (long) SLOT * cases.size())));
        }
        open((long) SLOT * cases.size());
        cases.forEach(test -> local.asSlice(test.offset).copyFrom(MemorySegment.ofArray(test.initial())));
        List<byte[]> results = cases.stream().map(test -> new byte[count * test.model.extent()]).toList();
        epoch(() -> IntStream.range(0, cases.size()).forEach(i -> accumulate.issue(cases.get(i), results.get(i))));
        for (int i = 0; i < cases.size(); i++) {
            Case test = cases.get(i);
            byte[] expected = test.model.apply(test.operator, test.initial(), test.operand());
            assertArrayEquals(
                    Arrays.copyOf(expected, SLOT), local.asSlice(test.offset, SLOT).toArray(JAVA_BYTE), test::toString);
            if (fetches) {
                assertArrayEquals(test.initial(), results.get(i), test::toString);
            }
        }
    }

    @Test
    void accumulate() {
        for (int count : new int[] {1, COUNT}) {
            check(
                    count,
                    false,
                    (test, _) -> {
                        Datatype type = test.model.type();
                        win.accumulate(
                                test.operand(),
                                count,
                                type,
                                next,
                                at(next, test.offset),
                                count,
                                type,
                                test.operator.op());
                    });
        }
    }

    @Test
    void getAccumulate() {
        check(
                COUNT,
                true,
                (test, result) -> {
                    Datatype type = test.model.type();
                    win.getAccumulate(
                            test.operand(),
                            COUNT,
                            type,
                            result,
                            COUNT,
                            type,
                            next,
                            at(next, test.offset),
                            COUNT,
                            type,
                            test.operator.op());
                });
    }

    @Test
    void fetchAndOp() {
        check(
                1,
                true,
                (test, result) ->
                        win.fetchAndOp(
                                test.operand(),
                                result,
                                test.model.type(),
                                next,
                                at(next, test.offset),
                                test.operator.op()));
    }

    @Test
    void compareAndSwapReturnsTheOldValueWhetherOrNotItSwaps() {
        open(10);
        for (Model model : Stream.of(Model.values()).filter(Model::isInteger).toList()) {
            int width = model.extent();
            byte[] value = pattern(width, width);
            byte[] almost = value.clone();
            almost[width - 1] ^= 1;
            byte[][] old = {pattern(0, width), pattern(0, width)};
            local.fill((byte) 0);
            epoch(() -> {
                win.compareAndSwap(value, new byte[width], old[0], model.type(), next, at(next, 1));
                win.compareAndSwap(new byte[width], almost, old[1], model.type(), next, at(next, 1));
            });
            assertArrayEquals(new byte[][] {new byte[width], value}, old, model.name());
            assertArrayEquals(ByteBuffer.allocate(10).put(1, value).array(), localBytes(), model.name());
        }
    }

    @Test
    void noOpIgnoresItsOrigin() {
        open(8);
        store(0, 70 + rank);
        long[][] got = new long[3][1];
        epoch(() -> {
            win.getAccumulate(
                    null, 0, MPI.DATATYPE_NULL, got[0], 1, MPI.LONG, next, at(next, 0), 1, MPI.LONG, MPI.NO_OP);
            win.rGetAccumulate(null, 0, null, got[1], 1, MPI.LONG, next, at(next, 0), 1, MPI.LONG, MPI.NO_OP).waitFor();
            win.fetchAndOp(null, got[2], MPI.LONG, next, at(next, 0), MPI.NO_OP);
        });
        assertArrayEquals(new long[][] {{70 + next}, {70 + next}, {70 + next}}, got);
        assertEquals(70 + rank, load(0));
    }
}
