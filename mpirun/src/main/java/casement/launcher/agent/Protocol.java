package casement.launcher.agent;

/**
 * The commands of the {@link casement.pmi.PmiLine}s between the launcher and a host's agent. They are the same whether
 * the agent is in the launcher's process or behind ssh or srun. Each constant lists its fields; upper case marks
 * Base64.
 *
 * <pre>
 * launcher                                  agent
 *    FILE* VALUE* RANK* START    --------&gt;
 *                                &lt;--------  JOINED*
 *                                &lt;--------  VALUE* BARRIER     once all of the host's ranks are in it
 *    VALUE* BARRIER              --------&gt;                     once all hosts are
 *                                &lt;--------  OUTPUT* EXIT* DONE
 * </pre>
 */
public final class Protocol {
    /** To the agent: {@code PATH DATA}, a compiled class to store in the job's scratch directory. */
    public static final String FILE = "file";

    /** To the agent: a {@link RankSpec}. */
    public static final String RANK = "rank";

    /** To the agent: {@code job size bind feed}. Start the ranks; feed is what each should record, or 0. */
    public static final String START = "start";

    /** Either way: {@code key value}, an entry of the PMI store. */
    public static final String VALUE = "value";

    /** Either way, without fields. */
    public static final String BARRIER = "barrier";

    /** To the agent: {@code DATA} for rank 0, empty at the end. Back, without fields: ready for more. */
    public static final String INPUT = "input";

    /** To the agent, and on to each of its ranks, without fields: report the rank's state. */
    public static final String ASK = "ask";

    /** To the agent, without fields. Back: {@code nanos}, the host's {@link System#nanoTime}. */
    public static final String CLOCK = "clock";

    /** To the agent: end the ranks. */
    public static final String STOP = "stop";

    /** From a remote agent, first of all: {@code VERSION}. */
    public static final String HELLO = "hello";

    /** From the agent: {@code rank} has called {@code Init}. */
    public static final String JOINED = "joined";

    /** From the agent: {@code rank stream DATA}, where the stream is 1 or 2 and the data may end in mid-line. */
    public static final String OUTPUT = "output";

    /** From the agent: {@code rank DATA}, whole entries of the rank's {@link casement.feed.Feed}. */
    public static final String ENTRIES = "entries";

    /** From a rank, through the agent: {@code rank status lost TEXT}. */
    public static final String ABORT = "abort";

    /** From a rank, through the agent: {@code rank TEXT}. */
    public static final String REPORT = "report";

    /** From the agent: {@code rank status stage}, the last a {@link Stage}. */
    public static final String EXIT = "exit";

    /** From the agent: {@code status TEXT}. It could not do its work. */
    public static final String FAILED = "failed";

    /** From the agent, last of all: its ranks are gone, their output is sent and their files are removed. */
    public static final String DONE = "done";

    /** How far a rank has come. */
    public enum Stage {
        STARTED,
        INITIALIZED,
        FINALIZED
    }

    private Protocol() {}
}
