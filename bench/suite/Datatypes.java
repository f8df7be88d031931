package suite;

import static suite.Harness.TARGET;
import static suite.Harness.WORLD;

import java.util.List;
import java.util.Random;
import mpi.Datatype;
import mpi.MPI;
import mpi.Win;

/** Derived datatypes, of a few blocks and of a thousand. The other side is packed, except in "put_both". */
final class Datatypes {
    private static final int[] BLOCKS = {3, 1000};
    private static final int SPAN = 100_000;

    /** A derived type, and the items of another that hold the same elements without gaps. */
    private record Shape(String name, Datatype type, int packedCount, Datatype packed) {}

    private Datatypes() {}

    static void run(Harness harness) {
        Exposed.locked(
                SPAN,
                win -> {
                    for (int blocks : BLOCKS) {
                        for (Shape shape : List.of(vector(blocks), indexed(blocks), structs(blocks), nested(blocks))) {
                            shape.type().commit();
                            for (Kind kind : List.of(Kind.LIBRARY, Kind.DOUBLE_ARRAY)) {
                                try (Kind.Arenas arenas = new Kind.Arenas()) {
                                    time(harness, win, shape, kind, kind.allocate(SPAN, arenas));
                                }
                            }
                        }
                    }
                });
    }

    private static void time(Harness harness, Win win, Shape shape, Kind kind, Object buffer) {
        String name = "type/" + shape.name() + "/%s/" + kind;
        Datatype type = shape.type();
        Datatype packed = shape.packed();
        int count = shape.packedCount();
        long bytes = type.byteSize();
        harness.atOrigin(
                name.formatted("put"),
                bytes,
                () -> {
                    win.put(buffer, count, packed, TARGET, 0, 1, type);
                    win.flush(TARGET);
                });
        harness.atOrigin(
                name.formatted("get"),
                bytes,
                () -> {
                    win.get(buffer, count, packed, TARGET, 0, 1, type);
                    win.flush(TARGET);
                });
        harness.atOrigin(
                name.formatted("put_both"),
                bytes,
                () -> {
                    win.put(buffer, 1, type, TARGET, 0, 1, type);
                    win.flush(TARGET);
                });
        if (packed.equals(MPI.DOUBLE)) {
            harness.atOrigin(
                    name.formatted("sum"),
                    bytes,
                    () -> {
                        win.accumulate(buffer, count, packed, TARGET, 0, 1, type, MPI.SUM);
                        win.flush(TARGET);
                    });
            harness.atOrigin(
                    name.formatted("sum_both"),
                    bytes,
                    () -> {
                        win.accumulate(buffer, 1, type, TARGET, 0, 1, type, MPI.SUM);
                        win.flush(TARGET);
                    });
        }
        harness.everywhere(name.formatted("round_trip"), bytes, () -> roundTrip(buffer, type));
    }

    private static void roundTrip(Object buffer, Datatype type) {
        if (Harness.IS_ORIGIN) {
            WORLD.send(buffer, 1, type, TARGET, 0);
            WORLD.recv(buffer, 1, type, TARGET, 0);
        } else if (Harness.IS_TARGET) {
            WORLD.recv(buffer, 1, type, Harness.ORIGIN, 0);
            WORLD.send(buffer, 1, type, Harness.ORIGIN, 0);
        }
    }

    /** A column of a matrix. */
    private static Shape vector(int blocks) {
        return new Shape("vector", Datatype.createVector(blocks, 1, 3, MPI.DOUBLE), blocks, MPI.DOUBLE);
    }

    /** Blocks of one to three doubles, at irregular distances. */
    private static Shape indexed(int blocks) {
        Random random = new Random(1);
        int[] lengths = new int[blocks];
        int[] displacements = new int[blocks];
        int doubles = 0;
        for (int i = 0, at = 0; i < blocks; i++) {
            lengths[i] = 1 + random.nextInt(3);
            displacements[i] = at;
            at += lengths[i] + 1 + random.nextInt(3);
            doubles += lengths[i];
        }
        return new Shape("indexed", Datatype.createIndexed(lengths, displacements, MPI.DOUBLE), doubles, MPI.DOUBLE);
    }

    /** An array of {@code struct { int; double[2]; byte; }}. */
    private static Shape structs(int blocks) {
        int[] lengths = {1, 2, 1};
        Datatype[] fields = {MPI.INT, MPI.DOUBLE, MPI.BYTE};
        Datatype padded = Datatype.createStruct(lengths, new int[] {0, 8, 24}, fields);
        Datatype packed = Datatype.createResized(Datatype.createStruct(lengths, new int[] {0, 4, 20}, fields), 0, 21);
        packed.commit();
        return new Shape("struct", Datatype.createContiguous(blocks, padded), blocks, packed);
    }

    /** A face of a three-dimensional grid. */
    private static Shape nested(int blocks) {
        int side = (int) Math.ceil(Math.sqrt(blocks));
        Datatype column = Datatype.createVector(side, 1, 3, MPI.DOUBLE);
        Datatype face = Datatype.createHVector(side, 1, (3L * side + 1) * Double.BYTES, column);
        return new Shape("nested", face, side * side, MPI.DOUBLE);
    }
}
