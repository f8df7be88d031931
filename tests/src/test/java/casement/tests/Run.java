package casement.tests;

import static java.nio.charset.StandardCharsets.UTF_8;

import casement.launcher.Mpirun;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A command that has run to its end. One that misses its deadline is killed, and fails the test with its output. */
public record Run(int status, String out, String err) {
    /** The top of the checkout, which is the directory that commands run in. Tests start in their module. */
    public static final Path ROOT = Path.of("").toAbsolutePath().getParent();

    public static final String JAVA = Path.of(System.getProperty("java.home"), "bin", "java").toString();

    /** The product, its dependencies and the tests. */
    public static final String CLASS_PATH = System.getProperty("java.class.path");

    /** For a short-lived JVM, in which the optimising compiler would only take the cores from the ranks. */
    public static final String BRIEF_JIT = "-XX:TieredStopAtLevel=1";

    public static final Duration DEADLINE = Duration.ofSeconds(90);

    /** Runs a test class's short {@code main} under the launcher, which gets the given options. */
    public static Run mpirun(List<String> options, Class<?> main, String... arguments) {
        List<String> all = new ArrayList<>(options);
        all.addAll(List.of("java", BRIEF_JIT, "-cp", CLASS_PATH, main.getName()));
        all.addAll(List.of(arguments));
        return mpirun(all.toArray(String[]::new));
    }

    /** Runs the launcher in a process of its own. */
    public static Run mpirun(String... arguments) {
        return command(mpirunProcess(arguments));
    }

    /** The launcher's process, for a test that sets its environment or input, or acts while it runs. */
    public static ProcessBuilder mpirunProcess(String... arguments) {
        return javaProcess(List.of(BRIEF_JIT), Mpirun.class, arguments);
    }

    /** Runs a test class's {@code main} with no launcher and no JVM options. */
    public static Run java(Class<?> main, String... arguments) {
        return command(javaProcess(List.of(), main, arguments));
    }

    private static ProcessBuilder javaProcess(List<String> jvmOptions, Class<?> main, String... arguments) {
        return process(
                Stream.of(List.of(JAVA), jvmOptions, List.of("-cp", CLASS_PATH, main.getName()), List.of(arguments))
                        .flatMap(List::stream)
                        .toArray(String[]::new));
    }

    public static ProcessBuilder process(String... command) {
        return new ProcessBuilder(command).directory(ROOT.toFile());
    }

    public static Run command(String... command) {
        return command(process(command));
    }

    public static Run command(ProcessBuilder command) {
        return command(command, DEADLINE);
    }

    /** Standard input is empty unless the builder redirects it. */
    public static Run command(ProcessBuilder command, Duration deadline) {
        try (Started started = new Started(command)) {
            return started.await(deadline);
        }
    }

    /** Fails the test, showing all output, unless the status is 0. */
    public Run succeeded() {
        if (status != 0) {
            throw new AssertionError("expected status 0, but got " + this);
        }
        return this;
    }

    public List<String> lines() {
        return out.lines().toList();
    }

    @Override
    public String toString() {
        return "status " + status + "\n--- stdout\n" + out + "--- stderr\n" + err;
    }

    /** A command that is still running. Closing it kills whatever is left of it. */
    public static final class Started implements AutoCloseable {
        // Files rather than pipes: they need no reader, and a stray grandchild cannot hold them open.
        private final Path out;
        private final Path err;
        private final Process process;

        public Started(ProcessBuilder command) {
            try {
                out = Files.createTempFile("casement-test", ".out");
                err = Files.createTempFile("casement-test", ".err");
                process = command.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
                process.getOutputStream().close();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        public Process process() {
            return process;
        }

        /** The standard output so far. */
        public String out() {
            return read(out);
        }

        /** The standard error so far. */
        public String err() {
            return read(err);
        }

        public Run await(Duration deadline) {
            try {
                if (!process.waitFor(deadline)) {
                    throw new AssertionError(
                            "still running after "
                                    + deadline.toSeconds()
                                    + " s\n--- stdout\n"
                                    + out()
                                    + "--- stderr\n"
                                    + err());
                }
                return new Run(process.exitValue(), out(), err());
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new AssertionError(e);
            }
        }

        private static String read(Path file) {
            try {
                return new String(Files.readAllBytes(file), UTF_8);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        @Override
        public void close() {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly();
            try {
                Files.delete(out);
                Files.delete(err);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
