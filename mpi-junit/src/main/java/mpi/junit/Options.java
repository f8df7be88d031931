package mpi.junit;

import java.io.File;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * What is the same for every job of a test run, from JUnit's configuration parameters and from this JVM.
 *
 * @param idleJobs how many jobs stay alive between tests
 * @param debuggedRank the rank that waits for a debugger, or -1
 * @param debugPort the loopback port on which it waits
 * @param jvmOptions the options of every rank's JVM, class path included
 */
record Options(int idleJobs, int debuggedRank, int debugPort, List<String> jvmOptions) {
    private static final String PREFIX = "casement.junit.";

    static Options of(ExtensionContext context) {
        Class<?> testClass = context.getRequiredTestClass();
        List<String> jvmOptions = new ArrayList<>(List.of("-cp", classPath(testClass.getClassLoader())));
        if (testClass.desiredAssertionStatus()) {
            jvmOptions.add("-ea");
        }
        context.getConfigurationParameter(PREFIX + "jvmOptions")
                .filter(options -> !options.isBlank())
                .ifPresent(options -> jvmOptions.addAll(List.of(options.strip().split("\\s+"))));
        return new Options(
                number(context, "idleJobs", 6),
                number(context, "debugRank", -1),
                number(context, "debugPort", 5005),
                jvmOptions);
    }

    private static int number(ExtensionContext context, String name, int otherwise) {
        return context.getConfigurationParameter(PREFIX + name, Integer::parseUnsignedInt).orElse(otherwise);
    }

    /** Build tools and IDEs put tests on the class path or the module path; JUnit's console makes a class loader. */
    private static String classPath(ClassLoader testLoader) {
        StringJoiner path = new StringJoiner(File.pathSeparator);
        for (ClassLoader loader = testLoader; loader != null; loader = loader.getParent()) {
            if (loader instanceof URLClassLoader urls) {
                for (URL url : urls.getURLs()) {
                    path.add(Path.of(URI.create(url.toString())).toString());
                }
            }
        }
        for (String property : List.of("java.class.path", "jdk.module.path")) {
            String entries = System.getProperty(property, "");
            if (!entries.isEmpty()) {
                path.add(entries);
            }
        }
        return path.toString();
    }

    /** While someone is stepping through a rank, nothing has a deadline. */
    boolean isDebugging(Placement placement) {
        return debuggedRank >= 0 && debuggedRank < placement.ranks();
    }

    /** The arguments with which {@code mpirun} starts a job whose ranks connect to the given socket. */
    List<String> mpirunArguments(Placement placement, Path socket) {
        List<String> arguments = new ArrayList<>();
        if (placement.nodes() > 1) {
            arguments.addAll(List.of("--simulate-nodes", Integer.toString(placement.nodes())));
        }
        placement.settings().forEach((name, value) -> arguments.addAll(List.of("--mca", name, value)));
        if (isDebugging(placement)) {
            String agent = "-agentlib:jdwp=transport=dt_socket,server=y,suspend=y,address=127.0.0.1:" + debugPort;
            for (int rank = 0; rank < placement.ranks(); rank++) {
                arguments.addAll(rank == 0 ? List.of() : List.of(":"));
                arguments.addAll(program(1, rank == debuggedRank ? List.of(agent) : List.of(), socket));
            }
        } else {
            arguments.addAll(program(placement.ranks(), List.of(), socket));
        }
        return arguments;
    }

    private List<String> program(int ranks, List<String> moreOptions, Path socket) {
        List<String> program = new ArrayList<>(List.of("-np", Integer.toString(ranks), "java"));
        program.addAll(jvmOptions);
        program.addAll(moreOptions);
        program.addAll(List.of(Rank.class.getName(), socket.toString()));
        return program;
    }
}
