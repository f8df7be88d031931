package casement.launcher.agent;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How the launcher starts its child processes and the threads that attend to them. */
public final class Processes {
    private static final @Nullable Path SETSID = findTool("setsid");

    private Processes() {}

    /**
     * Prepares a command that runs in a session of its own, where the system has {@code setsid}. Ctrl-C then reaches
     * only the launcher, which ends the job in order, and one signal reaches the child and all that it has started.
     */
    public static ProcessBuilder detached(List<String> command) {
        List<String> words = new ArrayList<>(command);
        if (SETSID != null) {
            words.addFirst(SETSID.toString());
        }
        return new ProcessBuilder(words);
    }

    /** Starts a daemon thread. */
    public static Thread attend(String name, Runnable work) {
        Thread thread = new Thread(work, "mpirun-".concat(name));
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    static @Nullable Path findTool(String name) {
        return Installation.findProgram(name, Path.of("/"), System.getenv("PATH"));
    }
}
