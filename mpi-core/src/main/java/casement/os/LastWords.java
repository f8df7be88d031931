package casement.os;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;

/** Ends a process whose Java heap is too full to report a failure in any other way. The launcher then ends the job. */
public final class LastWords {
    private static final byte[] NOTICE =
            "casement: java.lang.OutOfMemoryError: this rank's Java heap is full; raise -Xmx\n".getBytes(UTF_8);

    private final FileOutputStream err = new FileOutputStream(FileDescriptor.err);
    private final Runtime runtime = Runtime.getRuntime();

    /** Makes now whatever {@link #halt} needs. */
    public LastWords() {
        // Linking a call allocates, so it is made once with nothing to say.
        print(0);
        try {
            // Runtime.halt would otherwise allocate for this class.
            Class.forName("java.lang.Shutdown");
        } catch (ClassNotFoundException notNeeded) {
            // This JDK halts in another way.
        }
    }

    /** Allocates nothing, and never returns. */
    public void halt() {
        try {
            print(NOTICE.length);
        } finally {
            runtime.halt(1);
        }
    }

    private void print(int length) {
        try {
            err.write(NOTICE, 0, length);
        } catch (IOException closed) {
            // The exit status remains.
        }
    }
}
