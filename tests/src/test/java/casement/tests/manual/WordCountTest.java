package casement.tests.manual;

import static org.assertj.core.api.Assertions.assertThat;

import casement.tests.Launch;
import casement.tests.Run;
import java.io.IOException;
import java.io.Writer;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import mpi.MPI;
import mpi.junit.Placement;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The example's counts, against those of {@code tr}, {@code sort} and {@code uniq}. */
class WordCountTest {
    private static final List<Placement> PLACEMENTS =
            List.of(Placement.of(1), Placement.of(2), Placement.of(4), Placement.of(7), Placement.of(4).onNodes(2));

    private static final Duration LONG_DEADLINE = Duration.ofMinutes(10);
    private static final int ALL_WORDS = 9_999_999;
    private static final String END_OF_FILE = "--\n";

    @TempDir static Path directory;

    private static final List<Path> smallFiles = new ArrayList<>();

    @BeforeAll
    static void prepare() throws IOException {
        Javac.compile(List.of(Run.ROOT.resolve("examples/WordCount.java")), Run.CLASS_PATH, directory);
        smallFiles.add(Run.ROOT.resolve("README.md"));
        for (String text :
                List.of(
                        "",
                        "a",
                        " 12 --\n\n",
                        "no final Newline no",
                        "naïve café Straße İstanbul 窓 🪟 K NAÏVE\r\n\0nul\0@[`{",
                        "w".repeat(100_000), // lies across every rank's share
                        ("Long".repeat(5_000) + " ").repeat(9) + "Long".repeat(5_000) + "er",
                        "ab abc abcd abcde ".repeat(101))) {
            smallFiles.add(Files.writeString(directory.resolve(smallFiles.size() + ".txt"), text));
        }
        byte[] noise = new byte[20_000];
        new Random(1).nextBytes(noise);
        smallFiles.add(Files.write(directory.resolve("noise"), noise));
    }

    @ParameterizedTest
    @FieldSource("PLACEMENTS")
    void itCountsAwkwardFiles(Placement placement) {
        Run run = Launch.brief(placement).using(directory).run(EachFile.class, smallFiles.toArray());

        List<String> counts = List.of(run.succeeded().out().split(END_OF_FILE, -1));
        for (int i = 0; i < smallFiles.size(); i++) {
            assertThat(counts.get(i)).as("%s", smallFiles.get(i)).isEqualTo(countByShell(smallFiles.get(i)));
        }
        assertThat(run.err()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"no such file", "docs"})
    void whatCannotBeReadGetsOneLine(String file) {
        Run run = Launch.brief(Placement.of(2)).using(directory).run("WordCount", file);

        assertThat(run).isEqualTo(new Run(1, "", "WordCount: cannot read the file " + file + "\n"));
    }

    @Test
    @Tag("long")
    void itCountsAHundredMegabytes() throws IOException {
        Path file = writeLargeText();
        List<String> expected = countByShell(file).lines().toList();
        assertThat(expected).hasSizeGreaterThan(500_000);

        for (Placement placement : PLACEMENTS) {
            Launch launch = Launch.of(placement).using(directory).within(LONG_DEADLINE);
            List<String> lines = launch.run("WordCount", file, ALL_WORDS).succeeded().lines();
            assertThat(lines.equals(expected)).as("the counts on %s", placement).isTrue();
        }
    }

    /** Words from a vocabulary of a million, with frequencies that fall off as those of a language do. */
    private static Path writeLargeText() throws IOException {
        Random random = new Random(2);
        Path file = directory.resolve("large.txt");
        try (Writer out = Files.newBufferedWriter(file)) {
            for (long bytes = 0; bytes < 100_000_000; ) {
                StringBuilder word = new StringBuilder();
                for (long digits = 7919 * (long) Math.pow(1e6, random.nextDouble()); digits > 0; digits /= 26) {
                    word.append((char) ((random.nextInt(20) == 0 ? 'A' : 'a') + digits % 26));
                }
                out.append(word.append(random.nextInt(12) == 0 ? ".\n" : " "));
                bytes += word.length();
            }
        }
        return file;
    }

    private static String countByShell(Path file) {
        String script =
                "export LC_ALL=C; tr -cs A-Za-z '\\n' <\"$0\" | tr A-Z a-z | grep . | sort | uniq -c"
                        + " | sort -k1,1nr -k2";
        return Run.command(Run.process("sh", "-c", script, file.toString()), LONG_DEADLINE).succeeded().out();
    }

    /** Counts several files in one job, since starting a job takes far longer than a small file does. */
    static final class EachFile {
        public static void main(String[] files) throws ReflectiveOperationException {
            MPI.Init(files);
            Method count = Class.forName("WordCount").getMethod("printMostFrequent", Path.class, int.class);
            for (String file : files) {
                count.invoke(null, Path.of(file), ALL_WORDS);
                if (MPI.COMM_WORLD.getRank() == 0) {
                    System.out.print(END_OF_FILE);
                }
            }
            MPI.Finalize();
        }
    }
}
