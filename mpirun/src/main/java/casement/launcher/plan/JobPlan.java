package casement.launcher.plan;

import casement.launcher.agent.RankSpec;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Everything that is decided before a job starts.
 *
 * @param nodeOfRank each rank's node, real or simulated
 * @param files the compiled classes that every host needs, by path
 * @param hostTimeout how long a host may be silent
 * @param timeout how long the job may run, if that is limited
 * @param trace where the timeline goes, if one is wanted
 */
public record JobPlan(
        List<Share> shares,
        int[] nodeOfRank,
        boolean simulated,
        Map<String, byte[]> files,
        boolean bindToCores,
        boolean tagOutput,
        Duration hostTimeout,
        @Nullable Duration timeout,
        boolean profile,
        @Nullable Path trace) {
    /**
     * One host's ranks.
     *
     * @param agentCommand the command that starts an agent there, or empty for this machine
     */
    public record Share(String host, List<String> agentCommand, List<RankSpec> ranks) {}

    /** Returns the number of ranks. */
    public int size() {
        return nodeOfRank.length;
    }
}
