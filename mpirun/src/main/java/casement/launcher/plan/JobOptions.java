package casement.launcher.plan;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The options before the first program, which apply to the whole job. */
@Command(
        name = "mpirun",
        customSynopsis = "mpirun [OPTIONS] PROGRAM [ARGUMENTS] [: -n N PROGRAM [ARGUMENTS]]...",
        description = "Runs a Casement job on this machine, over ssh, or in a Slurm allocation.",
        sortOptions = false)
final class JobOptions extends ProgramOptions {
    enum Binding {
        CORE,
        NONE
    }

    @Option(
            names = {"-N", "-ppn", "--npernode"},
            paramLabel = "N",
            order = 2,
            description = "Put N ranks on each host.")
    @Nullable
    Integer ranksPerHost;

    @Option(
            names = {"-H", "--host", "-host", "-hosts"},
            paramLabel = "HOST[:SLOTS],...",
            order = 3,
            description = "Run on these hosts.")
    List<String> hosts = new ArrayList<>();

    @Option(
            names = {"-f", "--hostfile", "-hostfile", "--machinefile", "-machinefile"},
            paramLabel = "FILE",
            order = 4,
            description = "Run on the hosts in FILE, one a line: HOST, HOST:SLOTS or HOST slots=SLOTS.")
    @Nullable
    Path hostfile;

    @Option(
            names = "--simulate-nodes",
            paramLabel = "N",
            order = 5,
            description = "Divide this machine's ranks into N nodes that reach each other only by TCP.")
    @Nullable
    Integer simulatedNodes;

    @Option(
            names = {"--map-by", "-map-by"},
            paramLabel = "slot|node",
            order = 6,
            description = "Give each host consecutive ranks (slot, the default), or deal ranks to hosts in turn.")
    Placement.Order order = Placement.Order.SLOT;

    @Option(
            names = {"--bind-to", "-bind-to"},
            paramLabel = "core|none",
            order = 7,
            description = "Keep each rank, with all its threads, on one core. The default is none.")
    Binding binding = Binding.NONE;

    @Option(
            names = {"--mca", "-mca"},
            arity = "2",
            paramLabel = "NAME VALUE",
            hideParamSyntax = true,
            order = 9,
            description = "Change one of the settings below.")
    List<String> settings = new ArrayList<>();

    @Option(
            names = {"--tag-output", "-tag-output", "-l", "-prepend-rank"},
            order = 11,
            description = "Start each line of output with the rank that wrote it.")
    boolean tagOutput;

    @Option(
            names = {"--oversubscribe", "-oversubscribe"},
            order = 12,
            description = "Accepted and not needed: a host may always have more ranks than slots.")
    boolean oversubscribe;

    @Option(names = "--allow-run-as-root", order = 13, description = "Accepted and not needed.")
    boolean allowRoot;

    @Option(
            names = {"-h", "--help"},
            order = 14,
            description = "Print this help.")
    boolean help;

    @Option(
            names = {"-V", "--version"},
            order = 15,
            description = "Print the version.")
    boolean version;
}
