package casement.tcp.wire;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;

import casement.link.Frame;
import com.code_intelligence.jazzer.junit.FuzzTest;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.net.ProtocolException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.AfterAll;

/** Replays the saved inputs. With {@code JAZZER_FUZZ=1} in the environment, it searches for new ones. */
class FrameReaderFuzzTest {
    private static final int MAX_WANTED = 512;
    private static final byte GUARD = 0x55;
    private static final BufferPool POOL = new BufferPool();

    @AfterAll
    static void freeBuffers() {
        POOL.close();
    }

    /** Any bytes give frames or a protocol error, the same however they are split, and touch only their destination. */
    @FuzzTest(maxDuration = "30s")
    void readsAnyBytes(byte[] input) throws IOException {
        int step = 1 + (input.length == 0 ? 0 : input[input.length - 1] & 0x3f);
        assertThat(events(input, step)).isEqualTo(events(input, input.length));
        assertThat(POOL.lent()).isZero();
    }

    private static List<String> events(byte[] input, int step) throws IOException {
        List<String> events = new ArrayList<>();
        Tape tape = new Tape(input);
        try (FrameReader reader = new FrameReader(POOL, frame -> record(frame, events))) {
            while (tape.hasInput()) {
                assertThat(reader.readFrom(tape.allow(step))).as("progress").isTrue();
            }
        } catch (ProtocolException refusal) {
            events.add(refusal.getMessage());
        }
        return events;
    }

    private static void record(Frame frame, List<String> events) {
        assertThat(frame.length()).isBetween(1, WireFormat.MAX_FRAME);
        events.add(contents(frame.memory().asSlice(frame.offset(0, frame.length()), frame.length())));
        if (frame.bulkLength() == 0 || frame.bulkLength() > MAX_WANTED) {
            return;
        }
        int size = (int) frame.bulkLength() + 2;
        MemorySegment destination =
                frame.kind() % 2 == 0 ? Arena.ofAuto().allocate(size) : MemorySegment.ofArray(new byte[size]);
        frame.receiveBulk(
                destination.fill(GUARD),
                1,
                failure -> {
                    assertThat(destination.get(JAVA_BYTE, 0)).isEqualTo(GUARD);
                    assertThat(destination.get(JAVA_BYTE, size - 1)).isEqualTo(GUARD);
                    events.add(contents(destination) + failure);
                });
    }

    private static String contents(MemorySegment memory) {
        return Arrays.toString(memory.toArray(JAVA_BYTE));
    }
}
