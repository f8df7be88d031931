package casement.shm.segment;

import casement.os.Libc;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Linux's anonymous memory file. It ignores the size of {@code /dev/shm} and leaves nothing behind, however the process
 * ends. Peers open it through {@code /proc}, so they must see this process there.
 */
record MemfdBacking(int descriptor, String path) implements Backing {
    private static final int OWNER_ONLY = 0600;

    static MemfdBacking create(String name) throws IOException {
        // The process id as /proc knows it, which is not getpid's if /proc belongs to an outer namespace.
        Path process = Files.readSymbolicLink(Path.of("/proc/self"));
        int descriptor = Libc.memfdCreate(name);
        Libc.fchmod(descriptor, OWNER_ONLY);
        return new MemfdBacking(descriptor, "/proc/" + process + "/fd/" + descriptor);
    }

    @Override
    public long spaceLeft() {
        return Long.MAX_VALUE;
    }

    @Override
    public void reserve(long offset, long bytes) throws IOException {
        Libc.fallocate(descriptor, offset, bytes);
    }

    @Override
    public boolean takesHugePages() {
        return true;
    }

    @Override
    public void unlink() {}
}
