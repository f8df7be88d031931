package casement.tests.manual;

import static org.assertj.core.api.Assertions.assertThat;

import casement.tests.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The manual's Java samples compile, and its links lead somewhere. */
class PagesTest {
    private static final Pattern SAMPLE = Pattern.compile("(?ms)^ *```java\n(.*?)^ *```");
    private static final Pattern CODE_BLOCK = Pattern.compile("(?ms)^ *```.*?^ *```");
    private static final Pattern RELATIVE_LINK = Pattern.compile("]\\((?!https?:)([^)#]*)(?:#([^)]*))?\\)");
    private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.*)$");
    private static final Pattern PUBLIC_CLASS = Pattern.compile("(?m)^public (?:final )?class (\\w+)");

    /** A sample without imports is statements. These are the variables that they may use without declaring them. */
    private static final String AROUND_STATEMENTS =
            """
            import java.lang.foreign.*;
            import mpi.*;

            class Statements {
                Intracomm world;
                Win win;
                int rank, left, right, owner, n, rows, columns;
                long displacement, firstCell;
                double[] values, sums, halo, edge;

                void sample() throws Exception {
            %s
                }
            }
            """;

    @Test
    void samplesCompile(@TempDir Path directory) throws IOException {
        List<Path> sources = new ArrayList<>();
        for (Path page : pages()) {
            for (MatchResult sample : SAMPLE.matcher(Files.readString(page)).results().toList()) {
                String name = page.getFileName().toString().replaceAll("\\W", "_") + sources.size();
                sources.add(write(sample.group(1), name, directory));
            }
        }

        assertThat(sources).isNotEmpty();
        Javac.compile(sources, Run.CLASS_PATH, directory);
    }

    @Test
    void relativeLinksLeadToFilesAndHeadings() throws IOException {
        List<String> broken = new ArrayList<>();
        for (Path page : pages()) {
            for (MatchResult link : RELATIVE_LINK.matcher(prose(page)).results().toList()) {
                Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
                String anchor = link.group(2);
                if (!Files.exists(target) || (anchor != null && !anchors(target).contains(anchor))) {
                    broken.add(Run.ROOT.relativize(page) + ": " + link.group().substring(1));
                }
            }
        }

        assertThat(broken).isEmpty();
    }

    @Test
    void theReadmeLeadsToEveryPage() throws IOException {
        String readme = Files.readString(Run.ROOT.resolve("README.md"));

        assertThat(pagesIn("docs")).allSatisfy(page -> assertThat(readme).contains("(docs/" + page.getFileName()));
    }

    private static Path write(String sample, String name, Path directory) throws IOException {
        if (!sample.startsWith("import ") && !sample.startsWith("package ")) {
            String wrapped = AROUND_STATEMENTS.replace("Statements", name).formatted(sample);
            return Files.writeString(directory.resolve(name + ".java"), wrapped);
        }
        Matcher declared = PUBLIC_CLASS.matcher(sample);
        return Files.writeString(directory.resolve((declared.find() ? declared.group(1) : name) + ".java"), sample);
    }

    /** The names that GitHub gives to a page's headings. */
    private static List<String> anchors(Path page) throws IOException {
        return HEADING.matcher(prose(page))
                .results()
                .map(heading -> heading.group(1).toLowerCase(Locale.ROOT))
                .map(heading -> heading.replaceAll("[^\\w -]", "").replace(' ', '-'))
                .toList();
    }

    private static String prose(Path page) throws IOException {
        return CODE_BLOCK.matcher(Files.readString(page)).replaceAll("");
    }

    private static List<Path> pages() throws IOException {
        return Stream.of(pagesIn("."), pagesIn("docs"), pagesIn("bench")).flatMap(List::stream).toList();
    }

    private static List<Path> pagesIn(String directory) throws IOException {
        try (Stream<Path> files = Files.list(Run.ROOT.resolve(directory))) {
            return files.filter(file -> file.toString().endsWith(".md")).toList();
        }
    }
}
