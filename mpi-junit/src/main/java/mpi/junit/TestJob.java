package mpi.junit;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import casement.launcher.Mpirun;
import casement.launcher.job.RunningJob;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.IntStream;
import org.opentest4j.TestAbortedException;

/** A launched job of {@link Rank}s, which runs one test at a time until one goes wrong. */
final class TestJob implements Closeable {
    private static final Duration START_UP = Duration.ofMinutes(2);
    private static final Duration WHILE_DEBUGGING = Duration.ofDays(7);
    private static final int FINALIZE_SECONDS = 10;

    /** How long the other ranks get to report once one has failed. Often they never will: they wait for that one. */
    private static final Duration GRACE = Duration.ofSeconds(1);

    private final Placement placement;
    private final boolean debugging;
    private final Echo errors = new Echo(() -> System.err);
    private final Switchboard ranks;
    private final RunningJob job;
    private final CompletableFuture<Integer> status;

    /** The ranks' reports as they arrive. An empty one says that the job has ended. */
    private final BlockingQueue<Optional<Report>> inbox = new LinkedBlockingQueue<>();

    private boolean started;

    /** Whether all ranks came out of the last test together, so that they can be trusted with another. */
    private boolean inStep;

    TestJob(Placement placement, Options options) throws IOException {
        this.placement = placement;
        debugging = options.isDebugging(placement);
        ranks = new Switchboard(placement.ranks(), report -> inbox.add(Optional.of(report)));
        try {
            job = Mpirun.launch(options.mpirunArguments(placement, ranks.socket()), new Echo(() -> System.out), errors);
        } catch (RuntimeException e) {
            ranks.close();
            throw e;
        }
        status = job.status();
        var _ = status.whenComplete((_, _) -> inbox.add(Optional.empty()));
    }

    Placement placement() {
        return placement;
    }

    boolean isReusable() {
        return inStep && !status.isDone();
    }

    /** Returns if the test passes on every rank, and otherwise throws what JUnit should report. */
    void run(String uniqueId, Duration timeout) throws IOException, InterruptedException {
        inStep = false;
        if (!started) {
            awaitAll("starting the job", START_UP);
            ranks.stopAccepting();
            started = true;
        }
        errors.takeRecent();
        ranks.startTest(uniqueId);
        List<Report> skipped = ofKind(Report.Kind.SKIPPED, awaitAll("the test", timeout));
        inStep = skipped.isEmpty() || skipped.size() == placement.ranks();
        if (!skipped.isEmpty()) {
            throw new TestAbortedException(skipped.getFirst().toError().getMessage());
        }
    }

    /** Waits for one report from each rank, and throws unless all arrive and none is a failure. */
    private Map<Integer, Report> awaitAll(String activity, Duration timeout) throws InterruptedException {
        Map<Integer, Report> reports = collect(debugging ? WHILE_DEBUGGING : timeout);
        List<Report> failures = ofKind(Report.Kind.FAILED, reports);
        if (!failures.isEmpty()) {
            // The first to fail is the likeliest cause of the others.
            throw withSuppressed(failures.getFirst().toError(), failures.subList(1, failures.size()));
        }
        if (reports.size() == placement.ranks()) {
            return reports;
        }
        if (status.isDone()) {
            throw new AssertionError(
                    "the job ("
                            + placement
                            + ") ended with status "
                            + status.join()
                            + " during "
                            + activity
                            + "\n"
                            + errors.takeRecent());
        }
        throw hang(activity, timeout, reports);
    }

    /** The reports by rank, in order of arrival, until all are in, the time is up or the job ends. */
    private Map<Integer, Report> collect(Duration timeout) throws InterruptedException {
        Map<Integer, Report> reports = new LinkedHashMap<>();
        long start = System.nanoTime();
        long allowed = timeout.toNanos();
        while (reports.size() < placement.ranks()) {
            Optional<Report> next = inbox.poll(allowed - (System.nanoTime() - start), NANOSECONDS);
            if (next == null || next.isEmpty()) {
                break;
            }
            Report report = next.get();
            reports.put(report.rank(), report);
            if (report.kind() == Report.Kind.FAILED) {
                allowed = Math.min(allowed, System.nanoTime() - start + GRACE.toNanos());
            }
        }
        return reports;
    }

    private AssertionError hang(String activity, Duration timeout, Map<Integer, Report> finished) {
        List<Integer> late =
                IntStream.range(0, placement.ranks()).filter(rank -> !finished.containsKey(rank)).boxed().toList();
        AssertionError error =
                new AssertionError(
                        activity
                                + " ("
                                + placement
                                + ") took more than "
                                + timeout.toSeconds()
                                + " s; ranks that have not finished: "
                                + late
                                + "\n"
                                + job.hangReport());
        return withSuppressed(error, ofKind(Report.Kind.SKIPPED, finished));
    }

    private static List<Report> ofKind(Report.Kind kind, Map<Integer, Report> reports) {
        return reports.values().stream().filter(report -> report.kind() == kind).toList();
    }

    private static AssertionError withSuppressed(AssertionError error, List<Report> reports) {
        reports.forEach(report -> error.addSuppressed(report.toError()));
        return error;
    }

    /** Lets the ranks finalize if they are fit to, and returns when they are gone. */
    @Override
    public void close() throws IOException {
        if (inStep) {
            ranks.close();
            job.status().completeOnTimeout(0, FINALIZE_SECONDS, SECONDS).join();
        }
        job.kill();
        ranks.close();
    }
}
