package suite;

import static suite.Harness.IS_TARGET;
import static suite.Harness.TARGET;
import static suite.Harness.WORLD;

import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.Consumer;
import mpi.MPI;
import mpi.Win;

/**
 * A window in which only the target has memory.
 *
 * @param base the displacement of its first byte
 */
record Exposed(Win win, long base) {
    static final List<String> FLAVOURS = List.of("allocate", "create", "dynamic");

    /** Makes a window of one of the {@link #FLAVOURS} for the cases, and frees it. */
    static void with(String flavour, long bytes, Consumer<Exposed> cases) {
        long own = IS_TARGET ? bytes : 0;
        if (flavour.equals("allocate")) {
            try (Win win = Win.allocate(own, 1, MPI.INFO_NULL, WORLD)) {
                cases.accept(new Exposed(win, 0));
            }
            return;
        }
        MemorySegment memory = MPI.allocMem(own);
        boolean dynamic = flavour.equals("dynamic");
        try (Win win =
                dynamic ? Win.createDynamic(MPI.INFO_NULL, WORLD) : Win.create(memory, 1, MPI.INFO_NULL, WORLD)) {
            long[] base = {dynamic && IS_TARGET ? win.attach(memory) : 0};
            WORLD.bcast(base, 1, MPI.LONG, TARGET);
            cases.accept(new Exposed(win, base[0]));
        }
        MPI.freeMem(memory);
    }

    /** Runs the cases on an allocated window, in an epoch to all ranks. */
    static void locked(long bytes, Consumer<Win> cases) {
        with(
                "allocate",
                bytes,
                exposed -> {
                    try (Win.Epoch epoch = exposed.win().lockAll(0)) {
                        cases.accept(exposed.win());
                    }
                });
    }
}
