package casement.tcp;

import casement.link.BulkListener;
import casement.link.Channel;
import casement.link.Frame;
import casement.link.Link;
import casement.tcp.connection.PeerChannel;
import casement.tcp.wire.BufferPool;
import casement.tcp.wire.FrameReader;
import casement.tcp.wire.FrameWriter;
import casement.tcp.wire.WireFormat;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.channels.SocketChannel;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Both directions of the stream of frames to one rank. The first flush dials, and frames queue until it succeeds. */
final class TcpLink implements Link {
    private final TcpTransport transport;
    private final HotLinks hotLinks;
    private final int rank;
    private final FrameWriter writer;
    private final FrameReader reader;
    private @Nullable Channel sender;
    private @Nullable PeerChannel connection;
    private @Nullable SocketChannel socket;

    /** Whether a connection has been asked for, or has come unasked. */
    private boolean started;

    /** Whether flushed output waits for room in the socket. */
    private boolean blocked;

    private boolean inputWatched = true;
    private boolean abandoned;

    TcpLink(TcpTransport transport, HotLinks hotLinks, BufferPool buffers, int rank) {
        this.transport = transport;
        this.hotLinks = hotLinks;
        this.rank = rank;
        writer = new FrameWriter(buffers);
        reader = new FrameReader(buffers, this::deliver);
    }

    @Override
    public int maxFrame() {
        return WireFormat.MAX_FRAME;
    }

    @Override
    public @Nullable Frame claim(int length) {
        return writer.claim(length);
    }

    @Override
    public void commit() {
        writer.commit();
        if (writer.hasFullBatch()) {
            flush();
        }
    }

    @Override
    public boolean carriesBulk() {
        return true;
    }

    @Override
    public void commitWithBulk(MemorySegment payload, long offset, long length, BulkListener listener) {
        writer.commit(payload, offset, length, listener);
    }

    @Override
    public void flush() {
        if (socket != null) {
            if (!blocked) {
                write(socket);
            }
            hotLinks.used(this);
        } else if (!started) {
            started = true;
            transport.dial(rank);
        }
    }

    void attach(PeerChannel connection) {
        this.connection = connection;
        started = true;
        socket = connection.takeOver(this::onReady);
        flush();
    }

    /** Reads what has arrived and writes what was blocked. Returns whether any bytes moved. */
    boolean poll() {
        boolean moved = socket != null && read(socket);
        return (blocked && socket != null && write(socket)) || moved;
    }

    /** Chooses whether the event loop looks out for input, or leaves that to direct polling. */
    void watchInput(boolean watched) {
        if (watched != inputWatched) {
            inputWatched = watched;
            updateInterest();
        }
    }

    /**
     * Gives up on the peer. Output for it can no longer keep the transport from draining. The connection is closed, as
     * the selector would report its unread end for ever.
     */
    void abandon() {
        abandoned = true;
        socket = null;
        if (connection != null) {
            connection.drop();
        }
    }

    boolean isDrained() {
        return abandoned || writer.isEmpty();
    }

    boolean isIdle() {
        return isDrained() && !reader.isInPayload();
    }

    void close() {
        socket = null;
        writer.close();
        reader.close();
    }

    private void onReady() {
        try {
            if (poll()) {
                hotLinks.used(this);
            }
        } catch (RuntimeException bug) {
            // Netty would log it and carry on.
            transport.fail(bug);
        }
    }

    private boolean read(SocketChannel from) {
        try {
            return reader.readFrom(from);
        } catch (IOException e) {
            lose(e);
            return false;
        }
    }

    private boolean write(SocketChannel to) {
        try {
            boolean wrote = writer.writeTo(to);
            if (blocked == writer.isEmpty()) {
                blocked = !blocked;
                updateInterest();
            }
            return wrote;
        } catch (IOException e) {
            lose(e);
            return false;
        }
    }

    private void deliver(Frame frame) {
        if (sender == null) {
            sender = transport.channel(rank);
        }
        transport.deliver(sender, frame);
    }

    private void updateInterest() {
        Objects.requireNonNull(connection).watch(inputWatched, blocked);
    }

    private void lose(IOException cause) {
        PeerChannel broken = Objects.requireNonNull(connection);
        transport.lost(rank, broken.explain(PeerChannel.reason(cause)));
    }
}
