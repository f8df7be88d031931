package casement.pmi;

import casement.error.MpiError;
import casement.os.LastWords;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Turns the failure of this rank into the end of the whole job, with one message. */
final class JobEnder {
    static final int NO_PEER = -1;

    /** A failed rank stays until the launcher ends it, so that peers see no broken connection and report nothing. */
    private static final long LINGER_NS = TimeUnit.SECONDS.toNanos(5);

    /** The time that another launcher gets to end the job for a peer's own failure, before we report its loss. */
    private static final long PEER_GRACE_NS = TimeUnit.SECONDS.toNanos(1);

    /** The time that another launcher gets to forward our last output. Slurm drops what an abort overtakes. */
    private static final long FORWARDING_NS = TimeUnit.MILLISECONDS.toNanos(250);

    /** More than the JDK holds open at once to read something of its own. */
    private static final int FEW_FILES = 4;

    private static final String ANY_FILE = "/dev/null";

    private final @Nullable Launcher launcher;
    private final int rank;
    private final LastWords lastWords = new LastWords();
    private final AtomicBoolean inJob = new AtomicBoolean(true);
    private final AtomicBoolean aborting = new AtomicBoolean();

    JobEnder(@Nullable Launcher launcher, int rank) {
        this.launcher = launcher;
        this.rank = rank;
    }

    void watchProcess() {
        // Casement's launcher sees an early exit for itself. Slurm would leave the other ranks waiting.
        if (launcher != null && launcher.control() == null) {
            Runtime.getRuntime().addShutdownHook(new Thread(this::abortIfUnfinalized, "casement-exit"));
        }
        watch(Thread.currentThread());
        if (!Thread.currentThread().getName().equals("main")) {
            for (Thread thread : Thread.getAllStackTraces().keySet()) {
                if (thread.getName().equals("main")) {
                    watch(thread);
                }
            }
        }
    }

    /** Returns true the first time. */
    boolean leaveJob() {
        return inJob.getAndSet(false);
    }

    void abort(int code, int lostPeer, String message) {
        int status = (code & 0xFF) == 0 ? 1 : code & 0xFF;
        if (aborting.getAndSet(true)) {
            pause(PEER_GRACE_NS + LINGER_NS);
        }
        try {
            System.out.flush();
            System.err.flush();
            if (!canOpen(FEW_FILES)) {
                message =
                        message.stripTrailing()
                                + "\nThe process has too many open files: raise its limit with ulimit -n.";
            }
            if (launcher == null || !inJob.get()) {
                print(message);
            } else {
                tellLauncher(launcher, status, lostPeer, message);
                pause(LINGER_NS);
            }
        } catch (IOException launcherGone) {
            print(message);
        } catch (OutOfMemoryError heapFull) {
            lastWords.halt();
        } finally {
            Runtime.getRuntime().halt(status);
        }
    }

    /** The JDK sometimes drops the cause when it cannot open a file of its own, such as its cryptographic policy. */
    private static boolean canOpen(int files) {
        try (InputStream _ = new FileInputStream(ANY_FILE)) {
            return files == 1 || canOpen(files - 1);
        } catch (IOException refused) {
            return !new File(ANY_FILE).canRead();
        }
    }

    private void abortIfUnfinalized() {
        if (!inJob.get() || endedBySignal()) {
            return;
        }
        pause(PEER_GRACE_NS / 2); // a shutdown hook of the application's may be calling Finalize
        if (inJob.get()) {
            abort(1, NO_PEER, "exited without calling MPI.Finalize");
        }
    }

    /** A launcher signals every rank at once, and each would report it. The JVM names the thread after the signal. */
    private static boolean endedBySignal() {
        return Thread.getAllStackTraces().keySet().stream()
                .anyMatch(thread -> thread.getName().matches("SIG\\w+ handler"));
    }

    private void tellLauncher(Launcher launcher, int status, int lostPeer, String message) throws IOException {
        if (launcher.control() != null) {
            launcher.control().abort(status, lostPeer, message);
            return;
        }
        if (lostPeer != NO_PEER) {
            pause(PEER_GRACE_NS);
        }
        print(message);
        pause(FORWARDING_NS);
        launcher.pmi().abort(status);
    }

    private void print(String message) {
        System.err.println("casement: rank " + rank + " on " + Host.name() + " failed: " + message.stripTrailing());
        System.err.flush();
    }

    private void watch(Thread thread) {
        thread.setUncaughtExceptionHandler(new EscapedException(thread.getUncaughtExceptionHandler()));
    }

    private static void pause(long nanos) {
        long end = System.nanoTime() + nanos;
        for (long left = nanos; left > 0; left = end - System.nanoTime()) {
            Thread.interrupted(); // a pending interrupt would turn the wait into a spin
            LockSupport.parkNanos(left);
        }
    }

    /** Ends the job even if other threads would keep the JVM alive. A handler of the application's runs first. */
    private final class EscapedException implements Thread.UncaughtExceptionHandler {
        private final Thread.@Nullable UncaughtExceptionHandler previous;

        EscapedException(Thread.@Nullable UncaughtExceptionHandler previous) {
            this.previous = previous;
        }

        @Override
        public void uncaughtException(Thread thread, Throwable exception) {
            try {
                report(thread, exception);
            } catch (OutOfMemoryError heapFull) {
                lastWords.halt();
            }
        }

        private void report(Thread thread, Throwable exception) {
            String message = "uncaught exception";
            try {
                message = "uncaught exception in thread \"" + thread.getName() + "\"\n" + MpiError.traceOf(exception);
                // A thread's group stands in when it has no handler, and would print the trace a second time.
                Thread.UncaughtExceptionHandler own =
                        previous instanceof ThreadGroup ? Thread.getDefaultUncaughtExceptionHandler() : previous;
                if (own != null) {
                    own.uncaughtException(thread, exception);
                }
            } finally {
                abort(1, NO_PEER, message);
            }
        }
    }
}
