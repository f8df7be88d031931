package casement.tests.model;

import casement.memory.LibraryMemory;
import casement.tests.conformance.Memory;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import mpi.MPI;
import mpi.Win;

/** A window of a random shape, and the model of its memory on every rank. */
final class Scene {
    private enum Flavour {
        ALLOCATE,
        CREATE,
        DYNAMIC,
        SHARED
    }

    /** Dynamic windows have the most paths, and created ones the next most. */
    private static final List<Flavour> ROTATION =
            List.of(Flavour.DYNAMIC, Flavour.CREATE, Flavour.ALLOCATE, Flavour.DYNAMIC, Flavour.CREATE, Flavour.SHARED);

    private static final int[] UNITS = {1, 1, 1, 2, 4, 8};

    final int rank = MPI.COMM_WORLD.getRank();
    final int size = MPI.COMM_WORLD.getSize();
    final Win win;
    final List<Area> areas = new ArrayList<>();

    /** Regions that have been detached. Their memory is kept, to see that it never changes again. */
    final List<Area> detached = new ArrayList<>();

    private final SplittableRandom random;
    private final Flavour flavour;
    private final List<Area> unannounced = new ArrayList<>();
    private final List<Runnable> cleanUp = new ArrayList<>();

    Scene(SplittableRandom random, int number) {
        this.random = random;
        Flavour next = ROTATION.get(number % ROTATION.size());
        flavour = next == Flavour.SHARED && !allShareMemory() ? Flavour.ALLOCATE : next;
        if (flavour == Flavour.DYNAMIC) {
            win = Win.createDynamic(MPI.INFO_NULL, MPI.COMM_WORLD);
            for (int i = 0; i < 2 * size; i++) {
                planAttach(i % size).run();
            }
            announceRegions();
        } else {
            for (int owner = 0; owner < size; owner++) {
                areas.add(newArea(owner, UNITS[random.nextInt(UNITS.length)]));
            }
            win = open(areas.get(rank));
        }
        win.setErrhandler(MPI.ERRORS_RETURN);
    }

    boolean isDynamic() {
        return flavour == Flavour.DYNAMIC;
    }

    /** Returns the attach of a new region, which rounds use once it is announced. It does nothing on other ranks. */
    Runnable planAttach(int owner) {
        Area area = newArea(owner, 1);
        unannounced.add(area);
        if (owner != rank) {
            return () -> {};
        }
        area.allocate(cleanUp::add);
        return () -> area.base = win.attach(area.memory);
    }

    /** Takes a region out of use, and returns its detach, which does nothing on other ranks. */
    Runnable planDetach(Area area) {
        areas.remove(area);
        detached.add(area);
        return area.owner == rank ? () -> win.detach(area.memory) : () -> {};
    }

    /** Attaches and detaches so many regions that the table which peers are reading has to move. */
    void churn(int regions) {
        MemorySegment memory = MemorySegment.ofBuffer(MPI.newByteBuffer(regions));
        IntStream.range(0, regions).forEach(i -> win.attach(memory.asSlice(i, 1)));
        IntStream.range(0, regions).forEach(i -> win.detach(memory.asSlice(i, 1)));
    }

    /** Tells every rank the displacements of the new regions. Collective. */
    void announceRegions() {
        long[] bases = unannounced.stream().mapToLong(area -> area.base).toArray();
        MPI.COMM_WORLD.allReduce(bases, bases.length, MPI.LONG, MPI.SUM);
        for (int i = 0; i < bases.length; i++) {
            unannounced.get(i).base = bases[i];
        }
        areas.addAll(unannounced);
        unannounced.clear();
    }

    void verify() {
        areas.forEach(Area::verify);
        detached.forEach(Area::verify);
    }

    void free() {
        win.free();
        if (flavour == Flavour.CREATE || flavour == Flavour.DYNAMIC) {
            verify();
        }
        cleanUp.forEach(Runnable::run);
    }

    private Win open(Area own) {
        if (flavour == Flavour.CREATE) {
            own.allocate(cleanUp::add);
            return Win.create(own.memory, own.unit, MPI.INFO_NULL, MPI.COMM_WORLD);
        }
        Win made =
                flavour == Flavour.SHARED
                        ? Win.allocateShared(own.expected.length, own.unit, MPI.INFO_NULL, MPI.COMM_WORLD)
                        : Win.allocate(own.expected.length, own.unit, MPI.INFO_NULL, MPI.COMM_WORLD);
        own.memory = made.memory();
        return made;
    }

    /** The large ones span several stripes, and make room for operations of many frames and for bulk payloads. */
    private Area newArea(int owner, int unit) {
        int bytes =
                switch (random.nextInt(12)) {
                    case 0 -> 0;
                    case 1, 2, 3, 4 -> random.nextInt(40_000, 160_000);
                    default -> random.nextInt(1, 5_000);
                };
        Memory kind = Memory.values()[random.nextInt(Memory.values().length)];
        boolean fromUser = flavour == Flavour.CREATE || flavour == Flavour.DYNAMIC;
        return new Area(owner, bytes, unit, fromUser ? kind : Memory.LIBRARY);
    }

    private boolean allShareMemory() {
        return size == 1 || IntStream.range(0, size).allMatch(LibraryMemory::shares);
    }

    @Override
    public String toString() {
        return flavour + " window of " + areas;
    }
}
