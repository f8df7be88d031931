package casement.tests.load;

import static casement.tests.Errors.assertError;
import static org.assertj.core.api.Assertions.assertThat;

import casement.tests.Launch;
import casement.tests.Needs;
import casement.tests.Run;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Win;
import mpi.junit.Placement;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** Windows under the limits that containers impose: the job works, or says what it lacks. */
@EnabledOnOs(OS.LINUX)
class TightHostTest {
    private static final int MIB = 1 << 20;

    @Test
    void aSmallDevShmDoesNotLimitWindows() {
        assertThat(withSmallDevShm("auto", UseWindows.class, 100 * MIB, MIB).lines())
                .containsOnly("used " + 100 * MIB, "used " + MIB);
    }

    @Test
    void aFullFileSystemFailsEveryRankWithTheAmountsAndTheJobGoesOn() {
        List<String> lines = withSmallDevShm("file", UseWindows.class, 100 * MIB, MIB).lines();
        assertThat(lines).filteredOn(("used " + MIB)::equals).hasSize(2);
        assertThat(lines)
                .filteredOn(line -> line.startsWith("refused"))
                .hasSize(2)
                .allSatisfy(line -> assertThat(line).contains(100 * MIB + " bytes", "bytes left"));
    }

    @Test
    void aRankThatHasFilledTheFileSystemCanStillTellTheOthers() {
        Run run = withSmallDevShm("file", Hoarder.class);
        assertThat(run.lines()).containsExactly("refused, then used", "refused, then used");
    }

    @Test
    void aRankThatHasFilledItsSharedHeapCanStillTellTheOthers() {
        Run run = Launch.brief(Placement.of(3).with("shmem_heap_mib", "16")).run(Hoarder.class);
        assertThat(run.succeeded().lines()).hasSize(3).containsOnly("refused, then used");
    }

    @Test
    void aFullJavaHeapEndsTheJobAndIsNamed() {
        Run run = Launch.brief(Placement.of(2)).with("-Xmx16m", "-XX:+UseG1GC").run(HeapFiller.class);
        assertThat(run.status()).isOne();
        assertThat(run.err()).contains("OutOfMemoryError", "rank 1");
    }

    /** Whichever call of whichever process is the one to run out, the job neither hangs nor hides the cause. */
    @Test
    @Tag("long")
    void anyLimitOnOpenFilesIsEnoughOrIsNamed() {
        int spare = 0;
        while (true) {
            Run run = Launch.brief(Placement.of(6).onNodes(3)).run(Scarce.class, spare++);
            if (run.status() == 0) {
                break;
            }
            assertThat(run.err()).as("with %d spare", spare - 1).containsIgnoringCase("too many open files");
            assertThat(spare).isLessThan(32);
        }
        assertThat(spare).isGreaterThan(1);
    }

    @Test
    void aFailureThatHidesALackOfDescriptorsNamesIt() {
        Launch launch = Launch.brief(Placement.of(1));
        assertThat(launch.runAfter(List.of("sh"), "ulimit -n 512", HiddenCause.class, 2).err())
                .contains("no cause given", "too many open files");
        assertThat(launch.runAfter(List.of("sh"), "ulimit -n 512", HiddenCause.class, 16).err())
                .contains("no cause given")
                .doesNotContain("open files");
    }

    @Test
    void aLowLimitOnOpenFilesIsEnough() {
        // Each entry of the tests' class path that is a jar takes a descriptor.
        int limit = 48 + Run.CLASS_PATH.split(":").length;
        Launch.brief(Placement.of(4).onNodes(2))
                .runAfter(List.of("sh"), "ulimit -n " + limit, UseWindows.class, MIB)
                .succeeded();
    }

    private static Run withSmallDevShm(String backend, Class<?> main, Object... arguments) {
        Needs.namespaces();
        return Launch.brief(Placement.of(2).with("shmem", backend))
                .runAfter(
                        List.of("unshare", "--mount", "sh"),
                        "mount -t tmpfs -o size=64m none /dev/shm",
                        main,
                        arguments)
                .succeeded();
    }

    /** For each size, makes a window of which the last rank's part is that large, and has all ranks reach all. */
    static final class UseWindows {
        public static void main(String[] args) {
            MPI.Init(args);
            MPI.COMM_WORLD.setErrhandler(MPI.ERRORS_RETURN);
            int size = MPI.COMM_WORLD.getSize();
            for (String bytes : args) {
                long mine = MPI.COMM_WORLD.getRank() == size - 1 ? Long.parseLong(bytes) : Long.BYTES;
                try (Win win = Win.allocate(mine, 1, MPI.INFO_NULL, MPI.COMM_WORLD)) {
                    win.memory().fill((byte) 0);
                    win.fence(0);
                    for (int target = 0; target < size; target++) {
                        win.addLong(target, 0, 1);
                    }
                    win.fence(0);
                    System.out.println("used " + bytes);
                } catch (MPIException e) {
                    if (e.getErrorClass() != MPI.ERR_NO_MEM) {
                        throw e;
                    }
                    System.out.println("refused: " + e.getMessage());
                }
            }
            MPI.Finalize();
        }
    }

    /** Rank 1 takes every byte that it can get before it has sent a frame, and so before it has a ring. */
    static final class Hoarder {
        public static void main(String[] args) {
            MPI.Init(args);
            Intracomm world = MPI.COMM_WORLD;
            world.setErrhandler(MPI.ERRORS_RETURN);
            List<MemorySegment> hoard = new ArrayList<>();
            for (long bytes = 16 * MIB; world.getRank() == 1 && bytes >= 16 << 10; ) {
                try {
                    hoard.add(MPI.allocMem(bytes));
                } catch (MPIException refused) {
                    bytes /= 4;
                }
            }
            long mine = world.getRank() == 1 ? MIB : 0;
            assertError(MPI.ERR_NO_MEM, () -> Win.allocate(mine, 1, MPI.INFO_NULL, world), "cannot allocate");
            world.barrier();
            hoard.forEach(MPI::freeMem);
            Win.allocate(mine, 1, MPI.INFO_NULL, world).free();
            System.out.println("refused, then used");
            MPI.Finalize();
        }
    }

    /** Rank 1 fills its heap for good, and has another thread that would keep its JVM alive. */
    static final class HeapFiller {
        private record Link(Link previous) {}

        private static Link chain;

        public static void main(String[] args) {
            MPI.Init(args);
            if (MPI.COMM_WORLD.getRank() == 1) {
                Thread.ofPlatform().start(new Semaphore(0)::acquireUninterruptibly);
                while (true) {
                    chain = new Link(chain);
                }
            }
            MPI.COMM_WORLD.barrier();
        }
    }

    /** Takes all descriptors but so many, and fails without saying why. */
    static final class HiddenCause {
        private static final List<InputStream> HELD = new ArrayList<>();

        public static void main(String[] args) throws IOException {
            MPI.Init(args);
            try {
                while (true) {
                    HELD.add(new FileInputStream("/dev/null"));
                }
            } catch (FileNotFoundException noneLeft) {
                for (InputStream spare : HELD.subList(0, Integer.parseInt(args[0]))) {
                    spare.close();
                }
            }
            throw new IllegalStateException("no cause given");
        }
    }

    /** Runs {@link UseWindows} after rank 0 has used up all its descriptors but so many. */
    static final class Scarce {
        public static void main(String[] args) throws IOException, InterruptedException {
            if ("0".equals(System.getenv("PMI_RANK"))) {
                // Opens every jar, so that no class fails to load for want of a descriptor.
                ClassLoader.getSystemResource("absent");
                loadClassesThatAreInNoJar();
                int limit = new File("/proc/self/fd").list().length + Integer.parseInt(args[0]);
                String pid = Long.toString(ProcessHandle.current().pid());
                new ProcessBuilder("prlimit", "--pid", pid, "--nofile=" + limit).start().waitFor();
            }
            UseWindows.main(new String[] {"8"});
        }

        /** Unlike a user's, the tests' class path has the product in directories, where each class is a file. */
        private static void loadClassesThatAreInNoJar() throws IOException {
            for (String module : List.of("mpi-core", "osc-shm", "osc-tcp")) {
                Path classes = Path.of(module, "target", "classes");
                try (Stream<Path> files = Files.walk(classes)) {
                    files.map(file -> classes.relativize(file).toString())
                            .filter(file -> file.endsWith(".class"))
                            .forEach(file -> load(file.replace(".class", "").replace('/', '.')));
                }
            }
        }

        private static void load(String name) {
            try {
                Class.forName(name, false, ClassLoader.getSystemClassLoader());
            } catch (ClassNotFoundException e) {
                throw new AssertionError(e);
            }
        }
    }
}
