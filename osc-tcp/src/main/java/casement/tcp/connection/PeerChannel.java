package casement.tcp.connection;

import casement.tcp.address.Endpoints;
import casement.tcp.handshake.Handshake;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.UnpooledByteBufAllocator;
import io.netty.channel.ChannelId;
import io.netty.channel.FixedRecvByteBufAllocator;
import io.netty.channel.IoEvent;
import io.netty.channel.IoRegistration;
import io.netty.channel.nio.NioIoOps;
import io.netty.channel.socket.nio.NioChannelOption;
import io.netty.channel.socket.nio.NioSocketChannel;
import java.io.IOException;
import java.net.SocketOption;
import java.nio.channels.SocketChannel;
import java.util.Objects;
import jdk.net.ExtendedSocketOptions;
import org.jspecify.annotations.Nullable;

/**
 * A connection to another rank. The handshake runs through Netty's pipeline. A link then takes the socket over, and
 * the event loop only tells it when that is ready: the pipeline would need a wrapper for every read and write of a
 * user's memory, and would close the connection if that memory's arena were closed.
 */
public final class PeerChannel extends NioSocketChannel {
    /** Linux refuses a longer idle time than 32,767 s. */
    private static final int MAX_TIMEOUT_SECONDS = 60_000;

    private static final int MAX_PROBES = 15;

    private @Nullable Runnable onReady;
    private int handshakeBytes;

    PeerChannel(SocketChannel socket, int timeoutSeconds) {
        super(socket);
        config().setAllocator(UnpooledByteBufAllocator.DEFAULT)
                .setRecvByteBufAllocator(new FixedRecvByteBufAllocator(Handshake.MESSAGE_LENGTH).maxMessagesPerRead(1))
                .setConnectTimeoutMillis(1000 * Math.min(timeoutSeconds, MAX_TIMEOUT_SECONDS));
        keepAlive(Math.min(timeoutSeconds, MAX_TIMEOUT_SECONDS));
    }

    /** Ends the pipeline's part, and returns the socket. No byte behind the handshake has been read. */
    public SocketChannel takeOver(Runnable onReady) {
        this.onReady = onReady;
        return javaChannel();
    }

    /** Chooses what the event loop watches for, after {@link #takeOver}. */
    public void watch(boolean input, boolean room) {
        if (isOpen()) {
            registration()
                    .submit(
                            NioIoOps.valueOf(
                                    (input ? NioIoOps.READ.value() : 0) | (room ? NioIoOps.WRITE.value() : 0)));
            ((LockedEventLoop) eventLoop()).changed();
        }
    }

    /** Puts the peer's address before a reason. The connection must have been admitted to the job. */
    public String explain(String reason) {
        return Endpoints.describe(remoteAddress()) + ": " + reason;
    }

    /** Returns the words for a failure of a connection. */
    public static String reason(Throwable failure) {
        return Objects.requireNonNullElse(failure.getMessage(), failure.toString());
    }

    /** Closes the connection. With no linger time, that is done on return. */
    @SuppressWarnings("FutureReturnValueIgnored")
    public void drop() {
        close();
    }

    @Override
    protected int doReadBytes(ByteBuf buffer) throws IOException {
        int restOfMessage = Handshake.MESSAGE_LENGTH - handshakeBytes % Handshake.MESSAGE_LENGTH;
        int count = buffer.writeBytes(javaChannel(), restOfMessage);
        handshakeBytes += Math.max(count, 0);
        return count;
    }

    @Override
    protected AbstractNioUnsafe newUnsafe() {
        return new NioByteUnsafe() {
            @Override
            public void handle(IoRegistration registration, IoEvent event) {
                if (onReady == null) {
                    super.handle(registration, event);
                } else {
                    onReady.run();
                }
            }
        };
    }

    @Override
    protected ChannelId newId() {
        return SerialId.next();
    }

    /** The peer's kernel answers the probes, however long its process computes or collects garbage. */
    private void keepAlive(int timeoutSeconds) {
        int idle = Math.max(1, timeoutSeconds / 2);
        int probing = Math.max(1, timeoutSeconds - idle);
        int interval = Math.ceilDiv(probing, MAX_PROBES);
        config().setKeepAlive(true);
        set(ExtendedSocketOptions.TCP_KEEPIDLE, idle);
        set(ExtendedSocketOptions.TCP_KEEPINTERVAL, interval);
        set(ExtendedSocketOptions.TCP_KEEPCOUNT, probing / interval);
    }

    private void set(SocketOption<Integer> option, int value) {
        config().setOption(NioChannelOption.of(option), value);
    }
}
