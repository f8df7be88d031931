package casement.launcher.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Where this launcher's own files are. Started by {@code bin/mpirun} it has a home directory, whose {@code
 * bin/mpijava} starts each rank. Embedded in another program, such as a test runner, it has only a class path.
 */
public final class Installation {
    /** The variable that tells the scripts which JDK to try first. */
    public static final String JDK_VARIABLE = "CASEMENT_JAVA_HOME";

    private Installation() {}

    /** Returns the directory above {@code bin}, or null for an embedded launcher. */
    public static @Nullable String home() {
        return System.getProperty("casement.launcher.home");
    }

    /** Returns the JDK that this launcher runs on. */
    public static String jdk() {
        return System.getProperty("java.home");
    }

    /** Returns Casement's version. */
    public static String version() {
        return Objects.requireNonNullElse(Installation.class.getPackage().getImplementationVersion(), "unpackaged");
    }

    /** Returns the class path that programs are compiled against. */
    public static String libraries() {
        return System.getProperty("casement.launcher.libraries", System.getProperty("java.class.path"));
    }

    /** Returns what the word {@code java} stands for in a rank's command. */
    static List<String> javaCommand() throws IOException {
        String home = home();
        if (home != null) {
            return List.of(Path.of(home, "bin", "mpijava").toString());
        }
        List<String> command = new ArrayList<>();
        command.add(Path.of(jdk(), "bin", "java").toString());
        try (InputStream options = Objects.requireNonNull(Installation.class.getResourceAsStream("jvm.options"))) {
            new String(options.readAllBytes(), UTF_8)
                    .lines()
                    .filter(line -> line.startsWith("-"))
                    .forEach(command::add);
        }
        command.addAll(List.of("-cp", libraries())); // a later -cp replaces it
        return List.copyOf(command);
    }

    /** Returns the class path option of a source program's rank. {@code bin/mpijava} adds the libraries itself. */
    static List<String> classPathOption(Path classes, @Nullable String userClassPath) {
        String path = home() == null ? libraries() + File.pathSeparator + classes : classes.toString();
        return List.of("-cp", userClassPath == null ? path : path + File.pathSeparator + userClassPath);
    }

    /** Finds a program as a shell in {@code directory} would. Returns null if there is none. */
    static @Nullable Path findProgram(String name, Path directory, @Nullable String searchPath) {
        String[] places = name.contains("/") || searchPath == null ? new String[] {""} : searchPath.split(":", -1);
        for (String place : places) {
            Path candidate = directory.resolve(place).resolve(name);
            if (Files.isRegularFile(candidate) && Files.isExecutable(candidate)) {
                return candidate;
            }
        }
        return null;
    }
}
