import com.google.googlejavaformat.java.Main;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Runs google-java-format over every Java file of the checkout. The formatter parses with the compiler of the JVM it
 * runs in, so Maven forks this program on the toolchain's JDK; a plugin would run on whichever JDK runs Maven.
 */
public final class Format {
    /** Imports have a pass of their own, because the AOSP style would split them into Android's groups. */
    private static final List<String> PASSES =
            List.of(
                    "--fix-imports-only",
                    "--aosp --max-line-length=120 --skip-sorting-imports --skip-reflowing-long-strings"
                            + " --skip-javadoc-formatting");

    private Format() {}

    /** Takes {@code check} or {@code apply}, and works on the tree under the current directory. */
    public static void main(String[] args) throws Exception {
        boolean apply = args[0].equals("apply");
        List<String> options = new ArrayList<>();
        options.addAll(apply ? List.of("--replace") : List.of("--dry-run", "--set-exit-if-changed"));
        try (Stream<Path> files = Files.walk(Path.of(""))) {
            files.filter(Format::isSource).map(Path::toString).sorted().forEach(options::add);
        }
        if (!apply) {
            System.out.println("Checking the format. To mend the files listed below: mvn -N validate -Dformat=apply");
        }
        Main formatter = new Main(new PrintWriter(System.out, true), new PrintWriter(System.err, true), System.in);
        int status = 0;
        for (String pass : PASSES) {
            status |=
                    formatter.format(
                            Stream.concat(Stream.of(pass.split(" ")), options.stream()).toArray(String[]::new));
        }
        System.exit(status);
    }

    /** Leaves out hidden directories and the modules' build output. */
    private static boolean isSource(Path file) {
        String name = file.toString();
        return name.endsWith(".java") && !name.matches("\\..*|([^/]+/)?target/.*");
    }
}
