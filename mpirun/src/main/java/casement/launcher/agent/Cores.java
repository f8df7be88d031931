package casement.launcher.agent;

import casement.pmi.Host;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Collectors;

/** The physical cores that this process may use, for {@code --bind-to core}. Linux only. */
final class Cores {
    private static final String ALLOWED_FIELD = "Cpus_allowed_list:";

    private final Path taskset;
    private final List<String> cores;

    Cores() throws IOException {
        Path tool = Processes.findTool("taskset");
        if (tool == null) {
            throw new LaunchException(1, "--bind-to core needs Linux's taskset, from util-linux");
        }
        taskset = tool;
        BitSet allowed =
                Host.processorList(
                        Files.readAllLines(Path.of("/proc/self/status")).stream()
                                .filter(line -> line.startsWith(ALLOWED_FIELD))
                                .findFirst()
                                .orElseThrow(() -> new IOException("/proc/self/status has no " + ALLOWED_FIELD))
                                .substring(ALLOWED_FIELD.length()));
        List<String> found = new ArrayList<>();
        while (!allowed.isEmpty()) {
            BitSet core = hardwareThreadsOf(allowed.nextSetBit(0));
            core.and(allowed);
            allowed.andNot(core);
            found.add(core.stream().mapToObj(Integer::toString).collect(Collectors.joining(",")));
        }
        cores = found;
    }

    /** Returns the words that bind a command to the core of the host's {@code index}th rank. */
    List<String> bind(int index) {
        return List.of(taskset.toString(), "-c", cores.get(index % cores.size()));
    }

    private static BitSet hardwareThreadsOf(int processor) throws IOException {
        // Some virtual machines show no topology.
        Path siblings = Path.of("/sys/devices/system/cpu/cpu" + processor, "topology", "thread_siblings_list");
        return Host.processorList(
                Files.exists(siblings) ? processor + "," + Files.readString(siblings) : "" + processor);
    }
}
