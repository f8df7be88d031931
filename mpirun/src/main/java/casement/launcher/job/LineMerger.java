package casement.launcher.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Map;
import java.util.TreeMap;

/** Merges many ranks' bytes into one stream, so that no line holds the output of two ranks. Not thread-safe. */
final class LineMerger {
    /** A longer line is written in parts, to keep the launcher's memory bounded. */
    static final int MAX_LINE_BYTES = 4 << 20;

    private static final int NOBODY = -1;

    private final OutputStream sink;
    private final boolean tagged;
    private final Map<Integer, ByteArrayOutputStream> unfinished = new TreeMap<>();

    /** The rank whose line has been written in part. */
    private int midLine = NOBODY;

    LineMerger(OutputStream sink, boolean tagged) {
        this.sink = sink;
        this.tagged = tagged;
    }

    void add(int rank, byte[] data) throws IOException {
        ByteArrayOutputStream pending = unfinished.computeIfAbsent(rank, _ -> new ByteArrayOutputStream());
        int whole = data.length;
        while (whole > 0 && data[whole - 1] != '\n') {
            whole--;
        }
        if (whole > 0) {
            pending.write(data, 0, whole);
            flush(rank);
        }
        pending.write(data, whole, data.length - whole);
        if (pending.size() > MAX_LINE_BYTES) {
            flush(rank);
        }
    }

    /** Writes what a rank has sent, even if it ends in mid-line. */
    void flush(int rank) throws IOException {
        ByteArrayOutputStream pending = unfinished.get(rank);
        if (pending == null || pending.size() == 0) {
            return;
        }
        byte[] data = pending.toByteArray();
        pending.reset();
        if (midLine != rank) {
            endLine();
        }
        sink.write(tagged ? tag(rank, data) : data);
        sink.flush();
        midLine = data[data.length - 1] == '\n' ? NOBODY : rank;
    }

    void flushAll() throws IOException {
        for (int rank : unfinished.keySet()) {
            flush(rank);
        }
    }

    /** Writes a message of the launcher's own. */
    void say(String message) throws IOException {
        endLine();
        sink.write(("mpirun: " + message.stripTrailing() + "\n").getBytes(UTF_8));
        sink.flush();
    }

    private void endLine() throws IOException {
        if (midLine != NOBODY) {
            sink.write('\n');
            midLine = NOBODY;
        }
    }

    private byte[] tag(int rank, byte[] data) {
        byte[] tag = ("[" + rank + "] ").getBytes(UTF_8);
        ByteArrayOutputStream lines = new ByteArrayOutputStream();
        for (int start = 0, end = 0; start < data.length; start = end) {
            do {
                end++;
            } while (end < data.length && data[end - 1] != '\n');
            if (start > 0 || midLine != rank) {
                lines.writeBytes(tag);
            }
            lines.write(data, start, end - start);
        }
        return lines.toByteArray();
    }
}
