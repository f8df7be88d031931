package casement.link;

import java.nio.ByteOrder;
import java.util.Objects;

/** What two ranks must have in common before a transport links them. */
public final class Build {
    /** Raise this with every change to a frame or to a layout in shared memory. */
    private static final int PROTOCOL = 1;

    private Build() {}

    /** One line that is equal on ranks which understand each other. */
    public static String identity() {
        String version = Objects.requireNonNullElse(Build.class.getPackage().getImplementationVersion(), "unreleased");
        return version + " (protocol " + PROTOCOL + ", " + ByteOrder.nativeOrder() + ")";
    }
}
