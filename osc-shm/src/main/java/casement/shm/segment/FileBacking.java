package casement.shm.segment;

import casement.os.Libc;
import java.io.File;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;

/**
 * A sparse file in a directory, which works on any Unix, and between containers that share the directory.
 *
 * <p>A process that is killed before it unlinks its file leaves it behind. So the creator locks the file, and each
 * creation removes the files whose lock nobody holds.
 */
record FileBacking(int descriptor, String path, File directory) implements Backing {
    private static final long ZEROS_BYTES = 64 << 10;

    static FileBacking create(Path directory, String name) throws IOException {
        removeAbandoned(directory);
        Path file = directory.toAbsolutePath().resolve(name);
        Files.createFile(file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
        file.toFile().deleteOnExit();
        int descriptor = Libc.open(file.toString());
        // Fails only where the file system has no locks, and there nobody can take the file for abandoned.
        Libc.tryLock(descriptor);
        return new FileBacking(descriptor, file.toString(), directory.toFile());
    }

    @Override
    public long spaceLeft() {
        return directory.getUsableSpace();
    }

    /** Writes zeros, because macOS and many file systems have no {@code fallocate}. */
    @Override
    public void reserve(long offset, long bytes) throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment zeros = arena.allocate(Math.min(bytes, ZEROS_BYTES));
            for (long done = 0; done < bytes; ) {
                done += Libc.pwrite(descriptor, zeros.asSlice(0, Math.min(bytes - done, ZEROS_BYTES)), offset + done);
            }
        }
    }

    @Override
    public boolean takesHugePages() {
        return false;
    }

    @Override
    public void unlink() {
        new File(path).delete();
    }

    private static void removeAbandoned(Path directory) throws IOException {
        try (DirectoryStream<Path> files = Files.newDirectoryStream(directory)) {
            for (Path file : files) {
                if (Segment.isSegmentName(file.getFileName().toString())) {
                    removeIfAbandoned(file);
                }
            }
        }
    }

    private static void removeIfAbandoned(Path file) {
        try {
            // An empty file may be one that its creator is about to lock.
            if (Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS) && Files.size(file) > 0) {
                int descriptor = Libc.open(file.toString());
                boolean abandoned = Libc.tryLock(descriptor);
                Libc.close(descriptor);
                if (abandoned) {
                    Files.delete(file);
                }
            }
        } catch (IOException notOursOrGone) {
            // Another user's file, or one that another rank has just removed.
        }
    }
}
