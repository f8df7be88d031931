package casement.tests.model;

import static casement.tests.Errors.assertError;

import java.util.SplittableRandom;
import java.util.function.Consumer;
import mpi.Datatype;
import mpi.MPI;
import mpi.Win;

/** Draws a round's illegal calls. Each must give its error, and the model does not change. */
final class Misuse {
    /** A call that is wrong in one way. The buffer has 16 bytes. */
    private interface BadCall {
        void make(Win win, Object buffer, int rank, long disp);
    }

    private record Fault(String name, int errorClass, BadCall call) {}

    private static final Fault[] FAULTS = {
        new Fault("a bad rank", MPI.ERR_RANK, (win, data, _, disp) -> win.put(data, 1, MPI.INT, -5, disp, 1, MPI.INT)),
        new Fault(
                "a negative count",
                MPI.ERR_COUNT,
                (win, data, rank, disp) -> win.get(data, -1, MPI.INT, rank, disp, -1, MPI.INT)),
        new Fault(
                "an operator for other types",
                MPI.ERR_OP,
                (win, data, rank, disp) -> win.accumulate(data, 1, MPI.FLOAT, rank, disp, 1, MPI.FLOAT, MPI.BXOR)),
        new Fault(
                "mixed types",
                MPI.ERR_ARG,
                (win, data, rank, disp) -> win.accumulate(data, 1, MPI.INT, rank, disp, 1, MPI.FLOAT, MPI.SUM)),
        new Fault(
                "a short buffer",
                MPI.ERR_BUFFER,
                (win, data, rank, disp) -> win.put(data, 17, MPI.BYTE, rank, disp, 17, MPI.BYTE)),
        new Fault(
                "a short target",
                MPI.ERR_TRUNCATE,
                (win, data, rank, disp) -> win.put(data, 2, MPI.BYTE, rank, disp, 1, MPI.BYTE)),
        new Fault(
                "a swap of doubles",
                MPI.ERR_TYPE,
                (win, data, rank, disp) -> win.compareAndSwap(data, data, data, MPI.DOUBLE, rank, disp))
    };

    private final Round round;
    private final SplittableRandom random;

    /** A flush reports one error for any number, so a rank makes only one call per round whose error may come late. */
    private final boolean[] hasLateError;

    Misuse(Round round, SplittableRandom random) {
        this.round = round;
        this.random = random;
        this.hasLateError = new boolean[round.scene.size];
    }

    void add(Area area, int origin, int thread) {
        round.misuses++;
        int choice = random.nextInt(4);
        boolean late = round.scene.isDynamic();
        if (choice == 0) {
            round.add(origin, thread, area.owner, "a call for another epoch", this::callOutOfTurn);
        } else if (choice == 1 || (late && hasLateError[origin])) {
            Fault fault = FAULTS[random.nextInt(FAULTS.length)];
            round.add(
                    origin,
                    thread,
                    area.owner,
                    fault.name + " for " + area,
                    actor -> {
                        Object buffer = actor.untouchable(16).container();
                        assertError(fault.errorClass, () -> fault.call.make(actor.win, buffer, area.owner, area.base));
                    });
        } else {
            hasLateError[origin] = late;
            Consumer<Actor> access = outOfRange(area);
            round.add(
                    origin,
                    thread,
                    area.owner,
                    "an access outside " + area,
                    actor -> {
                        if (late) {
                            round.errorIsDue.set(true);
                            round.mayReport(() -> access.accept(actor));
                        } else {
                            assertError(MPI.ERR_RMA_RANGE, () -> access.accept(actor));
                        }
                    });
        }
    }

    private void callOutOfTurn(Actor actor) {
        Win win = actor.win;
        assertError(MPI.ERR_RMA_SYNC, round.sync == Round.Sync.POST_START ? win::unlockAll : win::complete);
        assertError(MPI.ERR_RMA_SYNC, round.sync.isPassive() ? () -> win.fence(0) : win::flushAll);
    }

    /** An access that ends just past the area, or starts just before a region, or lies in one that is detached. */
    private Consumer<Actor> outOfRange(Area area) {
        int size = area.expected.length;
        int inside = random.nextInt(1 + Math.min(size, random.nextBoolean() ? 7 : size));
        int start = (size - inside) / area.unit * area.unit;
        Area gone =
                round.stale.stream()
                        .filter(region -> region.owner == area.owner && region.expected.length > 0)
                        .reduce(null, (_, later) -> later);
        int place = round.scene.isDynamic() ? random.nextInt(3) : 0;
        if (place == 1 && gone != null) {
            return access(area.owner, gone.base, Math.min(inside + 1, gone.expected.length));
        }
        return place == 2
                ? access(area.owner, area.base - 1, inside + 1)
                : access(area.owner, area.displacement(start), size - start + 1);
    }

    private Consumer<Actor> access(int rank, long disp, int bytes) {
        int form = random.nextInt(5);
        return actor -> {
            Object data = actor.untouchable(bytes).container();
            Win win = actor.win;
            switch (form) {
                case 0 -> win.put(data, bytes, MPI.BYTE, rank, disp, bytes, MPI.BYTE);
                case 1 -> win.get(data, bytes, MPI.BYTE, rank, disp, bytes, MPI.BYTE);
                case 2 -> win.accumulate(data, bytes, MPI.BYTE, rank, disp, bytes, MPI.BYTE, MPI.BXOR);
                case 3 ->
                        win.getAccumulate(null, 0, null, data, bytes, MPI.BYTE, rank, disp, bytes, MPI.BYTE, MPI.NO_OP);
                default -> {
                    int blocks = Math.min(2, bytes);
                    try (Datatype ends = Datatype.createVector(blocks, 1, bytes - 1, MPI.BYTE)) {
                        ends.commit();
                        win.put(data, blocks, MPI.BYTE, rank, disp, 1, ends);
                    }
                }
            }
        };
    }
}
