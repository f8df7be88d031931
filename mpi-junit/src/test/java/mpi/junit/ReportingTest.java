package mpi.junit;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.function.Predicate.not;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import mpi.MPI;
import mpi.Win;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.testkit.engine.EngineTestKit;
import org.opentest4j.TestAbortedException;

/** Runs tests that go wrong, and looks at what JUnit is told. */
@Timeout(120)
class ReportingTest {
    private static final String ON_PURPOSE = "failing.on.purpose";

    /** Its subclasses run only through {@link #outcomes}, even if an IDE finds them. */
    @EnabledIf("isOnPurpose")
    @TestMethodOrder(MethodOrderer.MethodName.class)
    abstract static class Fixture {
        private static int testsInThisJob;

        static boolean isOnPurpose(ExtensionContext context) {
            return context.getConfigurationParameter(ON_PURPOSE).isPresent();
        }

        static int rank() {
            return MPI.COMM_WORLD.getRank();
        }

        static int countTest() {
            return ++testsInThisJob;
        }
    }

    /** What each test threw, in order; null for one that passed. */
    private static List<Throwable> outcomes(Class<?> fixture, Map<String, String> parameters) {
        return EngineTestKit.engine("junit-jupiter")
                .selectors(selectClass(fixture))
                .configurationParameter(ON_PURPOSE, "true")
                .configurationParameter("casement.junit.jvmOptions", "-XX:TieredStopAtLevel=1")
                .configurationParameters(parameters)
                .execute()
                .testEvents()
                .finished()
                .map(event -> event.getRequiredPayload(TestExecutionResult.class))
                .map(result -> result.getThrowable().orElse(null))
                .toList();
    }

    static final class Failing extends Fixture {
        @MpiTest
        void a() {
            countTest();
            assumeTrue(rank() < 0, "no such hardware");
        }

        @MpiTest
        void b() {
            assertEquals(2, countTest());
            if (rank() == 1) {
                throw new IllegalStateException("x".repeat(70_000), new IOException("the cause"));
            }
            MPI.COMM_WORLD.recv(null, 0, MPI.INT, 1, 0);
        }

        @MpiTest
        void c() {
            assertEquals(1, countTest());
        }

        @MpiTest
        void d() {
            assertEquals(-1, rank());
        }

        @AfterEach
        void collectiveTearDown() {
            MPI.COMM_WORLD.barrier();
        }
    }

    @Test
    void aFailureCarriesItsRankAndStackTraceAndTheNextTestGetsAFreshJob() {
        List<ProcessHandle> before = ProcessHandle.current().descendants().toList();
        List<Throwable> outcomes = outcomes(Failing.class, Map.of());
        assertThat(outcomes.get(0)).isInstanceOf(TestAbortedException.class).hasMessageContaining("no such hardware");
        assertThat(outcomes.get(1))
                .hasMessage("rank 1: java.lang.IllegalStateException: " + "x".repeat(70_000))
                .hasStackTraceContaining("Caused by: java.io.IOException: the cause");
        assertThat(outcomes.get(1).getStackTrace()[0].toString()).contains("Failing.b(ReportingTest.java:");
        assertThat(outcomes.get(2)).isNull();
        assertThat(outcomes.get(3)).hasStackTraceContaining("but was: <0>").hasStackTraceContaining("but was: <1>");
        assertThat(ProcessHandle.current().descendants()).as("ranks left behind").isSubsetOf(before);
    }

    static final class Dying extends Fixture {
        /** A job's first test loads JUnit on the ranks, which must not count against the short deadline. */
        @MpiTest
        void a() {}

        @MpiTest(timeoutSeconds = 3)
        void b() throws InterruptedException {
            if (rank() == 0) {
                Thread.sleep(Duration.ofHours(1));
            }
            MPI.COMM_WORLD.recv(null, 0, MPI.INT, 0, 4711);
        }

        @MpiTest
        void c() {
            if (rank() == 1) {
                System.err.println("last words");
                Runtime.getRuntime().halt(42);
            }
            MPI.COMM_WORLD.barrier();
        }
    }

    static final class FailingInAWindow extends Fixture {
        @MpiTest
        void a() {
            try (Win _ = Win.allocate(Long.BYTES, 1, MPI.INFO_NULL, MPI.COMM_WORLD)) {
                assertEquals(0, rank());
                MPI.COMM_WORLD.barrier();
            }
        }
    }

    @Test
    void closingAWindowHidesNoFailure() {
        assertThat(outcomes(FailingInAWindow.class, Map.of()).getFirst())
                .hasMessageContainingAll("rank 1: ", "expected: <0> but was: <1>");
    }

    @Test
    void aHangFailsAtItsDeadlineAndADeathWithTheLaunchersAccount() {
        List<Throwable> outcomes = outcomes(Dying.class, Map.of());
        assertThat(outcomes.get(1))
                .hasMessageContainingAll("more than 3 s", "[0, 1]", "rank 1: in Comm.recv", "from rank 0 with tag 4711")
                .hasStackTraceContaining("Thread.sleep")
                .hasStackTraceContaining("Dying.b(ReportingTest.java:");
        assertThat(outcomes.get(2)).hasMessageContainingAll("status 42", "last words", "rank 1");
    }

    static final class Misconfigured extends Fixture {
        @RepeatedTest(1)
        @MpiTest(ranks = 1, nodes = 2)
        void a() {}

        @MpiTest(settings = "max_teams=many")
        void b() {}

        @MpiTest(timeoutSeconds = 0)
        void c() {}

        static IntStream fewerOnTheRanks() {
            return IntStream.range(0, MPI.isInitialized() ? 1 : 2);
        }

        @MpiTest(ranks = 1)
        @ParameterizedTest
        @MethodSource("fewerOnTheRanks")
        void d(int unused) {}
    }

    @Test
    void mistakesInATestsDeclarationAreNamed() {
        List<Throwable> outcomes = outcomes(Misconfigured.class, Map.of());
        assertThat(outcomes.get(0)).hasMessageContaining("ranks=1, nodes=2");
        assertThat(outcomes.get(1)).hasMessageContaining("max_teams");
        assertThat(outcomes.get(2)).hasMessageContaining("timeoutSeconds");
        assertThat(outcomes.get(3)).isNull();
        assertThat(outcomes.get(4)).hasMessageContaining("argument sources");
    }

    static final class Alternating extends Fixture {
        @MpiTest(ranks = 1)
        @MpiTest(ranks = 1, settings = "max_teams=9")
        @MpiTest(ranks = 1, timeoutSeconds = 59)
        void a() {
            assertEquals(1, countTest());
            assertEquals("two", System.getProperty("one"));
        }
    }

    @Test
    void theLeastRecentlyUsedJobMakesRoom() {
        assertThat(
                        outcomes(
                                Alternating.class,
                                Map.of(
                                        "casement.junit.idleJobs",
                                        "1",
                                        "casement.junit.jvmOptions",
                                        "-Xss2m -Done=two")))
                .containsExactly(null, null, null);
    }

    static final class Debugged extends Fixture {
        @MpiTest
        @MpiTest(settings = "max_teams=9")
        void a() {
            boolean hasAgent = ManagementFactory.getRuntimeMXBean().getInputArguments().toString().contains("jdwp");
            assertEquals(rank() == 1, hasAgent);
        }
    }

    @Test
    void oneRankOfEachJobWaitsForADebugger() throws Exception {
        int port;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        List<ProcessHandle> older = ProcessHandle.current().descendants().toList();
        // Not in the common pool, whose one thread on two cores is needed to complete onExit.
        var run =
                CompletableFuture.supplyAsync(
                        () ->
                                outcomes(
                                        Debugged.class,
                                        Map.of(
                                                "casement.junit.debugRank",
                                                "1",
                                                "casement.junit.debugPort",
                                                Integer.toString(port))),
                        Thread.ofPlatform().daemon()::start);
        byte[] handshake = "JDWP-Handshake".getBytes(US_ASCII);
        for (int job = 0; job < 2; job++) {
            List<ProcessHandle> processes;
            // A debugger that leaves lets the rank run on.
            try (Socket debugger = connect(port)) {
                debugger.getOutputStream().write(handshake);
                assertThat(debugger.getInputStream().readNBytes(handshake.length)).isEqualTo(handshake);
                assertThat(debugger.getInputStream().read()).as("the start of the VM's first event").isNotNegative();
                assertThat(run).isNotDone();
                processes = ProcessHandle.current().descendants().filter(not(older::contains)).toList();
            }
            // Until the job has ended, the next connection could reach the same rank.
            for (ProcessHandle process : processes) {
                process.onExit().get();
            }
        }
        assertThat(run.get()).containsExactly(null, null);
    }

    private static Socket connect(int port) throws IOException, InterruptedException {
        while (true) {
            try {
                return new Socket(InetAddress.getLoopbackAddress(), port);
            } catch (ConnectException notListeningYet) {
                Thread.sleep(50);
            }
        }
    }
}
