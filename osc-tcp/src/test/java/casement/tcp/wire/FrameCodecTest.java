package casement.tcp.wire;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import casement.link.Frame;
import casement.tcp.NoLeaks;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The writer and the reader with no socket between them. */
@ExtendWith(NoLeaks.class)
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class FrameCodecTest {
    private static final long UNLIMITED = Long.MAX_VALUE;

    private final BufferPool pool = new BufferPool();
    private final Random random = new Random(1);

    /** Byte buffers, because they are equal by content. */
    private record Message(ByteBuffer frame, ByteBuffer payload) {}

    enum Memory {
        NATIVE,
        HEAP;

        MemorySegment allocate(long bytes) {
            return this == NATIVE ? Arena.ofAuto().allocate(bytes) : MemorySegment.ofArray(new byte[(int) bytes]);
        }
    }

    @AfterEach
    void everyBufferIsBack() {
        assertThat(pool.lent()).isZero();
        pool.close();
    }

    @ParameterizedTest
    @EnumSource
    void readsAStreamThatIsSplitAtAnyByte(Memory memory) throws IOException {
        List<Message> messages = sample();
        byte[] stream = encode(messages, memory, () -> UNLIMITED);
        for (int split = 0; split <= stream.length; split++) {
            assertThat(decode(stream, memory, splitAt(split))).as("split at %d", split).isEqualTo(messages);
        }
        assertThat(decode(stream, memory, () -> 1)).isEqualTo(messages);
    }

    @ParameterizedTest
    @EnumSource
    void writesTheSameStreamWhereverTheSocketFills(Memory memory) throws IOException {
        List<Message> messages = sample();
        byte[] stream = encode(messages, memory, () -> UNLIMITED);
        for (int split = 0; split <= stream.length; split++) {
            assertThat(encode(messages, memory, splitAt(split))).as("full at %d", split).isEqualTo(stream);
        }
        assertThat(encode(messages, memory, () -> 1)).isEqualTo(stream);
    }

    @ParameterizedTest
    @EnumSource
    void carriesRandomTrafficThroughRandomSplits(Memory memory) throws IOException {
        for (int round = 0; round < 10; round++) {
            List<Message> messages =
                    Stream.generate(() ->
                                    message(
                                            anySize(WireFormat.MAX_FRAME),
                                            random.nextInt(4) == 0 ? anySize(1 << 20) : 0))
                            .limit(200)
                            .toList();
            byte[] stream = encode(messages, memory, () -> anySize(1 << 19));
            assertThat(decode(stream, memory, () -> anySize(1 << 19))).isEqualTo(messages);
        }
    }

    @ParameterizedTest
    @EnumSource
    void reportsASourceThatIsFreedAtAnyByte(Memory memory) throws IOException {
        for (int split = 0; split < WireFormat.ALIGNMENT + 20; split++) {
            List<String> outcomes = new ArrayList<>();
            Tape tape = new Tape();
            try (FrameWriter writer = new FrameWriter(pool);
                    FrameReader reader =
                            new FrameReader(
                                    pool,
                                    frame ->
                                            frame.receiveBulk(
                                                    memory.allocate(20),
                                                    0,
                                                    failure -> outcomes.add(failure.getMessage())))) {
                try (Arena arena = Arena.ofConfined()) {
                    writer.claim(1);
                    writer.commit(arena.allocate(20), 0, 20, failure -> outcomes.add(failure.getMessage()));
                    writer.writeTo(tape.allow(split));
                }
                writer.writeTo(tape.allow(UNLIMITED));
                reader.readFrom(new Tape(tape.written()).allow(UNLIMITED));
            }
            assertThat(outcomes)
                    .containsExactly(
                            "the memory has been freed, or its arena closed",
                            "the sender's memory was freed, or its arena closed, during the transfer");
        }
    }

    @Test
    void skipsAPayloadThatNobodyWants() throws IOException {
        Tape tape = new Tape(encode(List.of(message(3, 1 << 20), message(5, 0)), Memory.HEAP, () -> UNLIMITED));
        List<Integer> lengths = new ArrayList<>();
        try (FrameReader reader = new FrameReader(pool, frame -> lengths.add(frame.length()))) {
            while (tape.hasInput()) {
                reader.readFrom(tape.allow(UNLIMITED));
            }
        }
        assertThat(lengths).containsExactly(3, 5);
    }

    @Test
    void sendsABatchWithAPayloadInOneCall() throws IOException {
        Tape tape = new Tape().allow(UNLIMITED);
        try (FrameWriter writer = new FrameWriter(pool)) {
            for (int i = 0; i < 1000; i++) {
                assertThat(offer(writer, message(32, i == 500 ? 100_000 : 0), Memory.NATIVE)).isTrue();
            }
            writer.writeTo(tape);
            assertThat(writer.isEmpty()).isTrue();
        }
        assertThat(tape.writeCalls()).isOne();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void boundsItsQueue(int payloadLength) {
        try (FrameWriter writer = new FrameWriter(pool)) {
            for (int frames = 0; offer(writer, message(100, payloadLength), Memory.NATIVE); frames++) {
                assertThat(frames).isLessThan(payloadLength == 0 ? BufferPool.BUFFER_SIZE / 100 : 100);
            }
        }
    }

    @Test
    void dropsAClaimThatIsNotCommitted() throws IOException {
        List<Message> kept = List.of(message(4, 0));
        Tape tape = new Tape().allow(UNLIMITED);
        try (FrameWriter writer = new FrameWriter(pool)) {
            writer.claim(20_000).putLong(0, -1);
            offer(writer, kept.getFirst(), Memory.HEAP);
            assertThatThrownBy(writer::commit).hasMessage("no frame is claimed");
            writer.writeTo(tape);
        }
        assertThat(decode(tape.written(), Memory.HEAP, () -> UNLIMITED)).isEqualTo(kept);
    }

    @ParameterizedTest
    @ValueSource(ints = {-1, 0, WireFormat.MAX_FRAME + 1})
    void refusesAnIllegalLengthAtBothEnds(int length) {
        try (FrameWriter writer = new FrameWriter(pool)) {
            assertThatThrownBy(() -> writer.claim(length)).hasMessageContaining("expected: 1-32768");
        }
        byte[] header = MemorySegment.ofArray(new long[] {length}).toArray(JAVA_BYTE);
        assertThatThrownBy(() -> decode(header, Memory.HEAP, () -> UNLIMITED))
                .isInstanceOf(ProtocolException.class)
                .hasMessageContaining("expected: 1-32768");
    }

    @Test
    void refusesAnIllegalTrailer() throws IOException {
        byte[] stream = encode(List.of(message(1, 10)), Memory.HEAP, () -> UNLIMITED);
        stream[stream.length - 1] = 0;
        assertThatThrownBy(() -> decode(stream, Memory.HEAP, () -> UNLIMITED)).isInstanceOf(ProtocolException.class);
    }

    private List<Message> sample() {
        return List.of(message(1, 0), message(24, 1), message(56, 70), message(57, 9), message(9, 0), message(3, 33));
    }

    private Message message(int frameLength, int payloadLength) {
        byte[] bytes = new byte[frameLength + payloadLength];
        random.nextBytes(bytes);
        return new Message(ByteBuffer.wrap(bytes, 0, frameLength), ByteBuffer.wrap(bytes, frameLength, payloadLength));
    }

    /** Small sizes are as likely as large ones. */
    private int anySize(int max) {
        return 1 + random.nextInt(Math.max(1, max >> random.nextInt(16)));
    }

    private static LongSupplier splitAt(long split) {
        long[] next = {split};
        return () -> {
            long allowance = next[0];
            next[0] = UNLIMITED;
            return allowance;
        };
    }

    private byte[] encode(List<Message> messages, Memory memory, LongSupplier allowances) throws IOException {
        Tape tape = new Tape();
        try (FrameWriter writer = new FrameWriter(pool)) {
            for (Message message : messages) {
                while (!offer(writer, message, memory)) {
                    writer.writeTo(tape.allow(allowances.getAsLong()));
                }
            }
            while (!writer.isEmpty()) {
                writer.writeTo(tape.allow(allowances.getAsLong()));
            }
        }
        return tape.written();
    }

    private static boolean offer(FrameWriter writer, Message message, Memory memory) {
        Frame frame = writer.claim(message.frame.remaining());
        if (frame == null) {
            return false;
        }
        frame.putBytes(0, MemorySegment.ofBuffer(message.frame), 0, frame.length());
        int length = message.payload.remaining();
        if (length == 0) {
            writer.commit();
        } else {
            MemorySegment source = memory.allocate(length + 1);
            source.asSlice(1).copyFrom(MemorySegment.ofBuffer(message.payload));
            // Once the listener has run, the memory is the user's again.
            writer.commit(source, 1, length, failure -> source.fill((byte) 0));
        }
        return true;
    }

    private List<Message> decode(byte[] stream, Memory memory, LongSupplier allowances) throws IOException {
        List<Message> messages = new ArrayList<>();
        Tape tape = new Tape(stream);
        try (FrameReader reader = new FrameReader(pool, frame -> collect(frame, memory, messages))) {
            while (tape.hasInput()) {
                reader.readFrom(tape.allow(allowances.getAsLong()));
            }
        }
        return messages;
    }

    private static void collect(Frame frame, Memory memory, List<Message> messages) {
        ByteBuffer bytes = ByteBuffer.allocate(frame.length());
        frame.getBytes(0, MemorySegment.ofBuffer(bytes), 0, frame.length());
        if (frame.bulkLength() == 0) {
            messages.add(new Message(bytes, ByteBuffer.allocate(0)));
            return;
        }
        MemorySegment destination = memory.allocate(frame.bulkLength() + 3);
        frame.receiveBulk(
                destination,
                3,
                failure -> {
                    assertThat(failure).isNull();
                    messages.add(new Message(bytes, ByteBuffer.wrap(destination.asSlice(3).toArray(JAVA_BYTE))));
                });
    }
}
