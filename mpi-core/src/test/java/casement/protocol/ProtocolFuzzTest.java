package casement.protocol;

import static casement.link.ScriptedPeer.frame;
import static casement.link.ScriptedPeer.script;
import static org.assertj.core.api.Assertions.assertThat;

import casement.error.MpiError;
import casement.exposure.Action;
import casement.exposure.ControlBlock;
import casement.exposure.Exposure;
import casement.exposure.LockWord;
import casement.exposure.NodeAlerts;
import casement.exposure.Opcode;
import casement.exposure.Region;
import casement.link.Engine;
import casement.link.Guarded;
import casement.link.ScriptedPeer;
import casement.op.Operator;
import casement.osc.Access;
import casement.protocol.Frames.Payload;
import casement.type.Element;
import casement.type.Layout;
import casement.type.TypedBuffer;
import com.code_intelligence.jazzer.junit.FuzzTest;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.provider.MethodSource;

/** Replays the seeds and saved inputs. With {@code JAZZER_FUZZ=1} in the environment, it searches for new ones. */
class ProtocolFuzzTest {
    private static final int FIXED = 0;
    private static final int DYNAMIC = 1;

    /** Its lock is held until the script has ended. */
    private static final int LOCKED = 2;

    private static final long ATTACHED_AT = 1 << 16;
    private static final int BULK_GET = 16 << 10;
    private static final Layout BYTES = Layout.of(Element.BYTE);

    private static final Guarded WINDOW = new Guarded(1001);
    private static final Guarded REGION = new Guarded(333);
    private static final Guarded DETACHED = new Guarded(64);
    private static final Guarded WORD_RESULT = new Guarded(4);
    private static final Guarded INLINE_RESULT = new Guarded(100);
    private static final Guarded BULK_RESULT = new Guarded(BULK_GET);
    private static final List<Guarded> CONTROLS =
            Stream.generate(() -> new Guarded((int) ControlBlock.size(2, 1))).limit(3).toList();

    /** Each is what a correct peer could send. */
    static Stream<byte[]> seeds() {
        Opcode sum = Opcode.of(Action.FETCH, Element.LONG, Operator.SUM);
        Opcode pairs = Opcode.of(Action.ACCUMULATE, Element.DOUBLE_INT, Operator.MAXLOC);
        return Stream.of(
                script(
                        words(FIXED, Opcode.PUT, 993, 994, -1),
                        words(DYNAMIC, sum, ATTACHED_AT, 2 * ATTACHED_AT, ATTACHED_AT + 325),
                        control(Frames.FLUSH, FIXED)),
                words(FIXED, Opcode.of(Action.COMPARE_AND_SWAP, Element.LONG, Operator.REPLACE), 3),
                words(DYNAMIC, Opcode.of(Action.SIGNAL, Element.LONG, Operator.SUM), 2 * ATTACHED_AT),
                blocks(FIXED, Opcode.PUT, Payload.INLINE, 0, 1001, 7, 497, 3),
                blocks(FIXED, pairs, Payload.INLINE, 1, 1000, 16, 494, 3),
                blocks(DYNAMIC, sum, Payload.INLINE, ATTACHED_AT, 333, 8, 325, 2),
                blocks(DYNAMIC, Opcode.PUT, Payload.BULK, ATTACHED_AT, 333, 333, 0, 1),
                blocks(FIXED, Opcode.GET, Payload.BULK, 1, 1000, 1000, 0, 1),
                script(
                        control(Frames.LOCK, LOCKED),
                        words(LOCKED, sum, 8),
                        control(Frames.NUDGE, LOCKED),
                        control(Frames.UNLOCK, LOCKED)),
                frame(Frames.SIGNAL_LENGTH, 0, frame -> Frames.request(frame, Frames.SIGNAL, 0, 0, FIXED, 0)),
                script(reply(Long.BYTES, 0), reply(100, 0), reply(0, BULK_GET)),
                frame(20, 0, frame -> frame.putByte(0, Frames.FAILED).putByte(Frames.DETAIL_OFFSET, 1)));
    }

    /** Any frames are applied or refused, and touch nothing but the windows and the results that are due. */
    @MethodSource("seeds")
    @FuzzTest(maxDuration = "30s")
    void takesAnyFrames(byte[] script) {
        play(script);
    }

    @Test
    void theSeedsAreLegal() {
        seeds().forEach(seed -> assertThat(play(seed)).isEmpty());
    }

    @Test
    void aNudgeThatOutlivesItsWindowIsIgnored() {
        assertThat(play(control(Frames.NUDGE, LOCKED + 1))).isEmpty();
        assertThat(play(control(Frames.FLUSH, LOCKED + 1))).hasSize(1);
    }

    private static List<MpiError> play(byte[] script) {
        ScriptedPeer peer = new ScriptedPeer();
        Engine engine = peer.engine;
        Exposure dynamic = expose(engine, DYNAMIC, null);
        Exposure locked = expose(engine, LOCKED, WINDOW);
        dynamic.table().grow();
        dynamic.table().add(new Region(REGION.memory, true));
        Region gone = new Region(DETACHED.memory, true);
        dynamic.table().add(gone);
        dynamic.table().remove(gone);
        LockWord lock = new LockWord(locked.control());
        lock.request(true);

        engine.lock();
        Protocol protocol = new Protocol(engine);
        List.of(expose(engine, FIXED, WINDOW), dynamic, locked).forEach(protocol::serve);
        ProtocolEndpoint endpoint = protocol.connect(engine.channel(1), 0, false, true, () -> "a window");
        engine.unlock();
        endpoint.submit(Opcode.GET, 0, 4, 0, 0, WORD_RESULT.memory, null);
        endpoint.submit(get(INLINE_RESULT.memory), null);
        endpoint.submit(get(BULK_RESULT.memory), null);

        engine.lock();
        peer.play(script);
        if (peer.failures.isEmpty()) {
            lock.release(true);
            engine.progress();
        }
        engine.unlock();
        dynamic.release();
        Stream.concat(CONTROLS.stream(), Stream.of(WINDOW, REGION, WORD_RESULT, INLINE_RESULT, BULK_RESULT))
                .forEach(Guarded::assertIntact);
        assertThat(DETACHED.memory.mismatch(MemorySegment.ofArray(new byte[64]))).isEqualTo(-1);
        return peer.failures;
    }

    private static Exposure expose(Engine engine, int id, Guarded whole) {
        ControlBlock control = new ControlBlock(CONTROLS.get(id).memory.fill((byte) 0), 2);
        Region region = whole == null ? null : new Region(whole.memory, true);
        return new Exposure(0, control, region, new NodeAlerts(engine, new int[] {0}));
    }

    private static Access get(MemorySegment into) {
        return new Access(Opcode.GET, 0, into.byteSize(), BYTES, null, new TypedBuffer(into, into.byteSize(), BYTES));
    }

    private static byte[] control(int kind, int window) {
        return frame(Frames.HEADER_LENGTH, 0, frame -> Frames.request(frame, kind, 0, 0, window, 0));
    }

    private static byte[] words(int window, Opcode opcode, long... positions) {
        int entryLength = Frames.entryLength(opcode);
        return frame(
                Frames.HEADER_LENGTH + positions.length * entryLength,
                0,
                frame -> {
                    Frames.request(frame, Frames.WORDS, Long.BYTES, opcode.code(), window, 0);
                    for (int i = 0; i < positions.length; i++) {
                        int entry = Frames.HEADER_LENGTH + i * entryLength;
                        frame.putLong(entry + Frames.POSITION_IN_ENTRY, positions[i]);
                        if (opcode.hasOperand()) {
                            frame.putLong(entry + Frames.OPERAND_IN_ENTRY, -1);
                        }
                    }
                });
    }

    private static byte[] blocks(
            int window, Opcode opcode, Payload payload, long start, long span, int length, long stride, int count) {
        int data = opcode.hasOperand() ? length * count : 0;
        int group = Frames.GROUPS_OFFSET;
        return frame(
                group + Frames.GROUP_LENGTH + (payload == Payload.INLINE ? data : 0),
                payload == Payload.BULK ? data : 0,
                frame ->
                        Frames.request(frame, Frames.BLOCKS, payload.ordinal(), opcode.code(), window, 0)
                                .putInt(Frames.GROUP_COUNT_OFFSET, 1)
                                .putLong(Frames.SPAN_START_OFFSET, start)
                                .putLong(Frames.SPAN_LENGTH_OFFSET, span)
                                .putLong(group + Frames.STRIDE_IN_GROUP, stride)
                                .putInt(group + Frames.BLOCK_LENGTH_IN_GROUP, length)
                                .putInt(group + Frames.BLOCKS_IN_GROUP, count));
    }

    private static byte[] reply(int inline, int bulk) {
        return frame(Frames.REPLY_DATA_OFFSET + inline, bulk, frame -> Frames.reply(frame, 0));
    }
}
