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

/** Makes the plan for a command line, finding every mistake that can be found before a rank starts. */
public final class Planner {
    /** More JVMs than any machine holds: such a count is a slip of the hand, and would bring the host down. */
    private static final int MAX_RANKS_PER_HOST = 4096;

    private final Arguments job;
    private final List<Arguments> programs;
    private final Map<String, String> environment;
    private final JobSettings settings;
    private final Hosts hosts;
    private final Map<String, byte[]> files = new LinkedHashMap<>();

    private Planner(Invocation invocation, Map<String, String> environment, Consumer<String> notices) {
        job = invocation.programs.getFirst();
        programs = invocation.programs;
        this.environment = environment;
        // When FILE is forgotten, the program takes its place and would be overwritten.
        for (String trace : job.all(Flag.TRACE)) {
            if (trace.endsWith(".java") || trace.endsWith(".jar")) {
                throw LaunchException.usage(
                        "--trace must be followed by the FILE to write, not by the program " + trace);
            }
        }
        for (Arguments program : programs) {
            if (program.command().isEmpty()) {
                throw LaunchException.usage("no program to run; see mpirun --help");
            }
            if (program.count(Flag.RANKS) == null && programs.size() > 1) {
                throw LaunchException.usage("with several programs, each needs its own -n");
            }
        }
        settings = new JobSettings(job.all(Flag.SETTING), environment, notices);
        hosts = new Hosts(job, settings, environment, notices);
    }

    /** Plans a job, or throws a {@link LaunchException}. What is harmless but worth a line goes to {@code notices}. */
    public static JobPlan plan(Invocation invocation, Map<String, String> environment, Consumer<String> notices) {
        return new Planner(invocation, environment, notices).plan();
    }

    private JobPlan plan() {
        List<HostSlots> nodes = nodes();
        int size = size(nodes);
        if (job.has(Flag.SIMULATE_NODES) && nodes.size() > size) {
            throw LaunchException.usage("cannot divide " + size + " ranks into " + nodes.size() + " nodes");
        }
        int[] nodeOfRank =
                Placement.place(
                        size, nodes, job.chose(Flag.MAP_BY, "node") ? Placement.Order.NODE : Placement.Order.SLOT);

        Map<String, Share> shares = new LinkedHashMap<>();
        int rank = 0;
        for (Arguments program : programs) {
            RankSpec first = specOf(program, rank);
            for (int end = rank + Objects.requireNonNullElse(program.count(Flag.RANKS), size); rank < end; rank++) {
                HostSlots node = nodes.get(nodeOfRank[rank]);
                Share share =
                        shares.computeIfAbsent(
                                node.name(), name -> new Share(name, hosts.agentCommand(node), new ArrayList<>()));
                if (share.ranks().size() == MAX_RANKS_PER_HOST) {
                    throw LaunchException.usage(
                            "cannot start more than " + MAX_RANKS_PER_HOST + " ranks on the host " + node.name());
                }
                share.ranks().add(first.forRank(rank));
            }
        }
        Integer timeout = job.count(Flag.TIMEOUT);
        return new JobPlan(
                List.copyOf(shares.values()),
                nodeOfRank,
                job.has(Flag.SIMULATE_NODES),
                files,
                job.chose(Flag.BIND_TO, "core"),
                job.has(Flag.TAG_OUTPUT),
                Duration.ofSeconds(Long.parseLong(settings.get(Setting.HOST_TIMEOUT))),
                timeout == null ? null : Duration.ofSeconds(timeout),
                job.has(Flag.PROFILE),
                job.path(Flag.TRACE));
    }

    private List<HostSlots> nodes() {
        Integer ranksPerHost = job.count(Flag.RANKS_PER_HOST);
        if (ranksPerHost == null) {
            return hosts.nodes();
        }
        List<HostSlots> nodes = new ArrayList<>();
        for (HostSlots node : hosts.nodes()) {
            int slots = Math.min(ranksPerHost, node.maxSlots());
            nodes.add(new HostSlots(node.name(), node.user(), slots, slots));
        }
        return nodes;
    }

    private int size(List<HostSlots> nodes) {
        long size =
                !job.has(Flag.RANKS)
                        ? nodes.stream().mapToLong(HostSlots::slots).sum()
                        : programs.stream()
                                .mapToLong(program -> Objects.requireNonNull(program.count(Flag.RANKS)))
                                .sum();
        if (size > Arguments.MAX_COUNT) {
            throw LaunchException.usage("a job of " + size + " ranks is over the limit of " + Arguments.MAX_COUNT);
        }
        return (int) size;
    }

    private RankSpec specOf(Arguments program, int rank) {
        Map<String, String> variables = settings.variables();
        addVariables(variables, List.of("CLASSPATH"));
        addVariables(variables, job.all(Flag.VARIABLE));
        addVariables(variables, program.all(Flag.VARIABLE));

        List<String> command = new ArrayList<>(program.command());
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
        Path directory = (program.has(Flag.DIRECTORY) ? program : job).path(Flag.DIRECTORY);
        String absolute = (directory != null ? directory : Path.of("")).toAbsolutePath().toString();
        return new RankSpec(rank, programs.indexOf(program), command, classes, variables, absolute, directory != null);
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
}
