package casement.os;

/** What this system offers. Unlike {@link Libc}, asking costs nothing and needs no native access. */
public final class Platform {
    private static final String SYSTEM = System.getProperty("os.name");

    /** The number of the futex system call, or -1 where it is not known. */
    static final long FUTEX_CALL = !isLinux()
            ? -1
            : switch (System.getProperty("os.arch")) {
                case "amd64" -> 202;
                case "aarch64", "riscv64" -> 98;
                default -> -1;
            };

    private Platform() {}

    /** Whether this is Linux. */
    public static boolean isLinux() {
        return SYSTEM.equals("Linux");
    }

    /** Whether the system has the C library that {@link Libc} calls. */
    public static boolean isUnix() {
        return !SYSTEM.startsWith("Windows");
    }

    /** Whether {@link Libc#futexWait} and {@link Libc#futexWake} work. */
    public static boolean hasFutex() {
        return FUTEX_CALL >= 0;
    }

    /** Whether the JVM lets Casement call restricted methods without printing a warning. */
    public static boolean hasNativeAccess() {
        return Platform.class.getModule().isNativeAccessEnabled();
    }
}
