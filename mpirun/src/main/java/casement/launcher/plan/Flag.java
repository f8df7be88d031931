package casement.launcher.plan;

import java.util.List;

/** The options of {@code mpirun}, under the names that Open MPI and MPICH give them. One dash or two are the same. */
enum Flag {
    RANKS("-n -np", "N", "Start N ranks. The default is one for each slot, or each processor of this machine."),
    RANKS_PER_HOST("-N -ppn --npernode", "N", "Put N ranks on each host."),
    HOSTS("-H --host --hosts", "HOST[:SLOTS],...", "Run on these hosts."),
    HOSTFILE(
            "-f --hostfile --machinefile",
            "FILE",
            "Run on the hosts in FILE, one a line: HOST, HOST:SLOTS or HOST slots=SLOTS."),
    SIMULATE_NODES("--simulate-nodes", "N", "Divide this machine's ranks into N nodes that talk only by TCP."),
    MAP_BY("--map-by", "slot|node", "Give each host consecutive ranks (slot, the default), or deal them out in turn."),
    BIND_TO("--bind-to", "core|none", "Keep each rank, with all its threads, on one core. The default is none."),
    VARIABLE("-x", "NAME[=VALUE]", "Set an environment variable in the ranks, or pass on its value here."),
    SETTING("--mca", "NAME VALUE", "Change one of the settings below."),
    DIRECTORY("--wdir", "DIRECTORY", "Start the ranks in this directory."),
    TAG_OUTPUT("-l --tag-output --prepend-rank", "", "Start each line of output with the rank that wrote it."),
    TIMEOUT("--timeout", "SECONDS", "End the job after this long, with a report of where each rank is."),
    PROFILE("--profile", "", "At the end, print the calls, the time spent waiting, the traffic and what has leaked."),
    TRACE("--trace", "FILE", "Write a timeline of all ranks to FILE, in the Chrome trace format that Perfetto opens."),
    NOT_NEEDED("--oversubscribe --allow-run-as-root", "", "Accepted; both are always allowed."),
    HELP("-h --help", "", "Print this help."),
    VERSION("-V --version", "", "Print the version.");

    private final String names;
    private final String parameters;
    private final String help;

    Flag(String names, String parameters, String help) {
        this.names = names;
        this.parameters = parameters;
        this.help = help;
    }

    List<String> names() {
        return List.of(names.split(" "));
    }

    int arity() {
        return parameters.isEmpty() ? 0 : parameters.split(" ").length;
    }

    String parameters() {
        return parameters;
    }

    String help() {
        return help;
    }

    /** Tells whether each program between colons may have its own. */
    boolean perProgram() {
        return this == RANKS || this == VARIABLE || this == DIRECTORY;
    }
}
