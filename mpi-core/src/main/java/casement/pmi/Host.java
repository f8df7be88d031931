package casement.pmi;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;

/** What ranks and the launcher need to know about the machine that they run on. */
public final class Host {
    private static final Path KERNEL_HOST_NAME = Path.of("/proc/sys/kernel/hostname");
    private static final Path ONLINE_PROCESSORS = Path.of("/sys/devices/system/cpu/online");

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

    /**
     * Estimates how many processors {@code ranks} ranks have between them under another launcher. If this rank may use
     * so few that each could have as many of its own, the launcher is taken to have bound them so.
     */
    static int processorsFor(int ranks) {
        int own = Runtime.getRuntime().availableProcessors();
        if (own >= ranks) {
            return own;
        }
        try {
            return (long) own * ranks <= processorList(Files.readString(ONLINE_PROCESSORS)).cardinality()
                    ? own * ranks
                    : own;
        } catch (IOException notLinux) {
            return own;
        }
    }

    /** Reads the kernel's notation for a set of processors, such as {@code 0-3,8}. */
    public static BitSet processorList(String list) {
        BitSet processors = new BitSet();
        for (String range : list.strip().split(",")) {
            String[] ends = range.split("-");
            processors.set(Integer.parseInt(ends[0]), Integer.parseInt(ends[ends.length - 1]) + 1);
        }
        return processors;
    }

    /** Returns bytes from the kernel's secure generator; loading {@code SecureRandom} would slow every start. */
    public static byte[] randomBytes(int count) throws IOException {
        try (InputStream random = new FileInputStream("/dev/urandom")) {
            return random.readNBytes(count);
        }
    }
}
