package casement.shm.segment;

import casement.os.Platform;
import casement.settings.Setting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A way to create segments. Attaching needs none, so the ranks of a node may differ in theirs. */
public abstract class Backend {
    private Backend() {}

    /** The back end that the {@code shmem} setting names. */
    public static Backend selected() {
        return switch (Setting.SHMEM.text()) {
            case "memfd" -> memfd();
            case "file" -> files(selectedDirectory());
            default -> Platform.isLinux() ? new FirstThatWorks() : files(selectedDirectory());
        };
    }

    /** Anonymous memory. Linux only. */
    static Backend memfd() {
        return new Backend() {
            @Override
            Backing open(String name) throws IOException {
                return MemfdBacking.create(name);
            }
        };
    }

    /** Files in a directory. */
    static Backend files(Path directory) {
        return new Backend() {
            @Override
            Backing open(String name) throws IOException {
                return FileBacking.create(directory, name);
            }
        };
    }

    abstract Backing open(String name) throws IOException;

    private static Path selectedDirectory() {
        String chosen = Setting.SHMEM_DIRECTORY.text();
        if (!chosen.isEmpty()) {
            return Path.of(chosen);
        }
        Path inMemory = Path.of("/dev/shm");
        return Files.isWritable(inMemory) ? inMemory : Path.of(System.getProperty("java.io.tmpdir"));
    }

    /** A sandbox may forbid {@code memfd_create} or hide {@code /proc}. */
    private static final class FirstThatWorks extends Backend {
        @Override
        Backing open(String name) throws IOException {
            try {
                return MemfdBacking.create(name);
            } catch (IOException unavailable) {
                return FileBacking.create(selectedDirectory(), name);
            }
        }
    }
}
