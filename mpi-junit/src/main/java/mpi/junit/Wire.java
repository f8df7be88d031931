package mpi.junit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import org.jspecify.annotations.Nullable;

/**
 * The connection between the driving JVM and one rank. It does not use MPI, so it works when the test has wedged MPI.
 * One thread may read while another writes.
 *
 * <pre>
 * to the rank:    | length: 4 | the JUnit unique id of a test, in UTF-8 |
 * from the rank:  | rank: 4 | kind: 1 | has throwable: 1 | {@link RemoteThrowable} |
 * </pre>
 *
 * The end of the stream tells the rank to finalize.
 */
final class Wire implements Closeable {
    private final SocketChannel channel;
    private final DataInputStream in;
    private final DataOutputStream out;

    Wire(SocketChannel channel) {
        this.channel = channel;
        in = new DataInputStream(new BufferedInputStream(Channels.newInputStream(channel)));
        out = new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(channel)));
    }

    void writeTest(String uniqueId) throws IOException {
        writeText(out, uniqueId);
        out.flush();
    }

    /** Returns null when there are no more tests. */
    @Nullable String readTest() throws IOException {
        try {
            return readText(in);
        } catch (EOFException e) {
            return null;
        }
    }

    void writeReport(Report report) throws IOException {
        Throwable thrown = report.thrown();
        out.writeInt(report.rank());
        out.writeByte(report.kind().ordinal());
        out.writeBoolean(thrown != null);
        if (thrown != null) {
            RemoteThrowable.write(thrown, out);
        }
        out.flush();
    }

    Report readReport() throws IOException {
        int rank = in.readInt();
        Report.Kind kind = Report.Kind.values()[in.readByte()];
        return new Report(rank, kind, in.readBoolean() ? RemoteThrowable.read(in) : null);
    }

    /** Unlike {@code writeUTF} this has no limit of 64 KiB, which an assertion's message can exceed. */
    static void writeText(DataOutput out, String text) throws IOException {
        byte[] bytes = text.getBytes(UTF_8);
        out.writeInt(bytes.length);
        out.write(bytes);
    }

    static String readText(DataInput in) throws IOException {
        byte[] bytes = new byte[in.readInt()];
        in.readFully(bytes);
        return new String(bytes, UTF_8);
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }
}
