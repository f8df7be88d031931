package casement.launcher.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import casement.launcher.agent.Installation;
import casement.launcher.agent.LaunchException;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.util.JavacTask;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringWriter;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;
import org.jspecify.annotations.Nullable;

/**
 * A {@code .java} file, compiled in memory so that its classes can be sent to every host. As under {@code java
 * File.java}, it may use other source files of its tree.
 *
 * @param classes the class files by relative path
 */
record SourceProgram(String mainClass, Map<String, byte[]> classes) {
    static SourceProgram compile(Path file, @Nullable String userClassPath) {
        if (!Files.isRegularFile(file)) {
            throw new LaunchException(LaunchException.NOT_FOUND, "the source file " + file + " does not exist");
        }
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        if (compiler == null) {
            throw new LaunchException(1, "cannot compile " + file + ": " + Installation.jdk() + " has no compiler");
        }
        String classPath = Installation.libraries() + (userClassPath == null ? "" : File.pathSeparator + userClassPath);
        StringWriter messages = new StringWriter();
        try (StandardJavaFileManager files = compiler.getStandardFileManager(null, null, UTF_8)) {
            Iterable<? extends JavaFileObject> source = files.getJavaFileObjects(file);
            JavacTask parser = (JavacTask) compiler.getTask(null, files, problem -> {}, null, null, source);
            CompilationUnitTree unit = parser.parse().iterator().next();
            String packageName = unit.getPackageName() == null ? "" : unit.getPackageName().toString();

            List<String> options =
                    List.of(
                            "-g",
                            "-proc:none",
                            "-Xlint:none",
                            "-cp",
                            classPath,
                            "-sourcepath",
                            rootOf(file, packageName));
            InMemory output = new InMemory(files);
            if (!compiler.getTask(messages, output, null, options, null, source).call()) {
                throw new LaunchException(1, "cannot compile " + file + "\n" + messages.toString().strip());
            }
            return new SourceProgram(
                    (packageName.isEmpty() ? "" : packageName + ".") + mainClassOf(unit, file), output.classes);
        } catch (IOException e) {
            throw new LaunchException(1, "cannot compile " + file + ": " + e);
        }
    }

    /** The class named like the file, or else the first. */
    private static String mainClassOf(CompilationUnitTree unit, Path file) {
        List<String> names =
                unit.getTypeDecls().stream()
                        .filter(ClassTree.class::isInstance)
                        .map(type -> ((ClassTree) type).getSimpleName().toString())
                        .toList();
        if (names.isEmpty()) {
            throw new LaunchException(1, file + " declares no class");
        }
        return names.stream().filter(name -> file.endsWith(name + ".java")).findFirst().orElse(names.getFirst());
    }

    private static String rootOf(Path file, String packageName) {
        Path directory = file.toAbsolutePath().resolveSibling("").normalize();
        Path packagePath = Path.of(packageName.replace('.', '/'));
        boolean inTree = !packageName.isEmpty() && directory.endsWith(packagePath);
        return directory.resolve("../".repeat(inTree ? packagePath.getNameCount() : 0)).normalize().toString();
    }

    private static final class InMemory extends ForwardingJavaFileManager<JavaFileManager> {
        final Map<String, byte[]> classes = new LinkedHashMap<>();

        InMemory(JavaFileManager files) {
            super(files);
        }

        @Override
        public JavaFileObject getJavaFileForOutput(
                Location location, String className, JavaFileObject.Kind kind, FileObject sibling) {
            return new SimpleJavaFileObject(URI.create("memory:/class"), kind) {
                @Override
                public OutputStream openOutputStream() {
                    return new ByteArrayOutputStream() {
                        @Override
                        public void close() {
                            classes.put(className.replace('.', '/') + kind.extension, toByteArray());
                        }
                    };
                }
            };
        }
    }
}
