package casement.tcp.connection;

import casement.tcp.handshake.Handshake;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelId;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.util.concurrent.Future;
import java.io.IOException;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.SequencedSet;
import java.util.concurrent.TimeUnit;

/** Accepts connections, and bounds what those that have proved nothing may cost, in time and in number. */
final class Listener {
    private static final int MAX_HANDSHAKE_SECONDS = 10;
    private static final int ROOM_FOR_STRANGERS = 128;

    private final Connector connector;
    private final LockedEventLoop loop;
    private final int handshakeSeconds;
    private final int maxUnproven;
    private final SequencedSet<Visitor> unproven = new LinkedHashSet<>();

    Listener(Connector connector, LockedEventLoop loop, int ranks, int timeoutSeconds) {
        this.connector = connector;
        this.loop = loop;
        this.handshakeSeconds = Math.min(timeoutSeconds, MAX_HANDSHAKE_SECONDS);
        this.maxUnproven = ranks + ROOM_FOR_STRANGERS;
    }

    /** Serves a bound socket until the loop shuts down. */
    @SuppressWarnings("FutureReturnValueIgnored")
    void serve(ServerSocketChannel socket) {
        ServerChannel channel = new ServerChannel(socket);
        channel.pipeline().addLast(new Acceptor());
        loop.register(channel).syncUninterruptibly();
    }

    private boolean dropOldest() {
        if (unproven.isEmpty()) {
            return false;
        }
        unproven.removeFirst().channel.drop();
        return true;
    }

    private final class ServerChannel extends NioServerSocketChannel {
        ServerChannel(ServerSocketChannel socket) {
            super(socket);
        }

        @Override
        protected int doReadMessages(List<Object> accepted) throws IOException {
            SocketChannel socket = javaChannel().accept();
            if (socket == null) {
                return 0;
            }
            accepted.add(connector.newChannel(socket));
            return 1;
        }

        @Override
        protected ChannelId newId() {
            return SerialId.next();
        }
    }

    private final class Acceptor extends ChannelInboundHandlerAdapter {
        @Override
        @SuppressWarnings("FutureReturnValueIgnored")
        public void channelRead(ChannelHandlerContext context, Object accepted) {
            if (unproven.size() == maxUnproven) {
                dropOldest();
            }
            PeerChannel channel = (PeerChannel) accepted;
            Visitor visitor = new Visitor(channel);
            unproven.add(visitor);
            channel.pipeline().addLast(visitor);
            loop.register(channel);
        }

        /** The usual cause is the limit on open files. Strangers make way; if there are none, a rank is shut out. */
        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
            if (!dropOldest()) {
                connector.cannotAccept(cause);
            }
        }
    }

    private final class Visitor extends Greeter {
        private final Future<?> deadline;

        Visitor(PeerChannel channel) {
            super(connector, channel, Handshake.listen(connector.credentials()));
            deadline = loop.schedule(channel::drop, handshakeSeconds, TimeUnit.SECONDS);
        }

        @Override
        boolean onAuthenticated() {
            forget();
            return handshake.purpose() == Handshake.Purpose.SENTINEL || connector.wantsLinkFrom(handshake.peer());
        }

        @Override
        void onClosed(String why) {
            forget();
        }

        private void forget() {
            unproven.remove(this);
            deadline.cancel(false);
        }
    }
}
