package casement.settings;

import casement.error.ErrorClass;
import java.util.List;
import java.util.Locale;

/**
 * Every setting that users can change. {@code mpirun --help} and {@code docs/settings.md} are generated from this list.
 *
 * <p>A setting's value is the system property {@code casement.name}, else the variable {@code CASEMENT_NAME}, else its
 * default. {@code mpirun --mca name value} sets the variable. Each accessor looks the value up afresh, so hot paths
 * keep what they read. An illegal value is {@code ERR_ARG}.
 */
@SuppressWarnings("ImmutableEnumChecker") // Syntax is a record of immutable values
public enum Setting {
    OSC(
            "",
            Syntax.text("NAMES"),
            "The window modules to use, such as shm,tcp. A leading ^ excludes them instead. Empty means all."),
    OSC_VERBOSE("0", Syntax.flag(), "Print which module serves each target of a new window, and why."),
    MPI_PARAM_CHECK("1", Syntax.flag(), "Check arguments and epochs. Bounds are checked whatever this says."),
    DEADLOCK_DETECTION(
            "1", Syntax.flag(), "End the job with a report when every rank is blocked in MPI and none can go on."),
    INTERCEPTORS(
            "",
            Syntax.text("CLASSES"),
            "Classes that implement mpi.tools.Interceptor and see every MPI call, outermost first,"
                    + " with commas between."),
    MAX_TEAMS(
            "4096",
            Syntax.number(1, Integer.MAX_VALUE),
            "The most communicators that a rank may hold at once, besides the two predefined ones."),
    UNEXPECTED_LIMIT(
            "268435456",
            Syntax.number(0, Long.MAX_VALUE),
            "The bytes of messages that a rank keeps for receives not yet posted, at most an eighth of its Java heap."
                    + " Beyond that, senders wait for the receive."),
    SHMEM(
            "auto",
            Syntax.oneOf("auto", "memfd", "file"),
            "What backs shared memory: anonymous memory (Linux only) or a mapped file."),
    SHMEM_DIRECTORY(
            "",
            Syntax.text("DIRECTORY"),
            "Where the file back end of shared memory puts its files. Empty means /dev/shm, or else java.io.tmpdir."),
    SHMEM_HEAP_MIB(
            "0",
            Syntax.number(0, 1 << 24),
            "The address space of each rank's shared heap, in MiB. 0 means twice the machine's memory, up to 256 GiB."),
    TCP_IF_INCLUDE(
            "",
            Syntax.text("INTERFACES"),
            "The network interfaces or subnets to use between hosts, best first, such as ib0,10.1.0.0/16."
                    + " Empty means all."),
    TCP_IF_EXCLUDE("", Syntax.text("INTERFACES"), "The network interfaces or subnets not to use between hosts."),
    TCP_PORT_RANGE(
            "",
            Syntax.text("FIRST-LAST"),
            "The TCP ports on which ranks may listen: at least one for each rank of a host. Empty means any."),
    SSH_COMMAND(
            "ssh -x -T -o BatchMode=yes -o ConnectTimeout=10",
            Syntax.text("COMMAND"),
            "The command, with options, by which mpirun reaches other hosts."),
    REMOTE_HOME(
            "",
            Syntax.text("DIRECTORY"),
            "Where Casement is installed on other hosts. Empty means the same path as on this one."),
    HOST_TIMEOUT(
            "30",
            Syntax.number(1, 1_000_000),
            "The seconds for which a host may be silent before it is taken for lost, which ends the job.");

    private final String defaultValue;
    private final Syntax syntax;
    private final String help;

    Setting(String defaultValue, Syntax syntax, String help) {
        this.defaultValue = defaultValue;
        this.syntax = syntax;
        this.help = help;
    }

    /** Raises {@code ERR_ARG} for the first setting whose value is illegal. */
    public static void validateAll() {
        for (Setting setting : values()) {
            setting.text();
        }
    }

    /** Returns the name that follows {@code --mca}. */
    public String key() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Returns the name of the environment variable. */
    public String variable() {
        return "CASEMENT_".concat(name());
    }

    /** Returns the name of the system property. */
    String property() {
        return "casement.".concat(key());
    }

    /** Returns the value that applies when the user gives none. */
    public String defaultValue() {
        return defaultValue;
    }

    /** Returns a short description of the legal values, such as {@code auto|memfd|file}. */
    public String legalValues() {
        return syntax.describe();
    }

    /** Returns what the setting does, in whole sentences. */
    public String help() {
        return help;
    }

    /** Returns the current value. Flags read "0" or "1" and choices are in lower case, however they were typed. */
    public String text() {
        return validate(asTyped());
    }

    /** Returns the current value of a numeric setting whose range fits an {@code int}. */
    public int intValue() {
        return Integer.parseInt(text());
    }

    /** Returns the current value of a numeric setting. */
    public long longValue() {
        return Long.parseLong(text());
    }

    /** Returns the current value of a flag. */
    public boolean enabled() {
        return text().equals("1");
    }

    /** Returns the comma-separated items of the current value, without blanks. */
    public List<String> list() {
        return Syntax.items(text());
    }

    /** Returns {@code value} in the form that {@link #text} gives, or raises {@code ERR_ARG} if it is illegal. */
    public String validate(String value) {
        String canonical = syntax.canonical(value);
        if (canonical == null) {
            throw ErrorClass.ARG.error("setting %s cannot be \"%s\" (expected: %s)", key(), value, legalValues());
        }
        return canonical;
    }

    /** Tells whether a flag has been turned off. Unlike {@link #enabled} it cannot fail. */
    boolean turnedOff() {
        return "0".equals(syntax.canonical(asTyped()));
    }

    private String asTyped() {
        String value = System.getProperty(property(), System.getenv(variable()));
        return value == null || value.isBlank() ? defaultValue : value;
    }
}
