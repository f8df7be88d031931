package casement.link;

import static org.assertj.core.api.Assertions.assertThat;

import casement.error.MpiError;
import java.io.ByteArrayOutputStream;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Rank 1 of an engine's job, played from bytes: it sends whatever a script says, and reads and drops what it is sent.
 * A script is a series of frames, each after two bytes of length and two of bulk length.
 */
public final class ScriptedPeer implements Transport, Link {
    private static final int PREFIX = 2 * Short.BYTES;
    private static final byte PAYLOAD = 0x22;

    /** What would have ended the job. */
    public final List<MpiError> failures = new ArrayList<>();

    public final Engine engine = new Engine(0, 2, false, failures::add);

    private final MemorySegment outgoing = MemorySegment.ofArray(new byte[MIN_MAX_FRAME]);

    public ScriptedPeer() {
        engine.addTransport("script", this);
    }

    /** One entry of a script. */
    public static byte[] frame(int length, int bulkLength, Consumer<Frame> fill) {
        byte[] entry = new byte[PREFIX + length];
        ByteBuffer.wrap(entry).putShort((short) length).putShort((short) bulkLength);
        fill.accept(new Frame().wrap(MemorySegment.ofArray(entry), PREFIX, length));
        return entry;
    }

    public static byte[] script(byte[]... frames) {
        ByteArrayOutputStream script = new ByteArrayOutputStream();
        List.of(frames).forEach(script::writeBytes);
        return script.toByteArray();
    }

    /** Delivers frames until one is refused. It must have been refused by a check, not by an accident. Needs the lock. */
    public void play(byte[] script) {
        ByteBuffer rest = ByteBuffer.wrap(script);
        while (rest.remaining() > PREFIX && failures.isEmpty()) {
            int wanted = rest.getChar();
            int bulkLength = rest.getChar();
            byte[] bytes = new byte[Math.clamp(wanted, 1, Math.min(rest.remaining(), MIN_MAX_FRAME))];
            rest.get(bytes);
            Frame frame = new Frame().wrap(MemorySegment.ofArray(bytes), 0, bytes.length);
            if (bulkLength > 0) {
                frame.withBulk(
                        bulkLength,
                        (destination, offset, listener) -> {
                            destination.asSlice(offset, bulkLength).fill(PAYLOAD);
                            listener.bulkDone(null);
                        });
            }
            engine.deliver(engine.channel(1), frame);
            engine.progress();
        }
        for (Throwable failure : failures) {
            for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
                assertThat(cause)
                        .isInstanceOfAny(
                                MpiError.class,
                                IllegalArgumentException.class,
                                IndexOutOfBoundsException.class,
                                ArithmeticException.class);
            }
        }
    }

    @Override
    public Frame claim(int length) {
        return new Frame().wrap(outgoing.asSlice(0, length), 0, length);
    }

    @Override
    public void commitWithBulk(MemorySegment payload, long offset, long length, BulkListener listener) {
        assertThat(offset).isBetween(0L, payload.byteSize() - length);
        listener.bulkDone(null);
    }

    @Override
    public boolean reaches(int rank) {
        return rank == 1;
    }

    @Override
    public Link connect(int rank) {
        return this;
    }

    @Override
    public int maxFrame() {
        return MIN_MAX_FRAME;
    }

    @Override
    public boolean carriesBulk() {
        return true;
    }

    @Override
    public int poll() {
        return 0;
    }

    @Override
    public void commit() {}

    @Override
    public void flush() {}

    @Override
    public void arm() {}

    @Override
    public void await(long nanos) {}

    @Override
    public void wake() {}

    @Override
    public void close() {}
}
