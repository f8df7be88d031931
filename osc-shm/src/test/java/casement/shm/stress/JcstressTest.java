package casement.shm.stress;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs this module's {@code *Stress} classes under jcstress. {@code -Dcasement.jcstress=OPTIONS} replaces the short
 * run's options: {@code -m default} tries every compiler configuration, and takes about an hour.
 */
@Tag("long")
class JcstressTest {
    private static final String SHORT_RUN = "-m quick -sc false -iters 3 -time 500 -jvmArgs -XX:+TieredCompilation";
    private static final String JVM_OPTIONS =
            "--enable-native-access=ALL-UNNAMED --add-opens=java.base/jdk.internal.misc=ALL-UNNAMED";
    private static final String CLASS_PATH = System.getProperty("java.class.path");

    @TempDir Path directory;

    @Test
    void noForbiddenOutcomeIsSeen() throws IOException, InterruptedException {
        generateHarnesses();
        List<String> command =
                new ArrayList<>(
                        List.of(
                                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                                "-cp",
                                directory + File.pathSeparator + CLASS_PATH,
                                "org.openjdk.jcstress.Main",
                                "-v",
                                "-jvmArgsPrepend",
                                JVM_OPTIONS));
        command.addAll(List.of(System.getProperty("casement.jcstress", SHORT_RUN).split(" ")));
        Path log = directory.resolve("log");
        Process jcstress =
                new ProcessBuilder(command)
                        .directory(directory.toFile())
                        .redirectErrorStream(true)
                        .redirectOutput(log.toFile())
                        .start();
        try {
            assertThat(jcstress.waitFor(Duration.ofHours(6))).isTrue();
        } finally {
            jcstress.destroyForcibly();
        }
        String output = Files.readString(log);
        System.out.print(output.substring(Math.max(0, output.indexOf("RUN RESULTS"))));
        assertEquals(0, jcstress.exitValue());
        assertThat(output).contains("[OK]", "Failed tests: No matches", "Error tests: No matches");
    }

    /** The build does not run jcstress's annotation processor, whose output would not pass its gates. */
    private void generateHarnesses() throws IOException {
        List<String> arguments = new ArrayList<>(List.of("-proc:full", "-cp", CLASS_PATH, "-d", directory.toString()));
        try (Stream<Path> files = Files.walk(Path.of("src/test/java"))) {
            files.map(Path::toString).filter(file -> file.endsWith("Stress.java")).forEach(arguments::add);
        }
        assertEquals(0, ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments.toArray(String[]::new)));
    }
}
