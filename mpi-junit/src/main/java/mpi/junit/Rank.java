package mpi.junit;

import static org.junit.platform.engine.discovery.DiscoverySelectors.selectUniqueId;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import mpi.MPI;
import org.jspecify.annotations.Nullable;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.launcher.EngineFilter;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.LauncherDiscoveryRequest;
import org.junit.platform.launcher.LauncherSession;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherConfig;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.opentest4j.TestAbortedException;

/** The program of every rank of a test job: it runs the tests that it is told to, each with a JUnit run of its own. */
final class Rank implements TestExecutionListener {
    private static volatile @Nullable Rank current;

    private final int rank = MPI.COMM_WORLD.getRank();
    private final Wire wire;

    // The state of the test that is running.
    private boolean found;
    private boolean reported;
    private @Nullable Throwable skipped;

    private Rank(Wire wire) {
        this.wire = wire;
    }

    /** This process as a rank, or null in the JVM that drives the tests. */
    static @Nullable Rank current() {
        return current;
    }

    /** Takes the path of the driver's socket. */
    public static void main(String[] args) throws IOException {
        MPI.InitThread(new String[0], MPI.THREAD_MULTIPLE);
        try (Wire wire = new Wire(SocketChannel.open(UnixDomainSocketAddress.of(args[0])))) {
            Rank self = new Rank(wire);
            current = self;
            self.serve();
        }
        MPI.Finalize();
        // Threads that a test left behind must not keep the job alive.
        System.exit(0);
    }

    private void serve() throws IOException {
        // Listeners on the class path belong to the build tool or IDE, and report from the driver.
        LauncherConfig config =
                LauncherConfig.builder()
                        .enableTestExecutionListenerAutoRegistration(false)
                        .enablePostDiscoveryFilterAutoRegistration(false)
                        .addTestExecutionListeners(this)
                        .build();
        // Without a session, JUnit would search the class path for its engines again for every test.
        try (LauncherSession session = LauncherFactory.openSession(config)) {
            send(Report.Kind.READY, null);
            for (String test = wire.readTest(); test != null; test = wire.readTest()) {
                run(session.getLauncher(), test);
            }
        }
    }

    private void run(Launcher junit, String uniqueId) {
        found = false;
        reported = false;
        skipped = null;
        MPI.COMM_WORLD.setErrhandler(MPI.ERRORS_RETURN);
        MPI.COMM_SELF.setErrhandler(MPI.ERRORS_RETURN);
        junit.execute(request(uniqueId));
        if (skipped != null) {
            conclude(Report.Kind.SKIPPED, skipped);
        } else if (found) {
            conclude(Report.Kind.PASSED, null);
        } else {
            fail(
                    new IllegalStateException(
                            "no test "
                                    + uniqueId
                                    + " on this rank; argument sources must give the same in every process"));
        }
    }

    private static LauncherDiscoveryRequest request(String uniqueId) {
        return LauncherDiscoveryRequestBuilder.request()
                .selectors(selectUniqueId(uniqueId))
                .filters(EngineFilter.includeEngines("junit-jupiter"))
                // The driver has evaluated the conditions, and it keeps the time.
                .configurationParameter("junit.jupiter.conditions.deactivate", "*")
                .configurationParameter("junit.jupiter.execution.timeout.mode", "disabled")
                .configurationParameter("junit.jupiter.execution.parallel.enabled", "false")
                .build();
    }

    @Override
    public void executionFinished(TestIdentifier test, TestExecutionResult result) {
        found |= test.isTest();
        result.getThrowable().ifPresent(this::fail);
    }

    /** Reports a failure at once, since the tear-down that follows may wait for ranks that will never come. */
    void fail(Throwable thrown) {
        if (thrown instanceof TestAbortedException) {
            skipped = thrown;
        } else {
            conclude(Report.Kind.FAILED, thrown);
        }
    }

    private void conclude(Report.Kind kind, @Nullable Throwable thrown) {
        if (!reported) {
            reported = true;
            send(kind, thrown);
        }
    }

    private void send(Report.Kind kind, @Nullable Throwable thrown) {
        // Writing with the interrupt flag set, as a test may leave it, would close the channel.
        boolean _ = Thread.interrupted();
        try {
            wire.writeReport(new Report(rank, kind, thrown));
        } catch (IOException e) {
            throw new UncheckedIOException("rank " + rank + " lost the JVM that drives the tests", e);
        }
    }
}
