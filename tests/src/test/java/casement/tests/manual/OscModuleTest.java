package casement.tests.manual;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import casement.error.ErrorClass;
import casement.osc.Endpoint;
import casement.osc.Network;
import casement.osc.Offer;
import casement.osc.OscComponent;
import casement.osc.OscModule;
import casement.osc.WindowContext;
import casement.tests.Launch;
import casement.tests.Run;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import mpi.Errhandler;
import mpi.MPI;
import mpi.MPIException;
import mpi.Win;
import mpi.junit.Placement;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The module of {@code examples/osc-module}, in a jar of its own, beside the built-in ones. */
class OscModuleTest {
    private static final String SERVICES = "META-INF/services/" + OscComponent.class.getName();

    @TempDir static Path directory;

    private static Path jar;

    @BeforeAll
    static void buildTheJar() throws IOException, URISyntaxException {
        Path module = Run.ROOT.resolve("examples/osc-module");
        Path classes = directory.resolve("classes");
        Path core = Path.of(OscComponent.class.getProtectionDomain().getCodeSource().getLocation().toURI());
        try (Stream<Path> sources = Files.list(module.resolve("tally"))) {
            Javac.compile(sources.toList(), core.toString(), classes);
        }
        jar = directory.resolve("tally.jar");
        String[] arguments = {"-cf", jar.toString(), "-C", classes.toString(), ".", "-C", module.toString(), SERVICES};
        assertThat(ToolProvider.findFirst("jar").orElseThrow().run(System.out, System.err, arguments)).isZero();
    }

    private static Run addToEveryRank(Placement placement) {
        return Launch.brief(placement).using(jar).run(AddToEveryRank.class);
    }

    @Test
    void itIsFoundAndServesTheRanksForWhichItOffersMost() {
        Run run = addToEveryRank(Placement.of(3).onNodes(2).with("osc_verbose", "1"));

        assertThat(run.succeeded().lines())
                .containsExactlyInAnyOrder("tally: rank 0 made 2 operations", "tally: rank 1 made 2 operations");
        assertThat(run.err().lines())
                .hasSize(9)
                .anySatisfy(line -> assertThat(line).contains("rank 0 reaches rank 0 by self"))
                .anySatisfy(line ->
                        assertThat(line)
                                .contains("rank 0 reaches rank 1 by tally")
                                .contains("shm offered priority 100", "tally offered priority 200: it is a neighbour"))
                .anySatisfy(line ->
                        assertThat(line)
                                .contains("rank 0 reaches rank 2 by tcp", "tally declined: it is no neighbour"));
    }

    @Test
    void theOscSettingExcludesIt() {
        Run run = addToEveryRank(Placement.of(2).with("osc", "^tally").with("osc_verbose", "1"));

        assertThat(run.succeeded().out()).isEmpty();
        assertThat(run.err())
                .contains("rank 0 reaches rank 1 by shm", "tally declined: the setting osc=^tally leaves it out");
    }

    @Test
    void aMisspeltNameInTheSettingIsRefusedButOneOfOpenMpisIsNot() {
        Run run = addToEveryRank(Placement.of(2).with("osc", "^ucx,taly"));

        assertThat(run.status()).isEqualTo(MPI.ERR_WIN);
        assertThat(run.err()).contains("osc=^ucx,taly names taly, but the OSC modules are self, ", "tally");
    }

    @Test
    void whenNoneFitsTheErrorSaysWhyEachDeclined() {
        Run run = addToEveryRank(Placement.of(2).onNodes(2).with("osc", "tally,shm"));

        assertThat(run.status()).isEqualTo(MPI.ERR_WIN);
        assertThat(run.err())
                .contains(
                        "ERR_WIN",
                        "no OSC module reaches rank",
                        "self declined: it is another rank",
                        "shm declined: the ranks share no memory",
                        "tcp declined: the setting osc=tally,shm leaves it out",
                        "tally declined: it is no neighbour");
    }

    @Test
    void aDetachThatOneModuleRefusesReachesTheHandlerAndIsUndoneInTheOthers(@TempDir Path classes) throws IOException {
        listComponents(classes, ForRankZero.class.getName(), ForRankOne.class.getName());

        Launch.brief(Placement.of(2)).using(classes).run(RefusedDetach.class).succeeded();
    }

    @Test
    void aComponentThatCannotBeLoadedIsAnErrorOfTheWindow(@TempDir Path classes) throws IOException {
        listComponents(classes, "no.Such");

        Run run = Launch.brief(Placement.of(1)).using(classes).run(AddToEveryRank.class);

        assertThat(run.status()).isEqualTo(MPI.ERR_WIN);
        assertThat(run.err()).contains("an OSC module failed", "no.Such");
    }

    private static void listComponents(Path classes, String... names) throws IOException {
        Path services = classes.resolve(SERVICES);
        Files.createDirectories(services.getParent());
        Files.write(services, List.of(names));
    }

    static final class AddToEveryRank {
        public static void main(String[] args) {
            MPI.Init(args);
            int size = MPI.COMM_WORLD.getSize();
            try (Win win = Win.allocate(2 * Long.BYTES, Long.BYTES, MPI.INFO_NULL, MPI.COMM_WORLD)) {
                for (int rank = 0; rank < size; rank++) {
                    win.lock(MPI.LOCK_EXCLUSIVE, rank, 0);
                    win.fetchAndAdd(rank, 0, 1);
                    win.accumulate(new long[] {1, 10}, 2, MPI.LONG, rank, 0, 2, MPI.LONG, MPI.SUM);
                    win.unlock(rank);
                }
                win.fence(0);
                assertThat(win.memory().toArray(JAVA_LONG)).containsExactly(2L * size, 10L * size);
            }
            MPI.Finalize();
        }
    }

    static final class RefusedDetach {
        static final List<String> events = new ArrayList<>();

        public static void main(String[] args) {
            MPI.Init(args);
            try (Win win = Win.createDynamic(MPI.INFO_NULL, MPI.COMM_WORLD)) {
                win.setErrhandler(Errhandler.of(error -> events.add("handler")));
                MemorySegment region = MPI.allocMem(8);
                win.attach(region);
                MPIException refusal = assertThrows(MPIException.class, () -> win.detach(region));
                assertEquals(MPI.ERR_RMA_ATTACH, refusal.getErrorClass());
                win.detach(region);
            }
            assertEquals("[attach 0, attach 1, detach 0, attach 0, handler, detach 0, detach 1]", events.toString());
            MPI.Finalize();
        }
    }

    /** Wins one rank, and records its regions. The one for rank 1 refuses its first detach. */
    abstract static class Recording implements OscComponent, OscModule {
        private final int served;
        private boolean refuses;
        private WindowContext window;

        Recording(int served) {
            this.served = served;
            refuses = served == 1;
        }

        @Override
        public String name() {
            return "recording" + served;
        }

        @Override
        public Offer query(Network network, int worldRank) {
            return new Offer(worldRank == served ? 200 : 0, "it records");
        }

        @Override
        public OscModule create(WindowContext context) {
            window = context;
            return this;
        }

        @Override
        public Endpoint connect(int rank) {
            return window.mappedEndpoint(rank, "shm");
        }

        @Override
        public void attach(MemorySegment region, long displacement) {
            RefusedDetach.events.add("attach " + served);
        }

        @Override
        public void detach(MemorySegment region, long displacement) {
            if (refuses) {
                refuses = false;
                throw ErrorClass.RMA_ATTACH.error("the region is still registered");
            }
            RefusedDetach.events.add("detach " + served);
        }
    }

    public static final class ForRankZero extends Recording {
        public ForRankZero() {
            super(0);
        }
    }

    public static final class ForRankOne extends Recording {
        public ForRankOne() {
            super(1);
        }
    }
}
