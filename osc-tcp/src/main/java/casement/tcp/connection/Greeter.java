package casement.tcp.connection;

import casement.tcp.handshake.Handshake;
import casement.tcp.handshake.Refusal;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import java.nio.ByteBuffer;

/** Runs a {@link Handshake} in a channel's pipeline. Subclasses decide what becomes of the connection. */
abstract class Greeter extends SimpleChannelInboundHandler<ByteBuf> {
    final PeerChannel channel;
    final Handshake handshake;

    private final Connector connector;
    private final ByteBuffer message = ByteBuffer.allocate(Handshake.MESSAGE_LENGTH);
    private String whyClosed = "it was closed";
    private boolean admitted;

    Greeter(Connector connector, PeerChannel channel, Handshake handshake) {
        super(ByteBuf.class);
        this.connector = connector;
        this.channel = channel;
        this.handshake = handshake;
    }

    /** The peer has proved who it is. Returns whether this connection is still wanted. */
    abstract boolean onAuthenticated();

    /** The connection has ended before it was admitted. */
    abstract void onClosed(String why);

    @Override
    protected final void channelRead0(ChannelHandlerContext context, ByteBuf bytes) {
        message.put(bytes.nioBuffer());
        if (message.hasRemaining()) {
            return;
        }
        boolean wasAuthenticated = handshake.isAuthenticated();
        byte[] answer = handshake.receive(message.clear().array());
        if (handshake.isAuthenticated() && !wasAuthenticated && !onAuthenticated()) {
            channel.drop();
            return;
        }
        if (answer != null) {
            send(answer);
        }
        Refusal refusal = handshake.refusal();
        if (refusal != null) {
            abandon(refusal.explanation());
        } else if (handshake.isComplete() && channel.isActive()) {
            admitted = true;
            connector.admit(handshake, channel);
        }
    }

    @Override
    public final void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        abandon(PeerChannel.reason(cause));
    }

    /** Netty sends this to every registered channel that is closed, whether or not it was ever connected. */
    @Override
    public final void channelUnregistered(ChannelHandlerContext context) {
        if (!admitted) {
            onClosed(whyClosed);
        } else if (handshake.purpose() == Handshake.Purpose.SENTINEL) {
            connector.lose(handshake.peer(), channel.explain(whyClosed));
        }
    }

    final void abandon(String why) {
        whyClosed = why;
        channel.drop();
    }

    /** A new socket always has room for a whole handshake, so no frame can overtake this. */
    @SuppressWarnings("FutureReturnValueIgnored") // The void promise reports failure to exceptionCaught.
    final void send(byte[] bytes) {
        channel.writeAndFlush(Unpooled.wrappedBuffer(bytes), channel.voidPromise());
    }
}
