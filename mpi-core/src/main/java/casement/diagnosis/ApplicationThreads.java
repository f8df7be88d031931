package casement.diagnosis;

import casement.link.Activity.Blocked;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Tells the program's threads from those of the JVM and the library. A thread of unknown origin is the program's. */
final class ApplicationThreads {
    private static final String LIBRARY_PREFIX = "casement-";

    /** Threads that the JVM has in any program. The last stands in for {@code main} once that has returned. */
    private static final Set<String> JVM_THREADS =
            Set.of(
                    "Reference Handler",
                    "Finalizer",
                    "Signal Dispatcher",
                    "Notification Thread",
                    "Attach Listener",
                    "Common-Cleaner",
                    "DestroyJavaVM");

    private ApplicationThreads() {}

    /** Virtual threads cannot be listed, but the platform threads that serve them are among these. */
    static List<Thread> all() {
        ThreadGroup root = Thread.currentThread().getThreadGroup();
        while (root.getParent() != null) {
            root = root.getParent();
        }
        Thread[] threads = new Thread[16];
        int count;
        while ((count = root.enumerate(threads)) == threads.length) {
            threads = new Thread[2 * count];
        }
        return Arrays.stream(threads, 0, count)
                .filter(thread -> !thread.getName().startsWith(LIBRARY_PREFIX))
                .filter(thread -> !JVM_THREADS.contains(thread.getName()))
                .toList();
    }

    /** The program's threads that are not blocked in MPI. */
    static Set<Thread> besides(Collection<Blocked> blocked) {
        Set<Thread> others = new LinkedHashSet<>(all());
        blocked.forEach(thread -> others.remove(thread.thread()));
        return others;
    }
}
