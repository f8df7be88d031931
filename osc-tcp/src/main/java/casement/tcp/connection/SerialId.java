package casement.tcp.connection;

import io.netty.channel.ChannelId;
import java.util.concurrent.atomic.AtomicLong;

/** A channel's number in this process. Netty's own ids search for a MAC address, and warn where there is none. */
record SerialId(long number) implements ChannelId {
    private static final AtomicLong LAST = new AtomicLong();

    static SerialId next() {
        return new SerialId(LAST.incrementAndGet());
    }

    @Override
    public String asShortText() {
        return Long.toString(number);
    }

    @Override
    public String asLongText() {
        return asShortText();
    }

    @Override
    public int compareTo(ChannelId other) {
        return asLongText().compareTo(other.asLongText());
    }
}
