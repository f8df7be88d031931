package casement.tests.load;

import java.io.IOException;
import java.io.UncheckedIOException;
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
 * @param sharedKib this process's share of the resident shared memory, which over all ranks adds up to the whole
 * @param threads Java's only, since the JVM starts and stops compiler threads as it likes
 */
record Footprint(long heapKib, long privateKib, long sharedKib, int mappings, int descriptors, int threads) {
    private static final Path SELF = Path.of("/proc/self");

    static Footprint measure() {
        System.gc();
        long heap = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
        try (Stream<Path> descriptors = Files.list(SELF.resolve("fd"))) {
            List<String> totals = Files.readAllLines(SELF.resolve("smaps_rollup"));
            return new Footprint(
                    heap / 1024,
                    kib(totals, "Pss_Anon:"),
                    kib(totals, "Pss_Shmem:"),
                    Files.readAllLines(SELF.resolve("maps")).size(),
                    (int) descriptors.count(),
                    ManagementFactory.getThreadMXBean().getThreadCount());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static long kib(List<String> lines, String key) {
        String line = lines.stream().filter(l -> l.startsWith(key)).findFirst().orElseThrow();
        return Long.parseLong(line.replaceAll("\\D", ""));
    }
}
