package casement.tests.model;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static org.junit.jupiter.api.Assertions.assertEquals;

import casement.tests.conformance.Model;
import casement.tests.conformance.Model.Operator;
import casement.tests.model.Slice.Pending;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import mpi.Datatype;
import mpi.MPI;
import mpi.Op;

/** Draws a round's legal operations: each is applied to the model at once, and becomes a step of its origin. */
final class Operations {
    private enum Call {
        PUT,
        GET,
        ACCUMULATE,
        GET_ACCUMULATE,
        /** A put of all but the last element, which takes the signal. */
        PUT_SIGNAL
    }

    /** What the model made of one call. */
    private record Transfer(
            Call call, Slice slice, int first, Shape shape, Operator operator, byte[] operands, byte[] old) {
        @Override
        public String toString() {
            return call + " " + operator + " of " + shape + " from element " + first + " of a " + slice;
        }
    }

    private static final int MAX_BURST = 200;
    private static final Shape ONE_LONG = Shape.dense(Model.LONG, 1);

    private final Round round;
    private final SplittableRandom random;
    private Slice slice;
    private int origin;
    private int thread;

    Operations(Round round, SplittableRandom random) {
        this.round = round;
        this.random = random;
    }

    void add(Slice slice, int origin, int thread) {
        this.slice = slice;
        this.origin = origin;
        this.thread = thread;
        switch (slice.use) {
            case PRIVATE -> addPrivate();
            case READ -> addTransfer(random.nextBoolean() ? Call.GET : Call.GET_ACCUMULATE, Operator.NO_OP);
            case COMBINED -> addTransfer(Call.ACCUMULATE, slice.combiner);
            case COUNTER -> addCounting(random.nextInt(20) == 0 ? random.nextInt(MAX_BURST) : 1);
            case LEDGER -> throw new AssertionError("actors use ledgers by themselves");
        }
    }

    /** Only accumulates may follow accumulates, and gets follow gets, without a flush in between. */
    private void addPrivate() {
        Pending next = List.of(Pending.PUT, Pending.GET, Pending.ATOMIC, Pending.ATOMIC).get(random.nextInt(4));
        Pending before = slice.pending;
        if (before != Pending.NOTHING && (!round.sync.isPassive() || random.nextBoolean())) {
            next = before;
        }
        if (before == Pending.PUT || (before != Pending.NOTHING && before != next)) {
            if (!round.sync.isPassive()) {
                return;
            }
            step("a flush", actor -> actor.flush(before == Pending.GET));
        }
        slice.pending = next;
        if (next == Pending.GET) {
            addTransfer(Call.GET, Operator.NO_OP);
        } else if (next == Pending.PUT) {
            boolean signals = slice.element == Model.LONG && slice.elements > 1 && random.nextInt(3) == 0;
            addTransfer(signals ? Call.PUT_SIGNAL : Call.PUT, Operator.REPLACE);
        } else if (slice.element.isInteger() && random.nextInt(6) == 0) {
            addCompareAndSwap();
        } else {
            boolean fetches = random.nextBoolean();
            addTransfer(fetches ? Call.GET_ACCUMULATE : Call.ACCUMULATE, slice.anyOperator(random, fetches));
        }
    }

    private void addTransfer(Call call, Operator operator) {
        int usable = call == Call.PUT_SIGNAL ? slice.elements - 1 : slice.elements;
        int most =
                switch (random.nextInt(32)) {
                    case 0 -> usable;
                    case 1, 2, 3, 4 -> 300;
                    default -> random.nextBoolean() ? 1 : 12;
                };
        int elements = 1 + random.nextInt(Math.min(most, usable));
        int first = random.nextBoolean() ? 0 : slice.pick(random, elements + slice.elements - usable);
        Shape shape = Shape.random(random, slice.element, elements, usable - first);
        byte[] operands = operator == Operator.NO_OP ? null : slice.values(random, elements);
        Transfer transfer =
                new Transfer(
                        call, slice, first, shape, operator, operands, slice.apply(operator, first, shape, operands));
        if (call == Call.PUT_SIGNAL) {
            slice.apply(Operator.SUM, usable, ONE_LONG, bytesOf(1));
        }
        round.operations++;
        step(
                transfer,
                actor -> {
                    if (!issueShortForm(actor, transfer)) {
                        issue(actor, transfer);
                    }
                });
    }

    private void issue(Actor actor, Transfer transfer) {
        List<Datatype> made = new ArrayList<>();
        Shape shape = transfer.shape;
        Shape from = ownShape(actor, shape);
        Shape into = ownShape(actor, shape);
        boolean returns = transfer.call == Call.GET || transfer.call == Call.GET_ACCUMULATE;
        Object data = transfer.operands == null ? null : actor.origin(from, transfer.operands).container();
        Object result = returns ? actor.result(into, transfer.old).container() : null;
        Datatype dataType = from.type(made);
        Datatype resultType = into.type(made);
        Datatype type = shape.type(made);
        int rank = transfer.slice.area.owner;
        long disp = transfer.slice.displacement(transfer.first);
        int count = shape.count();
        Op op = transfer.operator.op();
        if (transfer.call == Call.PUT_SIGNAL) {
            long word = transfer.slice.displacement(transfer.slice.elements - 1);
            round.mayReport(
                    () -> actor.win.putSignal(data, from.count(), dataType, rank, disp, count, type, word, 1, MPI.SUM));
            actor.completeCurrent();
        } else if (actor.random.nextInt(4) == 0) {
            actor.track(
                    switch (transfer.call) {
                        case PUT -> actor.win.rPut(data, from.count(), dataType, rank, disp, count, type);
                        case GET -> actor.win.rGet(result, into.count(), resultType, rank, disp, count, type);
                        case ACCUMULATE ->
                                actor.win.rAccumulate(data, from.count(), dataType, rank, disp, count, type, op);
                        default ->
                                actor.win.rGetAccumulate(
                                        data,
                                        from.count(),
                                        dataType,
                                        result,
                                        into.count(),
                                        resultType,
                                        rank,
                                        disp,
                                        count,
                                        type,
                                        op);
                    });
        } else {
            switch (transfer.call) {
                case PUT -> actor.win.put(data, from.count(), dataType, rank, disp, count, type);
                case GET -> actor.win.get(result, into.count(), resultType, rank, disp, count, type);
                case ACCUMULATE -> actor.win.accumulate(data, from.count(), dataType, rank, disp, count, type, op);
                default ->
                        actor.win.getAccumulate(
                                data,
                                from.count(),
                                dataType,
                                result,
                                into.count(),
                                resultType,
                                rank,
                                disp,
                                count,
                                type,
                                op);
            }
        }
        made.forEach(Datatype::free);
    }

    /** Sometimes uses {@code fetchAndOp} or a one-value form, where one does the same. */
    private static boolean issueShortForm(Actor actor, Transfer transfer) {
        boolean fetches = transfer.call == Call.GET_ACCUMULATE;
        boolean atomic = fetches || transfer.call == Call.ACCUMULATE;
        if (!atomic || !Arrays.equals(transfer.shape.places(), ONE_LONG.places()) || actor.random.nextInt(3) == 0) {
            return false;
        }
        int rank = transfer.slice.area.owner;
        long disp = transfer.slice.displacement(transfer.first);
        Model element = transfer.slice.element;
        Operator operator = transfer.operator;
        if (element == Model.LONG && operator == Operator.NO_OP) {
            assertEquals(longOf(transfer.old), actor.win.getLong(rank, disp));
        } else if (element == Model.LONG && operator == Operator.SUM && fetches) {
            assertEquals(longOf(transfer.old), actor.win.fetchAndAdd(rank, disp, longOf(transfer.operands)));
        } else if (element == Model.LONG && operator == Operator.SUM) {
            actor.win.addLong(rank, disp, longOf(transfer.operands));
        } else if (element == Model.LONG && operator == Operator.REPLACE && !fetches) {
            actor.win.putLong(rank, disp, longOf(transfer.operands));
        } else if (fetches) {
            Shape one = Shape.dense(element, 1);
            Object data = transfer.operands == null ? null : actor.origin(one, transfer.operands).container();
            Object result = actor.result(one, transfer.old).container();
            actor.win.fetchAndOp(data, result, element.type(), rank, disp, operator.op());
        } else {
            return false;
        }
        return true;
    }

    private void addCompareAndSwap() {
        Slice at = slice;
        Shape one = Shape.dense(at.element, 1);
        int index = at.pick(random, 1);
        byte[] old = at.apply(Operator.NO_OP, index, one, null);
        byte[] compare = random.nextBoolean() ? old : at.values(random, 1);
        byte[] value = at.values(random, 1);
        if (Arrays.equals(old, compare)) {
            at.apply(Operator.REPLACE, index, one, value);
        }
        round.operations++;
        step(
                List.of("compareAndSwap", index, at),
                actor ->
                        actor.win.compareAndSwap(
                                actor.origin(one, value).container(),
                                actor.origin(one, compare).container(),
                                actor.result(one, old).container(),
                                at.element.type(),
                                at.area.owner,
                                at.displacement(index)));
    }

    private void addCounting(int times) {
        Slice counter = slice;
        long modelHashes = 0;
        for (int i = 0; i < times; i++) {
            modelHashes += hash(longOf(counter.apply(Operator.SUM, 0, ONE_LONG, bytesOf(1))));
        }
        long share = modelHashes;
        round.operations += times;
        step(
                List.of("counting", counter),
                actor -> {
                    long[] one = {1};
                    round.fetchedHashes.addAndGet(-share);
                    for (int i = 0; i < times; i++) {
                        long[] old = new long[1];
                        actor.win.fetchAndOp(one, old, MPI.LONG, counter.area.owner, counter.displacement(0), MPI.SUM);
                        actor.whenComplete(() -> round.fetchedHashes.addAndGet(hash(old[0])));
                    }
                });
    }

    private void step(Object description, Consumer<Actor> action) {
        round.add(origin, thread, slice.area.owner, description, action);
    }

    private static Shape ownShape(Actor actor, Shape target) {
        int elements = target.places().length;
        return actor.random.nextBoolean()
                ? Shape.dense(target.element(), elements)
                : Shape.random(actor.random, target.element(), elements, 2 * elements + 4);
    }

    private static long hash(long value) {
        return new SplittableRandom(value).nextLong();
    }

    private static long longOf(byte[] bytes) {
        return MemorySegment.ofArray(bytes).get(JAVA_LONG_UNALIGNED, 0);
    }

    private static byte[] bytesOf(long value) {
        byte[] bytes = new byte[Long.BYTES];
        MemorySegment.ofArray(bytes).set(JAVA_LONG_UNALIGNED, 0, value);
        return bytes;
    }
}
