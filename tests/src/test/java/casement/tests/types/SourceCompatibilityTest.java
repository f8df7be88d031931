package casement.tests.types;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import casement.tests.Run;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Writes a program that uses every name of Open MPI's bindings with Open MPI's types, and compiles it. Only the
 * compiler can tell whether a widened signature, or an added overload, still accepts the old source.
 */
class SourceCompatibilityTest {
    @SuppressWarnings("InlineFormatString") // Too long to read inside the test.
    private static final String PROGRAM =
            """
            import java.nio.*;
            import mpi.*;

            class Uses {
                static <T> T any() { return null; }

                // Old programs declare and catch the exception, which used to be checked.
                static class Sum extends UserFunction {
                    public void call(Object in, Object inOut, int count, Datatype type) throws MPIException {}
                    public void call(ByteBuffer in, ByteBuffer inOut, int count, Datatype type) throws MPIException {}
                }

                void publicUses() throws MPIException {
                    switch (0) { case Comm.TYPE_SHARED: }
                    switch (0) { case Win.FLAVOR_PRIVATE: case Win.FLAVOR_SHARED: }
                    try {
            %s
                    } catch (MPIException e) {}
                }

                static class Fields extends Struct {
                    protected Data newData() { return new Data(); }

                    void protectedUses() {
            %s
                    }

                    class Data extends Struct.Data {
                        void protectedUses() throws MPIException {
            %s
                        }
                    }
                }
            }
            """;

    private record Use(String owner, String kind, String result, String parameters, String name) {
        static Stream<Use> parse(String line) {
            List<String> columns = List.of(line.split(",", -1));
            return words(columns.get(4))
                    .map(name -> new Use(columns.get(0), columns.get(1), columns.get(2), columns.get(3), name));
        }

        /** The subclass that the use must stand in, if any. */
        String scope() {
            return kind.equals("protected") ? owner : "";
        }

        String statement() {
            List<String> types = words(parameters).toList();
            String locals =
                    IntStream.range(0, types.size())
                            .mapToObj(i -> types.get(i) + " a" + i + " = any(); ")
                            .collect(joining());
            String arguments = IntStream.range(0, types.size()).mapToObj(i -> "a" + i).collect(joining(", ", "(", ")"));
            String expression =
                    switch (kind) {
                        case "type" -> "it";
                        case "field" -> owner + "." + name;
                        case "new" -> "new " + owner + arguments;
                        case "static" -> owner + "." + name + arguments;
                        case "protected" -> name + arguments;
                        default -> "it." + name + arguments;
                    };
            String receiver = result.equals("void") ? "" : (kind.equals("type") ? name : result) + " result = ";
            return "{ " + owner + " it = any(); " + locals + receiver + expression + "; }\n";
        }

        private static Stream<String> words(String text) {
            return Stream.of(text.split(" ")).filter(word -> !word.isEmpty());
        }
    }

    @Test
    void everyUseOfOpenMpisBindingsCompiles(@TempDir Path directory) throws IOException {
        List<Use> uses;
        try (InputStream table = getClass().getResourceAsStream("open-mpi-uses.csv")) {
            uses =
                    new String(table.readAllBytes(), UTF_8)
                            .lines()
                            .filter(line -> !line.startsWith("#"))
                            .flatMap(Use::parse)
                            .toList();
        }
        String program = PROGRAM.formatted(within("", uses), within("Struct", uses), within("Struct.Data", uses));
        Path source = Files.writeString(directory.resolve("Uses.java"), program);
        ByteArrayOutputStream messages = new ByteArrayOutputStream();

        int status =
                ToolProvider.getSystemJavaCompiler()
                        .run(null, messages, messages, "-proc:none", "-cp", Run.CLASS_PATH, source.toString());

        assertThat(uses).hasSizeGreaterThan(600);
        assertThat(status).as(messages.toString(UTF_8)).isZero();
    }

    private static String within(String scope, List<Use> uses) {
        return uses.stream().filter(use -> use.scope().equals(scope)).map(Use::statement).collect(joining());
    }
}
