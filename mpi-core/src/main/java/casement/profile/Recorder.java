package casement.profile;

import casement.feed.Feed;
import casement.profile.Handles.Transfer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import mpi.MPI;
import mpi.tools.Call;
import mpi.tools.Interceptor;
import org.jspecify.annotations.Nullable;

/**
 * Works out what each call is about, and passes that to the profiler, the tracer or both. One lock guards all of this
 * package. It is never held while the program's call runs.
 */
public final class Recorder implements Interceptor {
    private record Pending(Role role, Subject subject, boolean recorded, Tracer.@Nullable Span span) {}

    private final Handles handles = new Handles();
    private final @Nullable Profiler profiler;
    private final @Nullable Tracer tracer;

    /** A thread is in several calls at once when an error handler or operator calls MPI. */
    private final ThreadLocal<Deque<Pending>> inProgress = ThreadLocal.withInitial(ArrayDeque::new);

    private boolean paused;

    /** Opens the feed that the launcher has given this rank. */
    public Recorder() throws IOException {
        Feed feed = new Feed(Path.of(System.getenv(Feed.VARIABLE)));
        tracer = feed.wants(Feed.TRACE) ? new Tracer(feed) : null;
        profiler = feed.wants(Feed.PROFILE) ? new Profiler(feed) : null;
        // When a job fails, the launcher ends its ranks with SIGTERM.
        Runtime.getRuntime().addShutdownHook(new Thread(this::sendUnfinishedProfile, "casement-profile"));
    }

    @Override
    public synchronized void before(Call call) {
        Role role = Role.of(call);
        Subject subject = handles.subjectOf(call);
        Tracer.Span span = tracer == null ? null : tracer.begin(call, role, subject, !paused);
        inProgress.get().push(new Pending(role, subject, !paused, span));
    }

    @Override
    public synchronized void after(Call call) {
        Deque<Pending> calls = inProgress.get();
        Pending pending = calls.pop();
        Role role = pending.role();
        boolean succeeded = call.failure() == null;
        Subject subject = succeeded ? handles.learn(call, role, pending.subject()) : pending.subject();
        List<Transfer> transfers = succeeded ? handles.transfersOf(call, role, subject) : List.of();
        if (tracer != null && pending.span() != null) {
            tracer.end(pending.span(), call, role, subject, transfers);
        }
        if (profiler != null) {
            profiler.follow(call, role, subject);
            if (pending.recorded()) {
                profiler.count(call, role, subject, transfers, !calls.isEmpty());
            }
            if (role == Role.FINALIZE && MPI.isFinalized()) {
                profiler.send(call.startNanos(), true);
            }
        }
        if (role == Role.CONTROL && succeeded && call.argument("level") instanceof Integer level && level >= 0) {
            paused = level == 0;
        }
    }

    private synchronized void sendUnfinishedProfile() {
        if (profiler != null) {
            profiler.send(System.nanoTime(), false);
        }
    }
}
