package casement.os;

/** What this system offers. Unlike {@link Libc}, asking costs nothing and needs no native access. */
public final class Platform {
    private static final String SYSTEM = System.getProperty("os.name");

    // The numbers of system calls that the C library does not wrap, or -1 where they are not known.
    static final long FUTEX_CALL = systemCall(202, 98);
    static final long SCHED_SETATTR_CALL = systemCall(314, 274);
    static final long SCHED_GETATTR_CALL = systemCall(315, 275);

    private Platform() {}

    private static long systemCall(int onAmd64, int generic) {
        if (!isLinux()) {
            return -1;
        }
        return switch (System.getProperty("os.arch")) {
            case "amd64" -> onAmd64;
            case "aarch64", "riscv64" -> generic;
            default -> -1;
        };
    }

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
