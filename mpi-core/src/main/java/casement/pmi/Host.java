package casement.pmi;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;

/** What ranks and the launcher need to know about the machine that they run on. */
public final class Host {
    private static final Path KERNEL_HOST_NAME = Path.of("/proc/sys/kernel/hostname");

    private Host() {}

    /** Returns the machine's name. On Linux this asks no name server, which could stall or not know the name. */
    public static String name() {
        try {
            return Files.exists(KERNEL_HOST_NAME)
                    ? Files.readString(KERNEL_HOST_NAME).strip()
                    : InetAddress.getLocalHost().getHostName();
        } catch (IOException e) {
            return "localhost";
        }
    }

    /** Returns bytes from the kernel's secure generator; loading {@code SecureRandom} would slow every start. */
    public static byte[] randomBytes(int count) throws IOException {
        try (InputStream random = new FileInputStream("/dev/urandom")) {
            byte[] bytes = new byte[count];
            random.readNBytes(bytes, 0, count);
            return bytes;
        }
    }
}
