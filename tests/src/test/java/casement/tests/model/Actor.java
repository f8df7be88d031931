package casement.tests.model;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import mpi.MPI;
import mpi.Request;
import mpi.Win;

/** One thread of this rank in one round: it takes its steps, and checks each result as early as MPI promises it. */
final class Actor implements Runnable {
    /** @param target the rank that must be in the epoch, or {@code PROC_NULL} */
    record Step(int target, Object description, Consumer<Actor> action) {}

    /** A user's buffer of some kind, and its bytes. */
    record Buffer(Object container, MemorySegment memory) {}

    private record Check(int target, Object description, Runnable action) {}

    private static final byte UNTOUCHED = 0x77;
    private static final int MAX_STEPS_PER_LOCK = 24;

    final Win win;

    /** For choices that do not change what the model predicts. */
    final SplittableRandom random;

    private final Round round;
    private final List<Step> steps = new ArrayList<>();
    private final List<Check> checks = new ArrayList<>();

    /** Null except on the main thread, which is the one that closes the epoch. */
    private final Arena confined;

    private Step current;

    @SuppressWarnings("MustBeClosedChecker") // finish() closes the arena
    Actor(Round round, int thread, SplittableRandom random) {
        this.round = round;
        this.win = round.scene.win;
        this.random = random;
        this.confined = thread == 0 ? Arena.ofConfined() : null;
    }

    void add(Step step) {
        steps.add(step);
    }

    void addAnywhere(Runnable localCall) {
        steps.add(random.nextInt(steps.size() + 1), new Step(MPI.PROC_NULL, "attach or detach", _ -> localCall.run()));
    }

    @Override
    public void run() {
        if (round.sync != Round.Sync.LOCKS) {
            steps.forEach(this::take);
            return;
        }
        for (int from = 0, to; from < steps.size(); from = to) {
            to = Math.min(steps.size(), from + 1 + random.nextInt(MAX_STEPS_PER_LOCK));
            takeUnderLocks(steps.subList(from, to));
        }
    }

    /** The epoch is closed, so everything is complete. */
    void finish() {
        checks.forEach(Actor::run);
        checks.clear();
        if (confined != null && confined.scope().isAlive()) {
            confined.close();
        }
    }

    /** A buffer of a random kind with data in a shape. It is overwritten once the operation is locally complete. */
    Buffer origin(Shape shape, byte[] data) {
        Buffer buffer = buffer(shape.span());
        shape.scatter(data, buffer.memory);
        whenComplete(() -> buffer.memory.fill((byte) -1));
        return buffer;
    }

    /** A buffer that must hold these elements, and nothing else new, once the operation is locally complete. */
    Buffer result(Shape shape, byte[] expected) {
        Buffer buffer = buffer(shape.span());
        if (!shape.element().isInteger()) {
            // Nothing writes a pair's padding, which is zero in the model.
            shape.scatter(new byte[expected.length], buffer.memory);
        }
        byte[] after = buffer.memory.toArray(JAVA_BYTE);
        shape.scatter(expected, MemorySegment.ofArray(after));
        whenComplete(() -> assertArrayEquals(after, buffer.memory.toArray(JAVA_BYTE), "the result, as " + shape));
        return buffer;
    }

    /** A buffer that no operation may change. */
    Buffer untouchable(int bytes) {
        Buffer buffer = buffer(bytes);
        byte[] before = buffer.memory.toArray(JAVA_BYTE);
        whenComplete(() -> assertArrayEquals(before, buffer.memory.toArray(JAVA_BYTE), "a refused call's buffer"));
        return buffer;
    }

    /** Runs a check once the current step is locally complete. */
    void whenComplete(Runnable check) {
        checks.add(new Check(current.target, current.description, check));
    }

    /** Completes the current step's request now, or after a flush, or never. */
    void track(Request request) {
        switch (random.nextInt(4)) {
            case 0 -> request.free();
            case 1 -> whenComplete(request::waitFor);
            default -> {
                request.waitFor();
                completeCurrent();
            }
        }
    }

    /** The current step is locally complete already. */
    void completeCurrent() {
        while (!checks.isEmpty() && checks.getLast().description == current.description) {
            run(checks.removeLast());
        }
    }

    /** Flushes the current step's target, by one of the calls that do. */
    void flush(boolean local) {
        int target = current.target;
        // Under locks, flushing all would overlap with other threads' unlocks.
        boolean all = (round.sync == Round.Sync.LOCK_ALL || round.threads == 1) && random.nextInt(4) == 0;
        if (all) {
            round.mayReport(local ? win::flushLocalAll : win::flushAll);
        } else {
            round.mayReport(local ? () -> win.flushLocal(target) : () -> win.flush(target));
        }
        completed(target);
    }

    private void take(Step step) {
        current = step;
        try {
            if (round.level == Threads.SERIALIZED) {
                synchronized (round) {
                    step.action.accept(this);
                }
            } else {
                step.action.accept(this);
            }
        } catch (RuntimeException | AssertionError failure) {
            throw new AssertionError("in " + step.description, failure);
        }
    }

    /** A lone thread may hold several locks, since all ranks take them in ascending order. */
    private void takeUnderLocks(List<Step> some) {
        boolean nested = round.threads == 1 && random.nextBoolean();
        List<Integer> held = new ArrayList<>();
        Map<Integer, List<Step>> byTarget =
                some.stream().collect(Collectors.groupingBy(Step::target, TreeMap::new, Collectors.toList()));
        byTarget.forEach((target, its) -> {
            boolean exclusive = random.nextBoolean();
            win.lock(exclusive ? MPI.LOCK_EXCLUSIVE : MPI.LOCK_SHARED, target, 0);
            its.forEach(this::take);
            if (target != MPI.PROC_NULL && round.ledgers[target] != null && random.nextBoolean()) {
                take(new Step(target, round.ledgers[target], _ -> useLedger(round.ledgers[target], exclusive)));
            }
            held.add(target);
            if (!nested) {
                unlock(held.removeLast());
            }
        });
        held.reversed().forEach(this::unlock);
    }

    private void unlock(int target) {
        round.mayReport(() -> win.unlock(target));
        completed(target);
    }

    private void useLedger(Slice ledger, boolean exclusive) {
        int target = ledger.area.owner;
        long[] both = new long[2];
        win.get(both, 2, MPI.LONG, target, ledger.displacement(0), 2, MPI.LONG);
        flush(true);
        assertEquals(both[0], both[1], "another rank is in the middle of its exclusive lock");
        if (exclusive) {
            long[] raised = {both[0] + 1};
            win.put(raised, 1, MPI.LONG, target, ledger.displacement(0), 1, MPI.LONG);
            flush(false);
            win.put(raised, 1, MPI.LONG, target, ledger.displacement(1), 1, MPI.LONG);
            round.ledgerEntries.incrementAndGet(target);
        }
    }

    private void completed(int target) {
        checks.removeIf(check -> {
            if (check.target == target) {
                run(check);
            }
            return check.target == target;
        });
    }

    private static void run(Check check) {
        try {
            check.action.run();
        } catch (RuntimeException | AssertionError failure) {
            throw new AssertionError("after " + check.description, failure);
        }
    }

    private Buffer buffer(int bytes) {
        Object container =
                switch (random.nextInt(8)) {
                    case 0 -> new byte[bytes];
                    case 1 -> new long[Math.ceilDiv(bytes, Long.BYTES)];
                    case 2 -> ByteBuffer.allocate(bytes).order(ByteOrder.nativeOrder());
                    case 3 -> ByteBuffer.allocateDirect(bytes).order(ByteOrder.nativeOrder());
                    case 4 -> (confined != null ? confined : Arena.ofAuto()).allocate(bytes);
                    case 5 -> MPI.newByteBuffer(bytes);
                    default -> MemorySegment.ofBuffer(MPI.newByteBuffer(bytes + 1)).asSlice(1);
                };
        MemorySegment memory =
                switch (container) {
                    case byte[] array -> MemorySegment.ofArray(array);
                    case long[] array -> MemorySegment.ofArray(array);
                    case ByteBuffer nio -> MemorySegment.ofBuffer(nio);
                    default -> (MemorySegment) container;
                };
        return new Buffer(container, memory.fill(UNTOUCHED));
    }
}
