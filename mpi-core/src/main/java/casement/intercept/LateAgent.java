package casement.intercept;

import casement.error.ErrorClass;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.jspecify.annotations.Nullable;

/**
 * Gets the JVM's {@link Instrumentation} once a tool has been found. {@code -javaagent} would have to be given before
 * anyone knows of a tool, and would cost every job its AOT cache. So this starts an agent in the way that {@code java
 * -jar} starts a {@code Launcher-Agent-Class}, by an internal method that the ranks' JVM options export.
 */
public final class LateAgent {
    private static volatile @Nullable Instrumentation received;

    private LateAgent() {}

    /** The JVM calls this during {@link #start}. */
    public static void agentmain(String options, Instrumentation instrumentation) {
        received = instrumentation;
    }

    static Instrumentation start() throws IOException, ReflectiveOperationException {
        Method loadAgent = Class.forName("sun.instrument.InstrumentationImpl").getMethod("loadAgent", String.class);
        if (!loadAgent.canAccess(null)) {
            Module own = LateAgent.class.getModule();
            throw ErrorClass.OTHER.error(
                    "an interceptor is installed, and this JVM does not let it see the calls: start the program with"
                            + " bin/mpirun or bin/mpijava, or give java the option"
                            + " --add-exports=java.instrument/sun.instrument=%s",
                    own.isNamed() ? own.getName() : "ALL-UNNAMED");
        }
        // Casement's own jar would not do: it may be a directory, or merged into the program's.
        Path jar = Files.createTempFile("casement-agent", ".jar");
        try {
            new JarOutputStream(Files.newOutputStream(jar), manifest()).close();
            loadAgent.invoke(null, jar.toString());
        } finally {
            Files.delete(jar);
        }
        Instrumentation instrumentation = received;
        if (instrumentation == null) {
            throw ErrorClass.OTHER.error(
                    "interceptors need Casement on the class path or the module path, but %s has loaded it",
                    LateAgent.class.getClassLoader());
        }
        return instrumentation;
    }

    private static Manifest manifest() {
        Manifest manifest = new Manifest();
        Attributes attributes = manifest.getMainAttributes();
        attributes.put(Attributes.Name.MANIFEST_VERSION, "1.0");
        attributes.putValue("Launcher-Agent-Class", LateAgent.class.getName());
        attributes.putValue("Can-Retransform-Classes", "true");
        return manifest;
    }
}
