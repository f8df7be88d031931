package casement.pmi;

import java.io.IOException;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.CancelledKeyException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.ClosedSelectorException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.concurrent.locks.LockSupport;

/**
 * A wire over a Unix or TCP socket. The channel is non-blocking because a blocking one closes when its caller is
 * interrupted, and an application's interrupt must not cut the rank off from its launcher.
 */
final class SocketWire extends Wire {
    private static final long FULL_SOCKET_PAUSE_NS = 200_000;

    private final SocketChannel channel;
    private final Selector readable;

    private SocketWire(SocketChannel channel) throws IOException {
        this.channel = channel;
        this.readable = Selector.open();
        channel.configureBlocking(false).register(readable, SelectionKey.OP_READ);
    }

    static SocketWire connect(SocketAddress address) throws IOException {
        boolean interrupted = Thread.interrupted();
        try {
            return new SocketWire(SocketChannel.open(address));
        } finally {
            restore(interrupted);
        }
    }

    @Override
    protected boolean read(ByteBuffer into) throws IOException {
        boolean interrupted = false;
        try {
            int count;
            while ((count = channel.read(into)) == 0) {
                interrupted |= Thread.interrupted();
                readable.select();
                readable.selectedKeys().clear();
            }
            return count > 0;
        } catch (ClosedSelectorException | CancelledKeyException closedByAnotherThread) {
            throw new ClosedChannelException();
        } finally {
            restore(interrupted);
        }
    }

    @Override
    protected void write(byte[] bytes) throws IOException {
        ByteBuffer rest = ByteBuffer.wrap(bytes);
        while (rest.hasRemaining()) {
            if (channel.write(rest) == 0) {
                LockSupport.parkNanos(FULL_SOCKET_PAUSE_NS);
            }
        }
    }

    @Override
    public void close() throws IOException {
        try (channel) {
            readable.close();
        }
    }

    private static void restore(boolean interrupted) {
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
