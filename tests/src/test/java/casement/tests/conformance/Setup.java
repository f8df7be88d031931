package casement.tests.conformance;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import mpi.junit.Placed;
import mpi.junit.Placement;

/** One cell of the matrix that the conformance suite runs over. */
record Setup(Placement placement, Flavour flavour, Memory memory) implements Placed {
    static final String EVERY = "casement.tests.conformance.Setup#every";
    static final String ONE_PER_PATH = "casement.tests.conformance.Setup#onePerPath";
    static final String DYNAMIC = "casement.tests.conformance.Setup#dynamic";
    static final String ONE_PER_PLACEMENT = "casement.tests.conformance.Setup#onePerPlacement";

    /** A new transport joins the suite by a line here. */
    private static final List<Placement> PLACEMENTS =
            List.of(
                    Placement.of(4),
                    Placement.of(2).with("osc", "tcp"),
                    Placement.of(2).onNodes(2),
                    Placement.of(4).onNodes(2));

    static Stream<Setup> every() {
        return PLACEMENTS.stream()
                .flatMap(placement ->
                        Stream.of(Flavour.values())
                                .flatMap(flavour ->
                                        Stream.of(Memory.values()).map(kind -> new Setup(placement, flavour, kind))))
                .filter(Setup::isPossible);
    }

    /**
     * Every flavour on every placement, with one kind of memory that peers can map and one that they cannot. Other
     * kinds change how bytes are copied, but not the way that an operation or a synchronisation takes. Two ranks on two
     * nodes take the same ways as two on one node with {@code osc=tcp}.
     */
    static Stream<Setup> onePerPath() {
        return every().filter(setup -> !setup.placement.equals(Placement.of(2).onNodes(2)))
                .filter(setup ->
                        setup.memory == Memory.LIBRARY
                                || setup.memory
                                        == (setup.flavour == Flavour.CREATE ? Memory.ARRAY : Memory.DIRECT_BUFFER));
    }

    static Stream<Setup> dynamic() {
        return every().filter(setup -> setup.flavour == Flavour.DYNAMIC);
    }

    /** For tests that make their own windows, or that never reach a window's memory. */
    static Stream<Setup> onePerPlacement() {
        return every().filter(setup -> setup.flavour == Flavour.ALLOCATE);
    }

    boolean sharesMemory() {
        return placement.nodes() == 1;
    }

    private boolean isPossible() {
        return switch (flavour) {
            case CREATE, DYNAMIC -> true;
            case ALLOCATE -> memory == Memory.LIBRARY;
            case SHARED -> memory == Memory.LIBRARY && sharesMemory();
        };
    }

    @Override
    public String toString() {
        return (flavour + " over " + memory).toLowerCase(Locale.ROOT) + ", " + placement;
    }
}
