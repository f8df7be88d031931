package casement.launcher.recording;

import casement.feed.Entry;
import casement.feed.Feed;
import casement.launcher.agent.LaunchException;
import casement.launcher.agent.RankSpec;
import casement.launcher.plan.JobPlan;
import casement.launcher.plan.JobPlan.Share;
import casement.pmi.PmiLine;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.exc.JacksonIOException;

/** The profile and the trace of one job. The agents' threads deliver to it, and wait while the file is written. */
public final class Recording {
    private final @Nullable Profile profile;
    private final @Nullable Path tracePath;
    private final @Nullable TraceFile trace;
    private final Map<String, HostClock> clocks = new ConcurrentHashMap<>();
    private @Nullable IOException traceFailure;

    /** Creates the trace file, or throws a {@link LaunchException}. */
    public Recording(JobPlan plan) {
        profile = plan.profile() ? new Profile(plan.size()) : null;
        tracePath = plan.trace();
        try {
            trace = tracePath == null ? null : new TraceFile(new FileOutputStream(tracePath.toFile()), plan.size());
        } catch (IOException e) {
            throw LaunchException.usage("cannot write the trace to " + e.getMessage());
        }
    }

    /** Returns what the ranks should put in their feeds, which is 0 for nothing. */
    public int wanted() {
        return (profile == null ? 0 : Feed.PROFILE) | (trace == null ? 0 : Feed.TRACE);
    }

    /**
     * Sends a host its {@code START}. For a trace that waits until the host's clock is known, while it is still idle.
     */
    public void start(Share share, Consumer<PmiLine> agent, PmiLine start) {
        if (trace == null) {
            agent.accept(start);
            return;
        }
        HostClock clock =
                new HostClock(
                        agent,
                        errorNanos -> {
                            for (RankSpec rank : share.ranks()) {
                                write(file -> file.addRank(rank.rank(), share.host(), errorNanos));
                            }
                            agent.accept(start);
                        });
        clocks.put(share.host(), clock);
        clock.measure(share.agentCommand().isEmpty());
    }

    /** Takes a host's {@code CLOCK}. */
    public void addTime(Share from, PmiLine answer) {
        clockOf(from).answered(answer);
    }

    /** Takes a rank's {@code ENTRIES}. */
    public void addEntries(Share from, PmiLine message) {
        long clockAhead = trace == null ? 0 : clockOf(from).aheadNanos();
        add(message.number("rank"), ByteBuffer.wrap(message.bytes("data")), clockAhead);
    }

    /** Returns the summary of {@code --profile}, if that was asked for. */
    public synchronized @Nullable String summary() {
        return profile == null ? null : profile.summary();
    }

    /** Completes the trace. Returns why part of it is lost, or null. */
    public synchronized @Nullable String finish() {
        try {
            if (trace != null) {
                trace.close();
            }
        } catch (JacksonIOException e) {
            traceFailure = Objects.requireNonNullElse(traceFailure, e.getCause());
        }
        return traceFailure == null ? null : "the trace " + tracePath + " is incomplete: " + traceFailure.getMessage();
    }

    private synchronized void add(int rank, ByteBuffer entries, long clockAhead) {
        while (entries.hasRemaining()) {
            switch (Entry.readFrom(entries)) {
                case Entry.Track track -> write(file -> file.addTrack(rank, track));
                case Entry.Begin begin -> write(file -> file.begin(rank, begin, clockAhead));
                case Entry.End end -> write(file -> file.end(rank, end));
                case Entry.Calls calls -> Objects.requireNonNull(profile).add(calls);
                case Entry.Traffic traffic -> Objects.requireNonNull(profile).add(rank, traffic);
                case Entry.Leak leak -> Objects.requireNonNull(profile).add(rank, leak);
                case Entry.Times times -> Objects.requireNonNull(profile).add(rank, times);
            }
        }
        write(TraceFile::flush);
    }

    /** A full disk ends the trace, but the job runs on. */
    private synchronized void write(Consumer<TraceFile> write) {
        try {
            if (trace != null && traceFailure == null) {
                write.accept(trace);
            }
        } catch (JacksonIOException e) {
            traceFailure = e.getCause();
        }
    }

    private HostClock clockOf(Share share) {
        return Objects.requireNonNull(clocks.get(share.host()));
    }
}
