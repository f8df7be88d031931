package casement.message;

import static casement.message.MessageFrames.BYTES_AT;
import static casement.message.MessageFrames.CLEAR;
import static casement.message.MessageFrames.DATA;
import static casement.message.MessageFrames.EAGER;
import static casement.message.MessageFrames.EAGER_HEADER;
import static casement.message.MessageFrames.FLAGS_AT;
import static casement.message.MessageFrames.HEAP_OFFSET_AT;
import static casement.message.MessageFrames.LAST_KIND;
import static casement.message.MessageFrames.LOAN;
import static casement.message.MessageFrames.LOAN_LENGTH;
import static casement.message.MessageFrames.NOT_SHARED;
import static casement.message.MessageFrames.OFFER;
import static casement.message.MessageFrames.RENDEZVOUS_LENGTH;
import static casement.message.MessageFrames.REPLY_AT;
import static casement.message.MessageFrames.RETURNED;
import static casement.message.MessageFrames.SIGNAL_LENGTH;
import static casement.message.MessageFrames.START_AT;
import static casement.message.MessageFrames.TAG_AT;
import static casement.message.MessageFrames.TAKEN;
import static casement.message.MessageFrames.THROTTLE;
import static casement.message.MessageFrames.TICKET_AT;
import static casement.message.MessageFrames.VALUE_AT;
import static casement.message.MessageFrames.WRITTEN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import casement.error.MpiError;
import casement.group.RankSet;
import casement.link.Engine;
import casement.link.Frame;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** A messenger of one rank, for what no program can see or cause. */
class MessengerTest {
    private static final int LONG_MESSAGE = 100_000;

    private final List<MpiError> failures = new ArrayList<>();
    private final Engine engine = new Engine(0, 1, false, failures::add);
    private final Messenger messenger = new Messenger(engine, false);
    private final Context context = messenger.open(0, RankSet.range(1), "halo");
    private final MemorySegment memory = MemorySegment.ofArray(new byte[LONG_MESSAGE]);

    static Stream<Arguments> illegalFrames() {
        return Stream.of(
                illegal("tag", EAGER, EAGER_HEADER, frame -> frame.putInt(TAG_AT, -1)),
                illegal("ticket", EAGER, EAGER_HEADER, frame -> frame.putInt(TICKET_AT, -1)),
                illegal("length", OFFER, RENDEZVOUS_LENGTH + 1, MessengerTest::offer),
                illegal("ticket", OFFER, RENDEZVOUS_LENGTH, frame -> offer(frame).putInt(TICKET_AT, 0)),
                illegal("flags", OFFER, RENDEZVOUS_LENGTH, frame -> offer(frame).putByte(FLAGS_AT, 2)),
                illegal("byte count", OFFER, RENDEZVOUS_LENGTH, frame -> offer(frame).putLong(BYTES_AT, -1)),
                illegal("heap offset", OFFER, RENDEZVOUS_LENGTH, frame -> offer(frame).putLong(HEAP_OFFSET_AT, 64)),
                illegal("heap offset", LOAN, LOAN_LENGTH, MessengerTest::offer),
                illegal("ticket", CLEAR, RENDEZVOUS_LENGTH, frame -> clear(frame).putInt(VALUE_AT, 2)),
                illegal("reply ticket", CLEAR, RENDEZVOUS_LENGTH, frame -> clear(frame).putInt(REPLY_AT, 0)),
                illegal("start", CLEAR, RENDEZVOUS_LENGTH, frame -> clear(frame).putLong(START_AT, 64)),
                illegal(
                        "byte count",
                        CLEAR,
                        RENDEZVOUS_LENGTH,
                        frame -> clear(frame).putLong(BYTES_AT, LONG_MESSAGE + 1)),
                illegal("ticket", DATA, 16, frame -> frame.putInt(VALUE_AT, 2)),
                illegal("length", DATA, 16 + LONG_MESSAGE, frame -> frame.putInt(VALUE_AT, 1)),
                illegal("ticket", WRITTEN, SIGNAL_LENGTH, frame -> frame.putInt(VALUE_AT, 1)),
                illegal("ticket", TAKEN, SIGNAL_LENGTH, frame -> frame.putInt(VALUE_AT, 2)),
                illegal("loan", RETURNED, SIGNAL_LENGTH, frame -> frame.putInt(VALUE_AT, 1)),
                illegal("throttle", THROTTLE, SIGNAL_LENGTH, frame -> frame.putInt(VALUE_AT, 2)));
    }

    @ParameterizedTest(name = "{0} of kind {1}")
    @MethodSource("illegalFrames")
    void anIllegalFieldEndsTheJobByName(String field, int kind, int length, Consumer<Frame> fill) {
        // Ticket 1 of each kind: a send that has been offered, and a receive that waits for DATA.
        messenger.send(context, 0, 7, 0, memory, 0, LONG_MESSAGE);
        messenger.receive(context, 0, 0, memory, 0, LONG_MESSAGE);
        deliver(OFFER, RENDEZVOUS_LENGTH, frame -> offer(frame).putLong(BYTES_AT, LONG_MESSAGE));
        assertThat(failures).isEmpty();

        deliver(kind, length, fill);

        assertThat(failures)
                .singleElement()
                .satisfies(failure -> assertThat(failure).hasMessageContaining("illegal " + field));
    }

    @Test
    void everyKindRefusesAFrameThatIsCutShort() {
        for (int kind = EAGER; kind <= LAST_KIND; kind++) {
            deliver(kind, SIGNAL_LENGTH - 1, _ -> {});
        }
        assertThat(failures).hasSize(LAST_KIND);
    }

    @Test
    void waitsNameTheRankTheTagAndTheCommunicator() {
        Receive receive = messenger.receive(context, 0, 5, memory, 0, 8);
        Receive wildcard = messenger.receive(context, Messenger.ANY_SOURCE, Messenger.ANY_TAG, memory, 0, 8);
        Send send = messenger.send(context, 0, 6, 0, memory, 0, LONG_MESSAGE);

        assertThat(receive.describe().what()).isEqualTo("a message from rank 0 with tag 5 on halo");
        assertThat(receive.describe().ranks()).containsExactly(0);
        assertThat(wildcard.describe().what()).isEqualTo("a message from any rank with any tag on halo");
        assertThat(wildcard.describe().ranks()).isEmpty();
        assertThat(send.describe().what()).isEqualTo("a receive by rank 0 with tag 6 on halo");
    }

    @Test
    void aMessageThatComesBeforeItsContextIsKept() {
        deliver(EAGER, EAGER_HEADER + 3, frame -> MessageFrames.putEnvelope(frame, EAGER, 42, 9, 77, 0));

        Receive receive = messenger.receive(messenger.open(42, RankSet.range(1), ""), 0, 9, memory, 0, 8);

        assertThat(receive.isOver()).isTrue();
        assertThat(receive.stamp()).isEqualTo(77);
        assertThat(receive.bytes()).isEqualTo(3);
    }

    @Test
    void aClosedContextGoesWithItsLastReceiveAndFreesItsMessages() {
        deliver(EAGER, EAGER_HEADER, _ -> {});
        Receive receive = messenger.receive(context, 0, 5, memory, 0, 8);
        messenger.close(context);
        assertThat(messenger.contexts().all()).containsExactly(context);
        assertThat(messenger.peer(0).held).isPositive();

        receive.cancel();

        assertThat(messenger.contexts().all()).isEmpty();
        assertThat(messenger.peer(0).held).isZero();
    }

    private void deliver(int kind, int length, Consumer<Frame> fill) {
        Frame frame = new Frame().wrap(MemorySegment.ofArray(new byte[length]), 0, length);
        fill.accept(frame.putByte(0, kind));
        engine.deliver(engine.channel(0), frame);
    }

    private static Arguments illegal(String field, int kind, int length, Consumer<Frame> fill) {
        return arguments(field, kind, length, fill);
    }

    private static Frame offer(Frame frame) {
        return frame.putInt(TICKET_AT, 9).putLong(BYTES_AT, 8).putLong(HEAP_OFFSET_AT, NOT_SHARED);
    }

    private static Frame clear(Frame frame) {
        return offer(frame).putInt(VALUE_AT, 1).putInt(REPLY_AT, 1);
    }
}
