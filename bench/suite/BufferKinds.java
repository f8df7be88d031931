package suite;

import static suite.Harness.TARGET;
import static suite.Harness.WORLD;

import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import mpi.MPI;
import mpi.Win;

/** Each kind of buffer, at sizes and offsets that nothing is tuned to. A "mixed" case passes all kinds in turn. */
final class BufferKinds {
    private static final int LARGEST = 64 << 20;
    private static final int[] SIZES = {1, 3, 8, 24, 1000, 100_000, LARGEST};
    private static final int ODD = 13;

    /** Enough buffers that no cache of recent ones can hold them. */
    private static final int MANY = 64;

    private final Harness harness;
    private final Win win;

    private BufferKinds(Harness harness, Win win) {
        this.harness = harness;
        this.win = win;
    }

    static void run(Harness harness) {
        Exposed.locked(
                LARGEST + ODD,
                win -> {
                    BufferKinds cases = new BufferKinds(harness, win);
                    for (int bytes : SIZES) {
                        cases.transfers(bytes);
                    }
                    for (int bytes : SIZES) {
                        cases.messages(bytes);
                    }
                });
    }

    private void transfers(int bytes) {
        int doubles = bytes / Double.BYTES;
        eachKind("put", bytes, false, buffer -> put(buffer, bytes, 0));
        time("put_odd/library", bytes, List.of(Kind.LIBRARY), false, buffer -> put(buffer, bytes, ODD));
        eachKind(
                "get",
                bytes,
                false,
                buffer -> {
                    win.get(buffer, bytes, MPI.BYTE, TARGET, 0, bytes, MPI.BYTE);
                    win.flush(TARGET);
                });
        if (doubles > 0) {
            eachKind("sum", bytes, false, buffer -> sum(buffer, doubles, 0));
            time("sum_odd/library", bytes, List.of(Kind.LIBRARY), false, buffer -> sum(buffer, doubles, ODD));
        }
    }

    private void put(Object buffer, int bytes, long displacement) {
        win.put(buffer, bytes, MPI.BYTE, TARGET, displacement, bytes, MPI.BYTE);
        win.flush(TARGET);
    }

    private void sum(Object buffer, int count, long displacement) {
        win.accumulate(buffer, count, MPI.DOUBLE, TARGET, displacement, count, MPI.DOUBLE, MPI.SUM);
        win.flush(TARGET);
    }

    private void messages(int bytes) {
        int doubles = bytes / Double.BYTES;
        eachKind("round_trip", bytes, true, buffer -> Headline.pingPong(buffer, buffer, bytes));
        eachKind("bcast", bytes, true, buffer -> WORLD.bcast(buffer, bytes, MPI.BYTE, 0));
        if (doubles > 0) {
            eachKind("allreduce", bytes, true, buffer -> WORLD.allReduce(buffer, doubles, MPI.DOUBLE, MPI.SUM));
        }
    }

    private void eachKind(String call, int bytes, boolean everywhere, Consumer<Object> step) {
        for (Kind kind : Kind.values()) {
            time(call + "/" + kind, bytes, List.of(kind), everywhere, step);
        }
        if (bytes < LARGEST) {
            time(call + "/mixed", bytes, List.of(Kind.values()), everywhere, step);
        }
        if (bytes <= 1000) {
            time(call + "/many_library", bytes, Collections.nCopies(MANY, Kind.LIBRARY), everywhere, step);
            time(call + "/many_arrays", bytes, Collections.nCopies(MANY, Kind.DOUBLE_ARRAY), everywhere, step);
        }
    }

    private void time(String name, int bytes, List<Kind> kinds, boolean everywhere, Consumer<Object> step) {
        if (!harness.wants("buffer/" + name, bytes)) {
            return;
        }
        try (Kind.Arenas arenas = new Kind.Arenas()) {
            Object[] buffers =
                    kinds.stream()
                            .filter(kind -> everywhere || Harness.IS_ORIGIN)
                            .map(kind -> kind.allocate(bytes, arenas))
                            .toArray();
            harness.loop(
                    "buffer/" + name,
                    bytes,
                    1,
                    times -> {
                        for (int i = 0, next = 0; i < times && buffers.length > 0; i++) {
                            step.accept(buffers[next]);
                            next = next + 1 < buffers.length ? next + 1 : 0;
                        }
                    });
        }
    }
}
