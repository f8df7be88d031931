package mpi.junit;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** Keeps the most recently used jobs alive between tests. JUnit closes it when the run ends. Thread-safe. */
final class JobPool implements AutoCloseable {
    private final Options options;

    /** Least recently used first. A job that is running a test is not here, so parallel tests never share one. */
    private final Deque<TestJob> idle = new ArrayDeque<>();

    JobPool(Options options) {
        this.options = options;
    }

    /** Runs one test, and throws what JUnit should report for it. */
    void run(Placement placement, String uniqueId, Duration timeout) throws IOException, InterruptedException {
        TestJob job = take(placement);
        if (job == null) {
            if (options.isDebugging(placement)) {
                trimTo(0); // An idle job listens on the debugger's port again once its debugger has left.
            }
            job = new TestJob(placement, options);
        }
        try {
            job.run(uniqueId, timeout);
        } finally {
            if (job.isReusable()) {
                keep(job);
            } else {
                job.close();
            }
        }
    }

    private synchronized @Nullable TestJob take(Placement placement) {
        for (TestJob job : idle) {
            if (job.placement().equals(placement) && job.isReusable()) {
                idle.remove(job);
                return job;
            }
        }
        return null;
    }

    private synchronized void keep(TestJob job) throws IOException {
        idle.addLast(job);
        trimTo(options.idleJobs());
    }

    private synchronized void trimTo(int jobs) throws IOException {
        while (idle.size() > jobs) {
            idle.removeFirst().close();
        }
    }

    @Override
    public void close() throws IOException {
        trimTo(0);
    }
}
