package casement.settings;

/** The switch for argument and epoch checks, as a constant that the JIT folds away. It never guards a bounds check. */
public final class Checks {
    /** False under {@code --mca mpi_param_check 0}. An illegal value leaves it true, and {@code Init} reports it. */
    public static final boolean ENABLED = !Setting.MPI_PARAM_CHECK.turnedOff();

    private Checks() {}
}
