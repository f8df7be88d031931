package casement.tests.load;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * What this process holds, as Linux and the JVM count it.
 *
 * @param heapKib the Java heap after a collection
 * @param privateKib resident memory that is neither shared nor a file's
 * @param sharedKib the pages that this rank's shared heap has taken, whether or not any process has touched them
 * @param threads Java's only, since the JVM starts and stops compiler threads as it likes
 */
record Footprint(long heapKib, long privateKib, long sharedKib, int mappings, int descriptors, int threads) {
    private static final Path SELF = Path.of("/proc/self");
    private static final int STATX_BYTES = 256;
    private static final int STATX_BLOCKS = 0x400;
    private static final int STATX_BLOCKS_OFFSET = 48;

    static Footprint measure() {
        System.gc();
        long heap = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
        try (Stream<Path> listing = Files.list(SELF.resolve("fd"))) {
            List<Path> descriptors = listing.toList();
            List<String> totals = Files.readAllLines(SELF.resolve("smaps_rollup"));
            return new Footprint(
                    heap / 1024,
                    kib(totals, "Pss_Anon:"),
                    allocatedKib(sharedHeap(descriptors)),
                    Files.readAllLines(SELF.resolve("maps")).size(),
                    descriptors.size(),
                    ManagementFactory.getThreadMXBean().getThreadCount());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Path sharedHeap(List<Path> descriptors) throws IOException {
        for (Path descriptor : descriptors) {
            if (Files.exists(descriptor)
                    && Files.readSymbolicLink(descriptor).toString().startsWith("/memfd:casement")) {
                return descriptor;
            }
        }
        throw new AssertionError("this process has no shared heap");
    }

    /**
     * Java cannot ask how much of a sparse file is there, and {@code smaps} counts only pages that have been touched.
     */
    @SuppressWarnings("restricted")
    private static long allocatedKib(Path file) {
        Linker linker = Linker.nativeLinker();
        MethodHandle statx =
                linker.downcallHandle(
                        linker.defaultLookup().findOrThrow("statx"),
                        FunctionDescriptor.of(JAVA_INT, JAVA_INT, ADDRESS, JAVA_INT, JAVA_INT, ADDRESS));
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment status = arena.allocate(STATX_BYTES, Long.BYTES);
            if ((int) statx.invokeExact(0, arena.allocateFrom(file.toString()), 0, STATX_BLOCKS, status) != 0) {
                throw new IOException("statx failed");
            }
            return status.get(JAVA_LONG, STATX_BLOCKS_OFFSET) / 2;
        } catch (Throwable e) {
            throw new AssertionError("cannot measure " + file, e);
        }
    }

    private static long kib(List<String> lines, String key) {
        String line = lines.stream().filter(l -> l.startsWith(key)).findFirst().orElseThrow();
        return Long.parseLong(line.replaceAll("\\D", ""));
    }
}
