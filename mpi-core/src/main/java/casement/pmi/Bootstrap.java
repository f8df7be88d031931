package casement.pmi;

import casement.error.ErrorClass;
import casement.settings.Setting;
import java.io.IOException;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * This rank's place in its job, and the key-value store through which ranks find each other.
 *
 * <p>Any thread may call any method. Requests to the launcher take turns, so a {@link #get} waits while another thread
 * is in a {@link #barrier}. A launcher that is gone or misbehaves is {@code ERR_OTHER}.
 */
public final class Bootstrap implements AutoCloseable {
    /** The variable in which Casement's launcher names its Unix socket. */
    public static final String SOCKET_VARIABLE = "CASEMENT_PMI_SOCKET";

    /** The variable in which it gives the number of processors that the host's ranks have between them. */
    public static final String PROCESSORS_VARIABLE = "CASEMENT_HOST_PROCESSORS";

    /** The key under which the launcher, or else rank 0, publishes the job's secret. */
    public static final String SECRET_KEY = "casement-secret";

    /** A key that exists only if the job's nodes are simulated. */
    public static final String SIMULATED_KEY = "casement-simulated";

    /** The start of the keys that only ranks of the same node read, so that they need not travel to every host. */
    public static final String NODE_KEYS = "node.";

    /** The length of the job's secret. */
    public static final int SECRET_BYTES = 32;

    private final @Nullable Launcher launcher;
    private final int rank;
    private final int size;
    private final Store store;
    private final int[] nodes;
    private final int[] localRanks;
    private final int nodeCount;
    private final boolean simulated;
    private final JobEnder ender;
    private @Nullable String soloSecret;

    private Bootstrap(@Nullable Launcher launcher) {
        this.launcher = launcher;
        rank = launcher == null ? 0 : launcher.pmi().rank();
        size = launcher == null ? 1 : launcher.pmi().size();
        store = new Store(launcher == null ? null : launcher.pmi(), rank);
        ender = new JobEnder(launcher, rank);
        nodes = launcher == null ? new int[1] : joinOthers(launcher);
        simulated = launcher != null && launcher.control() != null && launcher.pmi().find(SIMULATED_KEY) != null;

        int[] local = new int[size];
        int localCount = 0;
        int lastNode = 0;
        for (int peer = 0; peer < size; peer++) {
            lastNode = Math.max(lastNode, nodes[peer]);
            if (nodes[peer] == nodes[rank]) {
                local[localCount++] = peer;
            }
        }
        localRanks = Arrays.copyOf(local, localCount);
        nodeCount = lastNode + 1;
    }

    /**
     * Checks the settings and joins the job that launched this process. Without a launcher the process is a job of one
     * rank; under one that serves no PMI-1 the error gives the cure.
     */
    public static Bootstrap connect() {
        Setting.validateAll();
        return connect(System.getenv());
    }

    /** Joins the job that {@code environment} describes. */
    public static Bootstrap connect(Map<String, String> environment) {
        try {
            return new Bootstrap(Launcher.find(environment));
        } catch (IOException | IllegalArgumentException e) {
            throw ErrorClass.OTHER.error("cannot reach the launcher: %s", e);
        }
    }

    /** Tells, even before {@link #connect}, whether a launcher that serves PMI started this process. */
    public static boolean isLaunched() {
        return System.getenv("PMI_RANK") != null || System.getenv("PMI_PORT") != null;
    }

    /** Tells whether a key, as the launcher gets it, is one of the {@link #NODE_KEYS}. */
    public static boolean isForOwnNode(String pmiKey) {
        return Store.hasKeyPrefix(pmiKey, NODE_KEYS);
    }

    /** Returns this process's world rank. */
    public int rank() {
        return rank;
    }

    /** Returns the number of ranks in the job. */
    public int size() {
        return size;
    }

    /**
     * Returns the node on which the launcher placed a rank, from 0 to {@code nodeCount() - 1} in order of lowest rank.
     * Ranks of one node may still be unable to share memory, when they are in separate containers.
     */
    public int nodeOf(int worldRank) {
        return nodes[worldRank];
    }

    /** Returns the number of nodes, real or simulated. */
    public int nodeCount() {
        return nodeCount;
    }

    /** Returns the world ranks of this rank's node in ascending order, its own included. */
    public int[] localRanks() {
        return localRanks.clone();
    }

    /** Tells whether the nodes are parts of one machine, so that loopback reaches them all. */
    public boolean simulated() {
        return simulated;
    }

    /** Returns how many of the job's ranks compete for this machine's processors. */
    public int ranksOnMachine() {
        return simulated ? size : localRanks.length;
    }

    /**
     * Tells whether the job's ranks outnumber the processors that they have between them on this machine. A rank that
     * is bound to a core sees only that core, so its own count does not say.
     */
    public boolean oversubscribed() {
        String shared = System.getenv(PROCESSORS_VARIABLE);
        int processors = shared != null ? Integer.parseInt(shared) : Host.processorsFor(ranksOnMachine());
        return ranksOnMachine() > processors;
    }

    /** Returns a name, without white space, that all ranks of this job share. It is no secret. */
    public String jobId() {
        return launcher == null ? "solo-" + ProcessHandle.current().pid() : launcher.pmi().store();
    }

    /** Returns the place of this rank's program among those of the launcher's command line, from 0. */
    public int programNumber() {
        return launcher == null ? 0 : launcher.pmi().programNumber();
    }

    /** Returns this machine's name, for messages. */
    public String hostName() {
        return Host.name();
    }

    /** Returns the random bytes that only ranks of this job know. Each call asks the launcher. */
    public byte[] secret() {
        return PmiLine.decode(launcher == null ? soloSecret() : launcher.pmi().require(SECRET_KEY));
    }

    /**
     * Publishes any text under one of this rank's keys. Peers can read it after the next {@link #barrier}.
     *
     * @param key up to 40 letters, digits, dots and dashes; each is put once
     */
    public void put(String key, String value) {
        store.put(key, value);
    }

    /** Waits until every rank has called this, and makes what they have put visible. */
    public void barrier() {
        if (launcher != null) {
            launcher.pmi().barrier();
        }
    }

    /** Returns what {@code worldRank} put under {@code key} before the last barrier; {@code ERR_OTHER} if nothing. */
    public String get(int worldRank, String key) {
        return store.get(worldRank, key);
    }

    /**
     * Makes the job end when an exception escapes {@code main} or the calling thread, or when the process exits before
     * {@link #close}. {@code Init} calls this once.
     */
    public void endJobOnFailure() {
        ender.watchProcess();
    }

    /**
     * Ends the whole job and never returns. The message is printed once, after this rank's number and host, so the
     * caller prints nothing. The exit status is the low byte of {@code code}, or 1 if that is zero.
     */
    public void abort(int code, String message) {
        ender.abort(code, JobEnder.NO_PEER, message);
    }

    /**
     * Ends the whole job because a peer has vanished, and never returns. If the launcher knows what happened to the
     * peer, it reports that instead of this message.
     */
    public void peerLost(int worldRank, String message) {
        ender.abort(1, worldRank, message);
    }

    /**
     * Says how to answer when Casement's launcher asks for this rank's state. The reporter runs on the control
     * channel's thread, whatever the application is doing, and must not wait long.
     */
    public void describeWith(Supplier<String> reporter) {
        if (launcher != null && launcher.control() != null) {
            launcher.control().describeWith(reporter);
        }
    }

    /** Tells the launcher that this rank has finalized, so that its exit is no failure. Not collective; idempotent. */
    @Override
    public void close() {
        if (!ender.leaveJob() || launcher == null) {
            return;
        }
        try {
            if (launcher.control() != null) {
                launcher.control().close();
            }
            launcher.pmi().finish();
        } catch (IOException e) {
            throw ErrorClass.OTHER.error("cannot close the connection to the launcher: %s", e);
        }
    }

    /** Supplies what another launcher leaves out, and returns the node of each rank. */
    private int[] joinOthers(Launcher through) {
        // Hydra has no mapping to give when an irregular one outgrows a value.
        String mapping = Objects.requireNonNullElse(through.pmi().find(ProcessMapping.KEY), "");
        if (through.control() == null) {
            if (rank == 0) {
                through.pmi().put(SECRET_KEY, newSecret());
            }
            if (mapping.isEmpty()) {
                put("host", hostName());
            }
            barrier();
        }
        if (!mapping.isEmpty()) {
            return ProcessMapping.parse(mapping, size);
        }
        String[] hosts = new String[size];
        for (int peer = 0; peer < size; peer++) {
            hosts[peer] = get(peer, "host");
        }
        return ProcessMapping.number(hosts);
    }

    private synchronized String soloSecret() {
        if (soloSecret == null) {
            soloSecret = newSecret();
        }
        return soloSecret;
    }

    private static String newSecret() {
        byte[] secret = new byte[SECRET_BYTES];
        new SecureRandom().nextBytes(secret);
        return PmiLine.encode(secret);
    }
}
