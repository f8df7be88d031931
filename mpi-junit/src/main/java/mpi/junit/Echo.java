package mpi.junit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.OutputStream;
import java.io.PrintStream;
import java.util.function.Supplier;

/** Passes a job's output on to a stream of this JVM, and remembers the end of it for a failure message. */
final class Echo extends OutputStream {
    private static final int REMEMBERED_CHARS = 32 * 1024;

    /** Looked up for each write, since test runners replace {@code System.out} to capture a test's output. */
    private final Supplier<PrintStream> destination;

    private final StringBuilder recent = new StringBuilder();

    Echo(Supplier<PrintStream> destination) {
        this.destination = destination;
    }

    @Override
    public void write(int b) {
        write(new byte[] {(byte) b}, 0, 1);
    }

    @Override
    public synchronized void write(byte[] bytes, int offset, int length) {
        destination.get().write(bytes, offset, length);
        recent.append(new String(bytes, offset, length, UTF_8));
        if (recent.length() > 2 * REMEMBERED_CHARS) {
            recent.delete(0, recent.length() - REMEMBERED_CHARS);
        }
    }

    /** What was written since the last call, or its end if that was much. */
    synchronized String takeRecent() {
        String text = recent.toString();
        recent.setLength(0);
        return text;
    }
}
