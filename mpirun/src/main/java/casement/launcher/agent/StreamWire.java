package casement.launcher.agent;

import casement.pmi.Wire;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;

/** A wire over a pair of blocking streams. */
final class StreamWire extends Wire {
    private final InputStream in;
    private final OutputStream out;

    StreamWire(InputStream in, OutputStream out) {
        this.in = in;
        this.out = out;
    }

    @Override
    protected boolean read(ByteBuffer into) throws IOException {
        int count = in.read(into.array(), into.arrayOffset() + into.position(), into.remaining());
        into.position(into.position() + Math.max(count, 0));
        return count > 0;
    }

    @Override
    protected void write(byte[] bytes) throws IOException {
        out.write(bytes);
        out.flush();
    }

    @Override
    public void close() throws IOException {
        out.close();
    }
}
