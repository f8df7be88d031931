package casement.message;

import static casement.link.ScriptedPeer.frame;
import static casement.link.ScriptedPeer.script;
import static casement.message.MessageFrames.BYTES_AT;
import static casement.message.MessageFrames.HEAP_OFFSET_AT;
import static casement.message.MessageFrames.NOT_SHARED;
import static casement.message.MessageFrames.RENDEZVOUS_LENGTH;
import static casement.message.MessageFrames.VALUE_AT;
import static casement.message.MessageFrames.putEnvelope;
import static org.assertj.core.api.Assertions.assertThat;

import casement.error.MpiError;
import casement.group.RankSet;
import casement.link.Guarded;
import casement.link.ScriptedPeer;
import com.code_intelligence.jazzer.junit.FuzzTest;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.provider.MethodSource;

/** Replays the seeds and saved inputs. With {@code JAZZER_FUZZ=1} in the environment, it searches for new ones. */
class MessageFuzzTest {
    /** Too long to be sent eagerly. */
    private static final Guarded OFFERED = new Guarded(300_000);

    private static final List<Guarded> POSTED = List.of(new Guarded(10), new Guarded(500), new Guarded(20_000));

    /** Each is what a correct peer could send. */
    static Stream<byte[]> seeds() {
        return Stream.of(
                script(eager(0, 10, 0), eager(1, 600, 0), eager(7, 3, 0)),
                script(eager(2, 0, 20_000), eager(7, 0, 20_000)),
                script(offer(1, 100), data(60, 0), data(40, 0)),
                script(offer(2, 20_000), data(0, 20_000)),
                script(offer(7, 1L << 40), offer(0, 5), signal(MessageFrames.BROKEN)),
                script(signal(MessageFrames.THROTTLE), signal(MessageFrames.TAKEN)),
                frame(
                        RENDEZVOUS_LENGTH,
                        0,
                        frame ->
                                frame.putByte(0, MessageFrames.CLEAR)
                                        .putInt(VALUE_AT, 1)
                                        .putInt(MessageFrames.REPLY_AT, 1)
                                        .putLong(BYTES_AT, 30_000)
                                        .putLong(HEAP_OFFSET_AT, NOT_SHARED)));
    }

    /** Any frames are matched, kept or refused, and touch nothing but the buffers of posted receives. */
    @MethodSource("seeds")
    @FuzzTest(maxDuration = "30s")
    void takesAnyFrames(byte[] script) {
        play(script);
    }

    @Test
    void theSeedsAreLegal() {
        seeds().forEach(seed -> assertThat(play(seed)).isEmpty());
    }

    private static List<MpiError> play(byte[] script) {
        ScriptedPeer peer = new ScriptedPeer();
        peer.engine.lock();
        Messenger messenger = new Messenger(peer.engine, false);
        Context context = messenger.open(0, RankSet.range(2), "a communicator");
        for (int tag = 0; tag < POSTED.size(); tag++) {
            receive(messenger, context, tag, POSTED.get(tag));
        }
        messenger.send(context, 1, 0, 0, OFFERED.memory, 0, OFFERED.memory.byteSize());
        peer.play(script);
        while (peer.failures.isEmpty() && messenger.peek(context, 1, Messenger.ANY_TAG) != null) {
            receive(messenger, context, Messenger.ANY_TAG, POSTED.get(1));
        }
        peer.engine.unlock();
        POSTED.forEach(Guarded::assertIntact);
        OFFERED.assertIntact();
        return peer.failures;
    }

    private static void receive(Messenger messenger, Context context, int tag, Guarded into) {
        messenger.receive(context, Messenger.ANY_SOURCE, tag, into.memory, 0, into.memory.byteSize());
    }

    private static byte[] eager(int tag, int inline, int bulk) {
        return frame(
                MessageFrames.EAGER_HEADER + inline,
                bulk,
                frame -> putEnvelope(frame, MessageFrames.EAGER, 0, tag, 0, 0));
    }

    private static byte[] offer(int tag, long bytes) {
        return frame(
                RENDEZVOUS_LENGTH,
                0,
                frame ->
                        putEnvelope(frame, MessageFrames.OFFER, 0, tag, 0, 1)
                                .putLong(BYTES_AT, bytes)
                                .putLong(HEAP_OFFSET_AT, NOT_SHARED));
    }

    private static byte[] data(int inline, int bulk) {
        return withValueOne(MessageFrames.DATA, MessageFrames.DATA_HEADER + inline, bulk);
    }

    private static byte[] signal(int kind) {
        return withValueOne(kind, MessageFrames.SIGNAL_LENGTH, 0);
    }

    private static byte[] withValueOne(int kind, int length, int bulk) {
        return frame(length, bulk, frame -> frame.putByte(0, kind).putInt(VALUE_AT, 1));
    }
}
