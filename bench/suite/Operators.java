package suite;

import static suite.Harness.TARGET;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Locale;
import mpi.Datatype;
import mpi.MPI;
import mpi.Op;
import mpi.Win;

/** Every operator on every type that it is defined for: one element, three, and 4,000 bytes. */
final class Operators {
    private static final int BULK_BYTES = 4000;

    private record Named(String name, Op op) {}

    private static final List<Named> ANY = List.of(new Named("replace", MPI.REPLACE));
    private static final List<Named> ARITHMETIC = List.of(new Named("sum", MPI.SUM), new Named("prod", MPI.PROD));
    private static final List<Named> ORDERING = List.of(new Named("max", MPI.MAX), new Named("min", MPI.MIN));
    private static final List<Named> LOCATING =
            List.of(new Named("maxloc", MPI.MAXLOC), new Named("minloc", MPI.MINLOC));
    private static final List<Named> BITS =
            List.of(
                    new Named("land", MPI.LAND),
                    new Named("lor", MPI.LOR),
                    new Named("lxor", MPI.LXOR),
                    new Named("band", MPI.BAND),
                    new Named("bor", MPI.BOR),
                    new Named("bxor", MPI.BXOR));

    private final Harness harness;
    private final Win win;
    private final ByteBuffer data = Kind.library(BULK_BYTES);

    private Operators(Harness harness, Win win) {
        this.harness = harness;
        this.win = win;
    }

    static void run(Harness harness) {
        Exposed.locked(
                BULK_BYTES,
                win -> {
                    Operators cases = new Operators(harness, win);
                    cases.time(List.of(ARITHMETIC, ORDERING, ANY), MPI.DOUBLE, MPI.FLOAT);
                    cases.time(
                            List.of(ARITHMETIC, ORDERING, BITS, ANY),
                            MPI.LONG,
                            MPI.INT,
                            MPI.SHORT,
                            MPI.CHAR,
                            MPI.BYTE,
                            MPI.BOOLEAN);
                    cases.time(List.of(ARITHMETIC, ANY), MPI.DOUBLE_COMPLEX, MPI.FLOAT_COMPLEX);
                    cases.time(
                            List.of(LOCATING, ANY),
                            MPI.DOUBLE_INT,
                            MPI.FLOAT_INT,
                            MPI.LONG_INT,
                            MPI.INT2,
                            MPI.SHORT_INT);
                });
    }

    private void time(List<List<Named>> families, Datatype... types) {
        for (Datatype type : types) {
            String typeName = type.getName().replace("MPI_", "").toLowerCase(Locale.ROOT);
            for (Named named : families.stream().flatMap(List::stream).toList()) {
                Op op = named.op();
                for (int count : new int[] {1, 3, (int) (BULK_BYTES / type.byteExtent())}) {
                    harness.atOrigin(
                            "op/" + typeName + "/" + named.name(),
                            count * type.byteExtent(),
                            () -> {
                                win.accumulate(data, count, type, TARGET, 0, count, type, op);
                                win.flush(TARGET);
                            });
                }
            }
        }
    }
}
