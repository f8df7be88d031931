package mpi.junit;

import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/**
 * The shape of a test's job. Tests whose placements are equal share one.
 *
 * @param ranks the number of processes
 * @param nodes the number of simulated nodes, from 1 to {@code ranks}
 * @param settings what {@code mpirun} takes as {@code --mca NAME VALUE}
 */
public record Placement(int ranks, int nodes, Map<String, String> settings) implements Placed {
    /** Throws {@link IllegalArgumentException} unless every node gets a rank. */
    public Placement {
        if (nodes < 1 || ranks < nodes) {
            throw new IllegalArgumentException(
                    "a job needs at least one node and a rank on each: ranks=" + ranks + ", nodes=" + nodes);
        }
        settings = Collections.unmodifiableMap(new TreeMap<>(settings));
    }

    /** So many ranks on one node, with default settings. */
    public static Placement of(int ranks) {
        return new Placement(ranks, 1, Map.of());
    }

    static Placement of(MpiTest test) {
        Placement placement = of(test.ranks()).onNodes(test.nodes());
        for (String setting : test.settings()) {
            String[] parts = setting.split("=", 2);
            if (parts.length < 2) {
                throw new IllegalArgumentException("a setting must have the form name=value: '" + setting + "'");
            }
            placement = placement.with(parts[0], parts[1]);
        }
        return placement;
    }

    /** The same ranks, spread over so many simulated nodes. */
    public Placement onNodes(int count) {
        return new Placement(ranks, count, settings);
    }

    /** The same job with one setting added or replaced. */
    public Placement with(String name, String value) {
        Map<String, String> changed = new TreeMap<>(settings);
        changed.put(name, value);
        return new Placement(ranks, nodes, changed);
    }

    @Override
    public Placement placement() {
        return this;
    }

    @Override
    public String toString() {
        return ranks
                + (ranks == 1 ? " rank" : " ranks")
                + (nodes == 1 ? "" : " on " + nodes + " nodes")
                + (settings.isEmpty() ? "" : " " + settings);
    }
}
