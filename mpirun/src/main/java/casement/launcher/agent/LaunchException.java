package casement.launcher.agent;

/** A reason why a job cannot start, in words for the user. */
public final class LaunchException extends RuntimeException {
    /** The exit status for a mistake on the command line or in a file that it names. */
    public static final int USAGE = 2;

    /** The exit status for a program that does not exist, as in a shell. */
    public static final int NOT_FOUND = 127;

    private static final long serialVersionUID = 1;

    private final int status;

    /** Takes the exit status and a message that starts in lower case. */
    public LaunchException(int status, String message) {
        super(message);
        this.status = status;
    }

    /** Reports a mistake of the user's. */
    public static LaunchException usage(String message) {
        return new LaunchException(USAGE, message);
    }

    /** Returns the status with which {@code mpirun} exits. */
    public int status() {
        return status;
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }
}
