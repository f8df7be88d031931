package casement.link;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BuildTest {
    @TempDir Path scratch;

    @Test
    void onlyTheLibrarysClassesCountHoweverTheyArePacked() throws IOException {
        int original = Build.checksum(jar("original", "frames", "one program"));

        assertThat(Build.checksum(jar("changed", "Frames", "one program"))).isNotEqualTo(original);
        assertThat(Build.checksum(jar("shaded", "frames", "another program"))).isEqualTo(original);
    }

    @Test
    void theIdentityCoversTheTransportsJar() throws IOException, ClassNotFoundException {
        assertThat(identityWithTransport("one", "frames"))
                .isEqualTo(identityWithTransport("its copy", "frames"))
                .isNotEqualTo(identityWithTransport("other", "Frames"));
    }

    private String identityWithTransport(String name, String library) throws IOException, ClassNotFoundException {
        Path jar = jar(name, library, "");
        try (FileSystem zip = FileSystems.newFileSystem(jar);
                InputStream transport = Poller.class.getResourceAsStream("Poller.class")) {
            Files.copy(transport, zip.getPath("casement/link/Poller.class"));
        }
        try (URLClassLoader loader = new URLClassLoader(new URL[] {jar.toUri().toURL()}, null)) {
            return Build.identity(loader.loadClass(Poller.class.getName()));
        }
    }

    private Path jar(String name, String library, String program) throws IOException {
        Path jar = scratch.resolve(name + ".jar");
        try (FileSystem zip = FileSystems.newFileSystem(jar, Map.of("create", "true"))) {
            fill(zip.getPath("/"), library, program);
        }
        return jar;
    }

    private static void fill(Path root, String library, String program) throws IOException {
        Files.writeString(Files.createDirectories(root.resolve("casement/link")).resolve("Frame.class"), library);
        Files.writeString(root.resolve("Main.class"), program);
    }
}
