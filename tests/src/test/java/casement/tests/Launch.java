package casement.tests;

import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import mpi.junit.Placement;

/** A job of its own, for a test that needs what a shared one cannot give: JVM options, a thread level, fresh ranks. */
public record Launch(Placement placement, List<String> jvmOptions, String classPath, Duration deadline) {
    public static Launch of(Placement placement) {
        return new Launch(placement, List.of(), Run.CLASS_PATH, Run.DEADLINE);
    }

    /** For a short job, which is better off without the optimising compiler. */
    public static Launch brief(Placement placement) {
        return of(placement).with(Run.BRIEF_JIT);
    }

    public Launch with(String... moreOptions) {
        List<String> all = new ArrayList<>(jvmOptions);
        all.addAll(List.of(moreOptions));
        return new Launch(placement, all, classPath, deadline);
    }

    /** Adds a directory or a jar to the ranks' class path. */
    public Launch using(Path classes) {
        return new Launch(placement, jvmOptions, classPath + File.pathSeparator + classes, deadline);
    }

    public Launch within(Duration limit) {
        return new Launch(placement, jvmOptions, classPath, limit);
    }

    public Run run(Class<?> main, Object... arguments) {
        return run(main.getName(), arguments);
    }

    public Run run(String main, Object... arguments) {
        return Run.command(process(main, arguments), deadline);
    }

    /** Runs the job in a shell that has first run a command, such as {@code ulimit}. */
    public Run runAfter(List<String> shell, String setUp, Class<?> main, Object... arguments) {
        ProcessBuilder mpirun = process(main.getName(), arguments);
        List<String> command = new ArrayList<>(shell);
        command.addAll(List.of("-c", setUp + " && exec \"$@\"", "sh"));
        command.addAll(mpirun.command());
        return Run.command(mpirun.command(command), deadline);
    }

    private ProcessBuilder process(String main, Object... arguments) {
        List<String> all = new ArrayList<>(List.of("-np", Integer.toString(placement.ranks())));
        all.addAll(List.of("--simulate-nodes", Integer.toString(placement.nodes())));
        placement.settings().forEach((name, value) -> all.addAll(List.of("--mca", name, value)));
        all.add("java");
        all.addAll(jvmOptions);
        all.addAll(List.of("-cp", classPath, main));
        for (Object argument : arguments) {
            all.add(argument.toString());
        }
        return Run.mpirunProcess(all.toArray(String[]::new));
    }
}
