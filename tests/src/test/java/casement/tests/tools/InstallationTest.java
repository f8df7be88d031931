package casement.tests.tools;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import casement.tests.Run;
import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import mpi.MPI;
import mpi.tools.Call;
import mpi.tools.Interceptor;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How interceptors get into a process, and that they then see all of the public API. */
class InstallationTest {
    private static final String EXPORT = "--add-exports=java.instrument/sun.instrument=ALL-UNNAMED";

    /** The public classes that stand for no MPI call. A new class is tested unless it is added here. */
    private static final String PLAIN_VALUES =
            "mpi\\.(Count|Version|Comparison|MPIException|Freeable|UserFunction"
                    + "|\\w+Parms|DistGraphNeighbors|\\w+Complex|Int2|\\w+Int|\\w+\\$Data)";

    private static final JavaClasses API =
            new ClassFileImporter()
                    .withImportOption(location -> !location.contains("/test-classes/") && !location.contains("/junit/"))
                    .importPackages("mpi");

    /** A program and its tool. */
    public static final class Announcer implements Interceptor {
        @Override
        public void after(Call call) {
            System.out.println(call.name() + " in " + call.caller().getMethodName());
        }

        public static void main(String[] arguments) {
            MPI.Init(arguments);
            MPI.COMM_WORLD.barrier();
            MPI.Finalize();
        }
    }

    public static final class Unmakeable implements Interceptor {
        public Unmakeable() {
            throw new IllegalStateException("no licence");
        }
    }

    private static boolean makesCalls(JavaClass type) {
        return type.getPackageName().equals("mpi")
                && type.getModifiers().contains(JavaModifier.PUBLIC)
                && !type.getName().matches(PLAIN_VALUES);
    }

    @Test
    void everyPublicCallIsSeenOnce() {
        List<String> words =
                new ArrayList<>(
                        List.of(
                                EXPORT,
                                "-Dcasement.interceptors=" + EveryCall.class.getName(),
                                EveryCall.class.getName()));
        API.stream().filter(InstallationTest::makesCalls).forEach(type -> words.add(type.getName()));
        Run run = java(words.toArray(String[]::new)).succeeded();

        assertThat(run.err()).isEmpty();
        assertThat(Integer.parseInt(run.out().strip())).isGreaterThan(500);
    }

    /** Nothing marks them as the library, so such a call would be taken for the program's. */
    @Test
    void plainValuesMakeNoCalls() {
        noClasses()
                .that()
                .haveNameMatching(PLAIN_VALUES)
                .and()
                .areNotAssignableTo(mpi.Struct.class) // their constructors run before any tool exists
                .should()
                .callMethodWhere(
                        DescribedPredicate.describe(
                                "the target is a public call",
                                call ->
                                        makesCalls(call.getTargetOwner())
                                                && call.getTarget()
                                                        .resolveMember()
                                                        .filter(method ->
                                                                method.getModifiers().contains(JavaModifier.PUBLIC))
                                                        .isPresent()))
                .check(API);
    }

    @Test
    void aServiceIsFoundInAnExecutableJar(@TempDir Path directory) throws IOException {
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        manifest.getMainAttributes().put(Attributes.Name.MAIN_CLASS, Announcer.class.getName());
        Path jar = directory.resolve("program.jar");
        String classFile = Announcer.class.getName().replace('.', '/') + ".class";
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar), manifest);
                InputStream compiled = Announcer.class.getResourceAsStream("/" + classFile)) {
            out.putNextEntry(new JarEntry(classFile));
            compiled.transferTo(out);
            out.putNextEntry(new JarEntry("META-INF/services/mpi.tools.Interceptor"));
            out.write(Announcer.class.getName().getBytes(StandardCharsets.UTF_8));
        }
        String alsoNamed = "-Dcasement.interceptors=" + Announcer.class.getName();
        Run run = Run.command("bin/mpijava", alsoNamed, "-jar", jar.toString()).succeeded();

        assertThat(run.lines()).containsExactly("MPI.Init in main", "Comm.barrier in main", "MPI.Finalize in main");
        assertThat(run.err()).isEmpty();
    }

    @Test
    void plainJavaIsToldTheOptionThatItLacks() {
        Run run = java("-Dcasement.interceptors=" + Announcer.class.getName(), Announcer.class.getName());

        assertThat(run.status()).isEqualTo(1);
        assertThat(run.err()).contains("MPIException: MPI.Init", EXPORT);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    no.Such          | names no.Such, which is not on the class path
                    java.lang.String | java.lang.String does not implement mpi.tools.Interceptor
                    casement.tests.tools.InstallationTest$Unmakeable | IllegalStateException: no licence
                    """)
    void aToolThatCannotBeMadeFailsInit(String name, String complaint) {
        Run run = java(EXPORT, "-Dcasement.interceptors=" + name, Announcer.class.getName());

        assertThat(run.status()).isEqualTo(1);
        assertThat(run.err()).contains("MPIException: MPI.Init", complaint);
    }

    private static Run java(String... words) {
        List<String> command = new ArrayList<>(List.of(Run.JAVA, "-XX:TieredStopAtLevel=1", "-cp", Run.CLASS_PATH));
        command.addAll(List.of(words));
        return Run.command(command.toArray(String[]::new));
    }
}
