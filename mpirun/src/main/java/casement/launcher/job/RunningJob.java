package casement.launcher.job;

import casement.diagnosis.HangReport;
import casement.launcher.agent.Agent;
import casement.launcher.agent.Processes;
import casement.launcher.agent.Protocol;
import casement.launcher.agent.RankSpec;
import casement.launcher.plan.JobPlan;
import casement.launcher.plan.JobPlan.Share;
import casement.launcher.recording.Recording;
import casement.pmi.Bootstrap;
import casement.pmi.Host;
import casement.pmi.PmiLine;
import casement.pmi.ProcessMapping;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;

/**
 * A job that has been started. Its methods may be called from any thread.
 *
 * <p>One thread, the supervisor, takes the agents' messages from a queue and owns the job's state. Output bypasses it,
 * so that a slow reader of the output cannot delay the end of a failed job.
 */
public final class RunningJob {
    private static final long TICK_MS = 50;
    private static final int KILLED_STATUS = 137;

    /** Linux's {@code ETIMEDOUT}. */
    private static final int TIMEOUT_STATUS = 110;

    private static final Duration REPORT_PATIENCE = Duration.ofSeconds(2);

    /** Once the job has failed, a silent host is not worth the whole host timeout. */
    private static final Duration STOPPING_TIMEOUT = Duration.ofSeconds(1);

    private final JobPlan plan;
    private final Terminal terminal;
    private final JobOutput output;
    private final Recording recording;
    private final BlockingQueue<Runnable> tasks = new LinkedBlockingQueue<>();
    private final CompletableFuture<Integer> status = new CompletableFuture<>();

    private final Verdict verdict;
    private final List<HostConnection> hosts = new ArrayList<>();
    private final List<PmiLine> newValues = new ArrayList<>();
    private volatile Reports reports = new Reports(0);
    private Duration hostTimeout;
    private int hostsInBarrier;
    private int hostsDone;

    private RunningJob(JobPlan plan, Terminal terminal) {
        this.plan = plan;
        this.terminal = terminal;
        output = new JobOutput(terminal, plan.tagOutput());
        recording = new Recording(plan);
        verdict = new Verdict(this::hostOf);
        hostTimeout = plan.hostTimeout();
    }

    /** Starts the job and returns at once. A trace file that cannot be written is a {@code LaunchException}. */
    public static RunningJob start(JobPlan plan, Terminal terminal) {
        RunningJob job = new RunningJob(plan, terminal);
        Processes.attend("supervisor", job::supervise);
        Duration timeout = plan.timeout();
        if (timeout != null) {
            Processes.attend("timeout", () -> job.enforce(timeout));
        }
        return job;
    }

    /** Returns the exit status, which is ready once the ranks are gone and all their output is written. */
    public CompletableFuture<Integer> status() {
        return status.copy();
    }

    /** Starts to end the job for the given reason, unless it has already failed for another. */
    public void stop(int exitStatus, String reason) {
        tasks.add(() -> verdict.fail(exitStatus, reason));
    }

    /** Ends the job, and returns when its ranks are gone. */
    public void kill() {
        stop(KILLED_STATUS, "the job was killed");
        status.join();
    }

    /** Says where each rank is and whom it waits for, with ranks in the same state together. The job goes on. */
    public synchronized String hangReport() {
        Reports asked = new Reports(plan.size());
        reports = asked;
        tasks.add(() -> broadcast(PmiLine.of(Protocol.ASK)));
        return new HangReport(plan.size(), asked.await(REPORT_PATIENCE)).text();
    }

    /** Writes a message of the launcher's between the lines of the job's standard error. */
    public void say(String message) {
        output.say(message);
    }

    private void enforce(Duration timeout) {
        try {
            status.get(timeout.toSeconds(), TimeUnit.SECONDS);
        } catch (TimeoutException late) {
            String reason = "the job has been ended at its --timeout of " + timeout.toSeconds() + " s\n";
            stop(TIMEOUT_STATUS, reason + hangReport());
        } catch (InterruptedException | ExecutionException e) {
            stop(1, "internal error: " + e);
        }
    }

    private void supervise() {
        perform(this::startHosts);
        long lastTick = System.nanoTime();
        while (hostsDone < hosts.size()) {
            try {
                Runnable task = tasks.poll(TICK_MS, TimeUnit.MILLISECONDS);
                if (task != null) {
                    perform(task);
                }
            } catch (InterruptedException e) {
                verdict.fail(1, "the launcher was interrupted");
            }
            if (System.nanoTime() - lastTick > TimeUnit.MILLISECONDS.toNanos(TICK_MS)) {
                lastTick = System.nanoTime();
                tick();
            }
            if (verdict.stopNow()) {
                hostTimeout = STOPPING_TIMEOUT;
                broadcast(PmiLine.of(Protocol.STOP));
            }
        }
        finishRecording();
        checkOutput();
        output.finish(verdict.failed(), verdict.message());
        checkOutput();
        status.complete(verdict.status());
    }

    private void finishRecording() {
        String summary = recording.summary();
        if (summary != null) {
            say(summary);
        }
        String loss = recording.finish();
        if (loss != null) {
            if (verdict.failed()) {
                say(loss);
            } else {
                verdict.fail(1, loss);
            }
        }
    }

    private void perform(Runnable task) {
        try {
            task.run();
        } catch (RuntimeException e) {
            verdict.fail(1, "internal error: " + e);
        }
    }

    private void tick() {
        if (!verdict.failed()) {
            output.tick();
        }
        checkOutput();
        hosts.forEach(host -> host.checkAlive(hostTimeout));
    }

    private void checkOutput() {
        IOException failure = output.failure();
        if (failure != null) {
            verdict.fail(1, "cannot write the job's output: " + failure.getMessage());
        }
    }

    private void startHosts() {
        try {
            List<PmiLine> common = new ArrayList<>();
            plan.files()
                    .forEach((path, data) ->
                            common.add(PmiLine.of(Protocol.FILE).withText("path", path).withBytes("data", data)));
            common.add(value(ProcessMapping.KEY, ProcessMapping.format(plan.nodeOfRank())));
            common.add(value(Bootstrap.SECRET_KEY, PmiLine.encode(Host.randomBytes(Bootstrap.SECRET_BYTES))));
            if (plan.simulated()) {
                common.add(value(Bootstrap.SIMULATED_KEY, "1"));
            }
            PmiLine start =
                    PmiLine.of(Protocol.START)
                            .with("job", HexFormat.of().formatHex(Host.randomBytes(Long.BYTES)))
                            .with("size", plan.size())
                            .with("bind", plan.bindToCores() ? 1 : 0)
                            .with("feed", recording.wanted());
            for (Share share : plan.shares()) {
                HostConnection host = connect(share);
                common.forEach(host::send);
                share.ranks().forEach(rank -> host.send(rank.toMessage()));
                recording.start(share, host::send, start);
                hosts.add(host);
            }
        } catch (IOException e) {
            verdict.fail(1, "cannot start the job: " + e.getMessage());
        }
    }

    private HostConnection connect(Share share) throws IOException {
        Consumer<PmiLine> receiver = message -> receive(share, message);
        if (share.agentCommand().isEmpty()) {
            return new Agent(receiver, terminal.standard() ? Agent.Input.INHERITED : Agent.Input.NONE)::accept;
        }
        return new RemoteHost(
                share.agentCommand(), terminal.standard() ? System.in : InputStream.nullInputStream(), receiver);
    }

    /** Runs on the agents' threads. */
    private void receive(Share from, PmiLine message) {
        switch (message.command()) {
            case Protocol.OUTPUT -> output.add(message.number("rank"), message.number("stream"), message.bytes("data"));
            case Protocol.REPORT -> reports.add(message.number("rank"), message.text("text"));
            case Protocol.CLOCK -> recording.addTime(from, message);
            case Protocol.ENTRIES -> recording.addEntries(from, message);
            case Protocol.JOINED -> {
                tasks.add(verdict::joined);
                output.joined(message.number("rank"));
            }
            default -> tasks.add(() -> handle(from, message));
        }
    }

    private void handle(Share from, PmiLine message) {
        switch (message.command()) {
            case Protocol.VALUE -> newValues.add(message);
            case Protocol.BARRIER -> enterBarrier();
            case Protocol.EXIT ->
                    verdict.exited(
                            message.number("rank"),
                            message.number("status"),
                            Protocol.Stage.valueOf(message.word("stage")));
            case Protocol.ABORT ->
                    verdict.aborted(
                            message.number("rank"),
                            message.number("status"),
                            message.number("lost") >= 0,
                            message.text("text"));
            case Protocol.FAILED ->
                    verdict.fail(message.number("status"), "host " + from.host() + ": " + message.text("text"));
            case Protocol.DONE -> hostsDone++;
            default -> verdict.fail(1, "host " + from.host() + " sent the unknown message " + message);
        }
    }

    private void enterBarrier() {
        if (++hostsInBarrier == hosts.size()) {
            hostsInBarrier = 0;
            newValues.forEach(this::broadcast);
            newValues.clear();
            broadcast(PmiLine.of(Protocol.BARRIER));
        }
    }

    private void broadcast(PmiLine message) {
        hosts.forEach(host -> host.send(message));
    }

    private String hostOf(int rank) {
        for (Share share : plan.shares()) {
            for (RankSpec spec : share.ranks()) {
                if (spec.rank() == rank) {
                    return share.host();
                }
            }
        }
        throw new IllegalArgumentException("the job has no rank " + rank);
    }

    private static PmiLine value(String key, String word) {
        return PmiLine.of(Protocol.VALUE).with("key", key).with("value", word);
    }
}
