import com.palantir.javaformat.java.Main;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Runs palantir-java-format over every Java file of the checkout. The formatter parses with the compiler of the JVM it
 * runs in, so Maven forks this program on the toolchain's JDK; a plugin would run on whichever JDK runs Maven.
 */
public final class Format {
    private Format() {}

    /** Takes {@code check} or {@code apply}, and works on the tree under the current directory. */
    public static void main(String[] args) throws Exception {
        boolean apply = args[0].equals("apply");
        List<String> options = new ArrayList<>(List.of("--palantir", "--skip-reflowing-long-strings"));
        options.addAll(apply ? List.of("--replace") : List.of("--dry-run", "--set-exit-if-changed"));
        try (Stream<Path> files = Files.walk(Path.of(""))) {
            files.filter(Format::isSource).map(Path::toString).sorted().forEach(options::add);
        }
        if (!apply) {
            System.out.println("Checking the format. To mend the files listed below: mvn -N validate -Dformat=apply");
        }
        Main.main(options.toArray(String[]::new));
    }

    /** Leaves out hidden directories and the modules' build output. */
    private static boolean isSource(Path file) {
        String name = file.toString();
        return name.endsWith(".java") && !name.matches("\\..*|([^/]+/)?target/.*");
    }
}
