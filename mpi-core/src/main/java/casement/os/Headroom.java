package casement.os;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;

/**
 * How much more memory this process can take before Linux would kill something: the least of what the machine has
 * available and what each control group around the process still allows.
 *
 * <p>The JDK's {@code OperatingSystemMXBean} does not serve: it counts the page cache as used, sees only the innermost
 * control group, and is slow to load.
 */
public final class Headroom implements LongSupplier {
    /** The answer where the system does not say. */
    public static final long UNKNOWN = Long.MAX_VALUE;

    /** Version 1 writes "no limit" as the largest whole number of pages. */
    private static final long NO_LIMIT = 1L << 62;

    /** The file names of one version of control groups. */
    private record Controller(String mount, String limit, String usage, String statPrefix) {}

    private record Group(File directory, Controller controller) {}

    private static final Controller V1 =
            new Controller("sys/fs/cgroup/memory", "memory.limit_in_bytes", "memory.usage_in_bytes", "total_");
    private static final Controller V2 = new Controller("sys/fs/cgroup", "memory.max", "memory.current", "");

    private final File meminfo;
    private final List<Group> limitedGroups = new ArrayList<>();

    /** Reads the {@code proc} and {@code sys} trees under a root directory. */
    public Headroom(File root) {
        meminfo = new File(root, "proc/meminfo");
        for (String line : read(new File(root, "proc/self/cgroup")).split("\n", -1)) {
            String[] fields = line.split(":", 3);
            if (fields.length == 3 && fields[1].isEmpty()) {
                addLimitedGroups(root, V2, fields[2]);
            } else if (fields.length == 3 && List.of(fields[1].split(",", -1)).contains("memory")) {
                addLimitedGroups(root, V1, fields[2]);
            }
        }
    }

    /** The headroom of this process. */
    public static Headroom ofThisProcess() {
        return new Headroom(new File("/"));
    }

    /** The machine's memory in bytes, or {@link #UNKNOWN}. */
    public long totalBytes() {
        return meminfoBytes("MemTotal:");
    }

    /** The bytes that can be had now, or {@link #UNKNOWN}. Swap does not count. */
    @Override
    public long getAsLong() {
        long available = meminfoBytes("MemAvailable:");
        for (Group group : limitedGroups) {
            Controller files = group.controller();
            long limit = number(read(new File(group.directory(), files.limit())), "", UNKNOWN);
            long used = number(read(new File(group.directory(), files.usage())), "", 0);
            String stat = read(new File(group.directory(), "memory.stat"));
            long cache =
                    number(stat, files.statPrefix() + "inactive_file ", 0)
                            + number(stat, files.statPrefix() + "active_file ", 0);
            available = Math.min(available, Math.max(0, limit - Math.max(0, used - cache)));
        }
        return available;
    }

    /** Walks up to the mount point, which in a container is the container's own group whatever the path says. */
    private void addLimitedGroups(File root, Controller controller, String path) {
        File mount = new File(root, controller.mount());
        for (File group = new File(path); group != null; group = group.getParentFile()) {
            File directory = new File(mount, group.getPath());
            if (number(read(new File(directory, controller.limit())), "", UNKNOWN) < NO_LIMIT) {
                limitedGroups.add(new Group(directory, controller));
            }
        }
    }

    private long meminfoBytes(String key) {
        long kibibytes = number(read(meminfo), key, UNKNOWN);
        return kibibytes == UNKNOWN ? UNKNOWN : kibibytes * 1024;
    }

    /** The number after the key that starts a line. */
    private static long number(String text, String key, long otherwise) {
        int line = "\n".concat(text).indexOf("\n".concat(key));
        if (line < 0) {
            return otherwise;
        }
        String rest = text.substring(line + key.length()).stripLeading();
        int digits = 0;
        while (digits < rest.length() && Character.isDigit(rest.charAt(digits))) {
            digits++;
        }
        return digits == 0 ? otherwise : Long.parseLong(rest, 0, digits, 10);
    }

    /** A file's text, which is empty if this system has no such file. */
    private static String read(File file) {
        try (FileInputStream in = new FileInputStream(file)) {
            return new String(in.readAllBytes(), StandardCharsets.ISO_8859_1);
        } catch (IOException absent) {
            return "";
        }
    }
}
