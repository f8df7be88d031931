package casement.tests.launch;

import static org.assertj.core.api.Assertions.assertThat;

import casement.tests.Run;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** The JVM ignores a compiler directive that matches nothing, so a renamed method would only show as lost speed. */
class JvmOptionsTest {
    private static final Path OPTIONS =
            Run.ROOT.resolve("mpirun/src/main/resources/casement/launcher/agent/jvm.options");

    @Test
    void everyDirectiveForTheLibraryNamesAMethod() throws IOException {
        List<String> methods =
                new ClassFileImporter()
                                .withImportOption(location -> !location.contains("/test-classes/"))
                                .importPackages("mpi", "casement")
                                .stream()
                                .flatMap(type ->
                                        type.getCodeUnits().stream()
                                                .map(unit -> type.getName() + "::" + unit.getName()))
                                .toList();
        List<String> patterns =
                Pattern.compile("(?m)^-XX:CompileCommand=\\w+,((?:mpi|casement)\\.[^,\\s]+)")
                        .matcher(Files.readString(OPTIONS))
                        .results()
                        .map(directive -> directive.group(1))
                        .toList();

        assertThat(patterns).isNotEmpty();
        assertThat(patterns.stream().filter(pattern -> methods.stream().noneMatch(glob(pattern).asMatchPredicate())))
                .isEmpty();
    }

    private static Pattern glob(String pattern) {
        return Pattern.compile(Pattern.quote(pattern).replace("*", "\\E.*\\Q"));
    }
}
