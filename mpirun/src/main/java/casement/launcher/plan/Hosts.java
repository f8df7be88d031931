package casement.launcher.plan;

import casement.launcher.agent.Installation;
import casement.launcher.agent.LaunchException;
import casement.launcher.agent.RemoteAgent;
import casement.pmi.Host;
import casement.settings.Setting;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** The nodes that a job may use, from the options or the Slurm allocation, and how to reach each. */
final class Hosts {
    private final String thisHost = Host.name();
    private final JobSettings settings;
    private final boolean throughSlurm;
    private final List<HostSlots> nodes;

    Hosts(Arguments options, JobSettings settings, Map<String, String> environment, Consumer<String> notices) {
        this.settings = settings;
        boolean listed = options.has(Flag.HOSTS);
        Path hostfile = options.path(Flag.HOSTFILE);
        Integer simulated = options.count(Flag.SIMULATE_NODES);
        if ((listed ? 1 : 0) + (hostfile != null ? 1 : 0) + (simulated != null ? 1 : 0) > 1) {
            throw LaunchException.usage("give only one of --host, --hostfile and --simulate-nodes");
        }
        throughSlurm = simulated == null && Slurm.inAllocation(environment);
        if (simulated != null) {
            nodes = Collections.nCopies(simulated, new HostSlots(thisHost, 1));
        } else if (listed) {
            nodes = merge(HostList.fromOptions(options.all(Flag.HOSTS), notices));
        } else if (hostfile != null) {
            nodes = merge(HostList.fromFile(hostfile, notices));
        } else if (throughSlurm) {
            nodes = Slurm.hosts(environment);
        } else {
            nodes = List.of(new HostSlots(thisHost, Runtime.getRuntime().availableProcessors()));
        }
    }

    /** Returns the nodes. Simulated ones all have this machine's name; otherwise no name occurs twice. */
    List<HostSlots> nodes() {
        return nodes;
    }

    /** Returns the command that starts an agent on {@code host}, or nothing if this process can be the agent. */
    List<String> agentCommand(HostSlots host) {
        if (!throughSlurm && host.name().equals(thisHost)) {
            return List.of();
        }
        String home = settings.get(Setting.REMOTE_HOME);
        home = home.isEmpty() ? Installation.home() : home;
        if (home == null) {
            throw LaunchException.usage("to reach " + host.name() + ", start bin/mpirun or set remote_home");
        }
        List<String> agent =
                List.of(
                        "env",
                        Installation.JDK_VARIABLE + "=" + Installation.jdk(),
                        "sh",
                        home + "/bin/mpirun",
                        RemoteAgent.OPTION,
                        settings.get(Setting.HOST_TIMEOUT));
        if (throughSlurm) {
            List<String> command = new ArrayList<>(Slurm.step(host.name()));
            command.addAll(agent);
            return List.copyOf(command);
        }
        // The local shell splits the setting into words, and the remote one splits the agent's command.
        return List.of(
                "/bin/sh",
                "-c",
                "exec " + settings.get(Setting.SSH_COMMAND) + " \"$@\"",
                "ssh_command",
                host.user().isEmpty() ? host.name() : host.user() + "@" + host.name(),
                agent.stream().map(Hosts::quote).collect(Collectors.joining(" ")));
    }

    private List<HostSlots> merge(List<HostSlots> entries) {
        Map<String, HostSlots> byName = new LinkedHashMap<>();
        for (HostSlots entry : entries) {
            String name = isThisHost(entry.name()) && !throughSlurm ? thisHost : entry.name();
            byName.merge(name, new HostSlots(name, entry.user(), entry.slots(), entry.maxSlots()), HostSlots::plus);
        }
        return List.copyOf(byName.values());
    }

    /** Asks no name server: a name may be an alias that only ssh knows. */
    private boolean isThisHost(String name) {
        String own = thisHost.toLowerCase(Locale.ROOT);
        if (name.equals("localhost") || name.equals(own) || own.startsWith(name + ".") || name.startsWith(own + ".")) {
            return true;
        }
        try {
            return NetworkInterface.getByInetAddress(InetAddress.ofLiteral(name)) != null;
        } catch (IllegalArgumentException | SocketException notAnAddress) {
            return false;
        }
    }

    private static String quote(String word) {
        return "'" + word.replace("'", "'\\''") + "'";
    }
}
