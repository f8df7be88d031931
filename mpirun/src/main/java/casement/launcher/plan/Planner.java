package casement.launcher.plan;

import casement.launcher.agent.LaunchException;
import casement.launcher.agent.RankSpec;
import casement.launcher.plan.JobPlan.Share;
import casement.settings.Setting;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Makes the plan for a command line, finding every mistake that can be found before a rank starts. */
public final class Planner {
    private static final int MAX_RANKS = 1 << 20;

    /** More JVMs than any machine holds: such a count is a slip of the hand, and would bring the host down. */
    private static final int MAX_RANKS_PER_HOST = 4096;

    private final JobOptions job;
    private final List<ProgramOptions> programs;
    private final Map<String, String> environment;
    private final JobSettings settings;
    private final Hosts hosts;
    private final Map<String, byte[]> files = new LinkedHashMap<>();

    private Planner(Invocation invocation, Map<String, String> environment, Consumer<String> notices) {
        job = invocation.job;
        programs = invocation.programs;
        this.environment = environment;
        checkCount("-N", job.ranksPerHost);
        checkCount("--simulate-nodes", job.simulatedNodes);
        for (ProgramOptions program : programs) {
            checkCount("-n", program.ranks);
            if (program.command.isEmpty()) {
                throw LaunchException.usage("no program to run; see mpirun --help");
            }
            if (program.ranks == null && programs.size() > 1) {
                throw LaunchException.usage("with several programs, each needs its own -n");
            }
        }
        settings = new JobSettings(job.settings, environment, notices);
        hosts = new Hosts(job, settings, environment, notices);
    }

    /** Plans a job, or throws a {@link LaunchException}. What is harmless but worth a line goes to {@code notices}. */
    public static JobPlan plan(Invocation invocation, Map<String, String> environment, Consumer<String> notices) {
        return new Planner(invocation, environment, notices).plan();
    }

    private JobPlan plan() {
        List<HostSlots> nodes = nodes();
        int size = size(nodes);
        if (job.simulatedNodes != null && job.simulatedNodes > size) {
            throw LaunchException.usage("cannot divide " + size + " ranks into " + job.simulatedNodes + " nodes");
        }
        int[] nodeOfRank = Placement.place(size, nodes, job.order);

        Map<String, Share> shares = new LinkedHashMap<>();
        int rank = 0;
        for (ProgramOptions program : programs) {
            RankSpec first = specOf(program, rank);
            for (int end = rank + Objects.requireNonNullElse(program.ranks, size); rank < end; rank++) {
                HostSlots node = nodes.get(nodeOfRank[rank]);
                Share share = shares.computeIfAbsent(
                        node.name(), name -> new Share(name, hosts.agentCommand(node), new ArrayList<>()));
                if (share.ranks().size() == MAX_RANKS_PER_HOST) {
                    throw LaunchException.usage(
                            "cannot start more than " + MAX_RANKS_PER_HOST + " ranks on the host " + node.name());
                }
                share.ranks().add(first.forRank(rank));
            }
        }
        return new JobPlan(
                List.copyOf(shares.values()),
                nodeOfRank,
                job.simulatedNodes != null,
                files,
                job.binding == JobOptions.Binding.CORE,
                job.tagOutput,
                Duration.ofSeconds(Long.parseLong(settings.get(Setting.HOST_TIMEOUT))));
    }

    private List<HostSlots> nodes() {
        if (job.ranksPerHost == null) {
            return hosts.nodes();
        }
        List<HostSlots> nodes = new ArrayList<>();
        for (HostSlots node : hosts.nodes()) {
            int slots = Math.min(job.ranksPerHost, node.maxSlots());
            nodes.add(new HostSlots(node.name(), node.user(), slots, slots));
        }
        return nodes;
    }

    private int size(List<HostSlots> nodes) {
        long size = job.ranks == null
                ? nodes.stream().mapToLong(HostSlots::slots).sum()
                : programs.stream()
                        .mapToLong(program -> Objects.requireNonNull(program.ranks))
                        .sum();
        if (size > MAX_RANKS) {
            throw LaunchException.usage("a job of " + size + " ranks is over the limit of " + MAX_RANKS);
        }
        return (int) size;
    }

    private RankSpec specOf(ProgramOptions program, int rank) {
        Map<String, String> variables = settings.variables();
        addVariables(variables, List.of("CLASSPATH"));
        addVariables(variables, job.variables);
        addVariables(variables, program.variables);

        List<String> command = new ArrayList<>(program.command);
        String classes = "";
        if (command.getFirst().endsWith(".java")) {
            SourceProgram source = SourceProgram.compile(Path.of(command.getFirst()), variables.get("CLASSPATH"));
            classes = "classes-" + rank;
            for (Map.Entry<String, byte[]> file : source.classes().entrySet()) {
                files.put(classes + "/" + file.getKey(), file.getValue());
            }
            command.set(0, source.mainClass());
            command.addFirst("java");
        }
        Path directory = program.directory != null ? program.directory : job.directory;
        String absolute =
                (directory != null ? directory : Path.of("")).toAbsolutePath().toString();
        return new RankSpec(rank, command, classes, variables, absolute, directory != null);
    }

    /** Adds each {@code NAME=VALUE}, and each {@code NAME} that has a value here. */
    private void addVariables(Map<String, String> variables, List<String> entries) {
        for (String entry : entries) {
            String[] nameAndValue = entry.split("=", 2);
            if (nameAndValue[0].isEmpty()) {
                throw LaunchException.usage("-x " + entry + " names no variable");
            }
            String value = nameAndValue.length == 2 ? nameAndValue[1] : environment.get(entry);
            if (value != null) {
                variables.put(nameAndValue[0], value);
            }
        }
    }

    private static void checkCount(String option, @Nullable Integer count) {
        if (count != null && (count < 1 || count > MAX_RANKS)) {
            throw LaunchException.usage(option + " " + count + " is out of range (expected: 1.." + MAX_RANKS + ")");
        }
    }
}
