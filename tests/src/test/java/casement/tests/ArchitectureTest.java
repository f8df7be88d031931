package casement.tests;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.lang.foreign.Linker;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Dependencies point one way, and each library and risky API stays in its corner. */
class ArchitectureTest {
    /**
     * Lowest first. A layer may use those before it, and none beside or after it. Subpackages count as their parent.
     */
    private static final List<List<String>> LAYERS =
            List.of(
                    List.of("casement.error"),
                    List.of("casement.settings"),
                    List.of("casement.os"),
                    List.of("casement.memory"),
                    List.of("casement.pmi"),
                    List.of("casement.link"),
                    List.of("casement.diagnosis", "casement.type", "casement.group"),
                    List.of("casement.op"),
                    List.of("casement.message"),
                    List.of("casement.collective"),
                    List.of("casement.comm"),
                    List.of("casement.exposure"),
                    List.of("casement.osc"),
                    List.of("casement.protocol"),
                    List.of("casement.window"),
                    List.of("casement.job", "casement.feed", "mpi.tools"),
                    List.of("casement.intercept"),
                    List.of("mpi", "casement.shm", "casement.tcp", "casement.launcher"),
                    List.of("mpi.junit", "casement.profile"),
                    List.of("casement.startup"));

    private static final JavaClasses PRODUCT =
            new ClassFileImporter()
                    .withImportOption(location -> !location.contains("/test-classes/") && !location.contains("/test/"))
                    .importPackages("mpi", "casement");

    /** The entry of {@link #LAYERS} that a class belongs to, if it is listed. */
    private static String partOf(JavaClass type) {
        List<String> names = List.of(type.getPackageName().split("\\."));
        return String.join(".", names.subList(0, Math.min(2, names.size())));
    }

    private static int layerOf(JavaClass type) {
        return LAYERS.stream().map(layer -> layer.contains(partOf(type))).toList().indexOf(true);
    }

    @Test
    void everyPackageHasALayer() {
        assertThat(PRODUCT.stream().map(ArchitectureTest::partOf).distinct())
                .containsExactlyInAnyOrderElementsOf(LAYERS.stream().flatMap(List::stream).toList());
    }

    @Test
    void aLayerUsesOnlyLowerOnes() {
        Stream<String> upwards =
                PRODUCT.stream()
                        .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                        .filter(use -> !partOf(use.getOriginClass()).equals(partOf(use.getTargetClass())))
                        .filter(use -> layerOf(use.getTargetClass()) >= layerOf(use.getOriginClass()))
                        .map(Object::toString);
        assertThat(upwards).isEmpty();
    }

    @Test
    void packagesFormNoCycle() {
        slices().matching("(**)").should().beFreeOfCycles().check(PRODUCT);
    }

    @Test
    void librariesStayInTheModulesThatNeedThem() {
        onlyUsedIn("casement.tcp..", "io.netty..");
        onlyUsedIn("casement.launcher..", "org.apache.commons.cli..");
        onlyUsedIn("casement.launcher.recording..", "tools.jackson..");
        onlyUsedIn("casement.intercept..", "java.lang.instrument..");
        onlyUsedIn("casement.shm..", "org.agrona.concurrent.ringbuffer..");
        onlyUsedIn("casement.op..", "jdk.incubator.vector..");
    }

    private static void onlyUsedIn(String user, String library) {
        noClasses()
                .that()
                .resideOutsideOfPackage(user)
                .should()
                .dependOnClassesThat()
                .resideInAPackage(library)
                .check(PRODUCT);
    }

    @Test
    void foreignCallsStayInOnePackage() {
        noClasses()
                .that()
                .resideOutsideOfPackage("casement.os")
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(Linker.class)
                .check(PRODUCT);
    }

    @Test
    void nothingUsesJavaSerialization() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(ObjectInputStream.class, ObjectOutputStream.class)
                .check(PRODUCT);
    }
}
