package casement.launcher;

import casement.launcher.agent.Agent;
import casement.launcher.agent.LaunchException;
import casement.launcher.agent.RemoteAgent;
import casement.launcher.job.RunningJob;
import casement.launcher.job.Terminal;
import casement.launcher.plan.Invocation;
import casement.launcher.plan.JobPlan;
import casement.launcher.plan.Planner;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.InvalidPathException;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** The {@code mpirun} command, and the way for other programs to start a job. */
public final class Mpirun {
    /** After a signal, output that nobody reads must not keep the launcher alive. Its agents clean up regardless. */
    private static final long SIGNAL_PATIENCE_MS = 1500;

    private Mpirun() {}

    /** Runs the command and exits with the job's status. */
    public static void main(String[] arguments) throws IOException, InterruptedException {
        Agent.warmUp();
        if (arguments.length == 2 && arguments[0].equals(RemoteAgent.OPTION)) {
            RemoteAgent.serve(Duration.ofSeconds(Long.parseLong(arguments[1])));
            System.exit(0);
        }
        try {
            System.exit(run(new Invocation(List.of(arguments))));
        } catch (LaunchException e) {
            System.err.println("mpirun: " + e.getMessage());
            System.exit(e.status());
        } catch (InvalidPathException e) {
            System.err.println("mpirun: " + e.getMessage());
            System.exit(LaunchException.USAGE);
        }
    }

    /**
     * Starts a job from {@code mpirun}'s arguments, without touching this process's streams or signals, or any Slurm
     * allocation that it is in. The program {@code java} is this JDK with the ranks' options, and has this process's
     * class path unless the arguments give one. The job ends at the latest when this process does.
     *
     * @param out takes the ranks' standard output, by whole lines
     * @param err takes their standard error, and the launcher's own messages
     * @throws LaunchException if the arguments are wrong or a source program does not compile
     */
    public static RunningJob launch(List<String> arguments, OutputStream out, OutputStream err) {
        Map<String, String> environment = new HashMap<>(System.getenv());
        environment.keySet().removeIf(name -> name.startsWith("SLURM_"));
        PrintStream notices = new PrintStream(err, true, StandardCharsets.UTF_8);
        return RunningJob.start(plan(new Invocation(arguments), environment, notices), new Terminal(out, err, false));
    }

    private static int run(Invocation invocation) {
        String information = invocation.information();
        if (information != null) {
            System.out.print(information);
            return 0;
        }
        JobPlan plan = plan(invocation, System.getenv(), System.err);
        // System.out would hide a closed pipe or a full disk.
        OutputStream out = new FileOutputStream(FileDescriptor.out);
        OutputStream err = new FileOutputStream(FileDescriptor.err);
        RunningJob job = RunningJob.start(plan, new Terminal(out, err, true));
        Runtime.getRuntime().addShutdownHook(new Thread(() -> stopForSignal(job)));
        ReportSignal.install(job);
        return job.status().join();
    }

    private static JobPlan plan(Invocation invocation, Map<String, String> environment, PrintStream err) {
        Set<String> notices = new LinkedHashSet<>();
        JobPlan plan = Planner.plan(invocation, environment, notices::add);
        notices.forEach(notice -> err.println("mpirun: " + notice));
        return plan;
    }

    /** The JVM goes on to exit with the signal's own status. */
    private static void stopForSignal(RunningJob job) {
        if (!job.status().isDone()) {
            job.stop(1, "interrupted by a signal; the job has been ended");
            job.status().completeOnTimeout(1, SIGNAL_PATIENCE_MS, TimeUnit.MILLISECONDS).join();
        }
    }
}
