package casement.launcher.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import casement.launcher.agent.LaunchException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The Slurm allocation that {@code mpirun} was started in. */
final class Slurm {
    private static final String NODES = "SLURM_JOB_NODELIST";
    private static final String TASKS = "SLURM_TASKS_PER_NODE";

    private Slurm() {}

    static boolean inAllocation(Map<String, String> environment) {
        return environment.containsKey("SLURM_JOB_ID") && environment.containsKey(NODES);
    }

    static List<HostSlots> hosts(Map<String, String> environment) {
        List<String> names = expand(environment.getOrDefault(NODES, ""));
        String tasks = environment.get(TASKS);
        List<Integer> slots = tasks == null ? Collections.nCopies(names.size(), 1) : taskCounts(tasks);
        if (slots.size() != names.size()) {
            throw LaunchException.usage(TASKS + "=" + tasks + " does not fit the allocation's nodes " + names);
        }
        List<HostSlots> hosts = new ArrayList<>();
        for (int i = 0; i < names.size(); i++) {
            hosts.add(new HostSlots(names.get(i), slots.get(i)));
        }
        return hosts;
    }

    /** Returns the words that run a command on one node, with all that the allocation holds there. */
    static List<String> step(String node) {
        return List.of(
                "srun",
                "--nodelist=" + node,
                "--nodes=1",
                "--ntasks=1",
                "--ntasks-per-node=1",
                "--whole",
                "--overlap",
                "--cpu-bind=none",
                "--mpi=none",
                "--export=ALL",
                "--quiet");
    }

    /** Reads Slurm's run-length notation, such as {@code 4(x2),3}. */
    static List<Integer> taskCounts(String text) {
        Pattern run = Pattern.compile("([1-9]\\d{0,5})(?:\\(x(\\d{1,6})\\))?");
        List<Integer> counts = new ArrayList<>();
        for (String item : text.split(",")) {
            Matcher parts = run.matcher(item);
            if (!parts.matches()) {
                throw LaunchException.usage("cannot read " + TASKS + "=" + text);
            }
            int nodes = parts.group(2) == null ? 1 : Integer.parseInt(parts.group(2));
            counts.addAll(Collections.nCopies(nodes, Integer.parseInt(parts.group(1))));
        }
        return counts;
    }

    private static List<String> expand(String nodeList) {
        try {
            Process scontrol = new ProcessBuilder("scontrol", "show", "hostnames", nodeList).start();
            List<String> names = scontrol.inputReader(UTF_8).readAllLines();
            if (scontrol.waitFor() != 0 || names.isEmpty()) {
                throw new IOException(scontrol.errorReader(UTF_8).readAllAsString().strip());
            }
            return names;
        } catch (IOException | InterruptedException e) {
            throw new LaunchException(
                    1, "cannot list the Slurm allocation's nodes " + nodeList + ": " + e.getMessage());
        }
    }
}
