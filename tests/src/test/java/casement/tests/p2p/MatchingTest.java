package casement.tests.p2p;

import static casement.tests.Errors.assertError;
import static casement.tests.p2p.World.LONG;
import static casement.tests.p2p.World.assertStartsWith;
import static casement.tests.p2p.World.assertStatus;
import static casement.tests.p2p.World.awaitSignal;
import static casement.tests.p2p.World.next;
import static casement.tests.p2p.World.pattern;
import static casement.tests.p2p.World.previous;
import static casement.tests.p2p.World.rank;
import static casement.tests.p2p.World.receiveInt;
import static casement.tests.p2p.World.sendInt;
import static casement.tests.p2p.World.signal;
import static casement.tests.p2p.World.size;
import static mpi.MPI.COMM_WORLD;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import mpi.Comm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.Message;
import mpi.Request;
import mpi.Status;
import mpi.junit.MpiTest;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@MpiTest(ranks = 1)
@MpiTest
@MpiTest(ranks = 3)
@MpiTest(ranks = 8, nodes = 3)
class MatchingTest {
    /** Wildcards must not take a message of the next test. */
    @AfterEach
    void keepTestsApart() {
        COMM_WORLD.barrier();
    }

    @Test
    void messagesOfAllLengthsKeepTheirOrderUnderWildcards() {
        int[] lengths = {LONG, 8, 5_000, 0, 70_000, 1};
        ByteBuffer buffer = MPI.newByteBuffer(LONG);
        List<Request> sends = new ArrayList<>();
        for (int i = 0; i < lengths.length; i++) {
            sends.add(COMM_WORLD.iSend(buffer, lengths[i], MPI.BYTE, 0, i));
        }
        int[] received = new int[size()];
        for (int i = 0; rank() == 0 && i < size() * lengths.length; i++) {
            Status status = COMM_WORLD.recv(new byte[LONG], LONG, MPI.BYTE, MPI.ANY_SOURCE, MPI.ANY_TAG);
            int position = received[status.getSource()]++;
            assertStatus(status, status.getSource(), position, lengths[position]);
        }
        Request.waitAll(sends.toArray(Request[]::new));
    }

    /** Each rank posts half of its receives before the messages come, and half after. */
    @ParameterizedTest
    @ValueSource(longs = {1, 2})
    void randomReceivesGetWhatASequentialModelGives(long seed) {
        int count = 400;
        Random random = new Random(seed);
        int[] sentTags = random.ints(count, 0, 20).toArray();
        int[] wantedTags = random.ints(count, -3, 22).map(tag -> Math.max(tag, MPI.ANY_TAG)).toArray();
        int[][] got = new int[count][1];
        Request[] receives = new Request[count];
        for (int i = 0; i < count; i++) {
            if (i == count / 2) {
                COMM_WORLD.barrier();
                IntStream.range(0, count).forEach(message -> sendInt(message, next(), sentTags[message]));
                COMM_WORLD.allToAll(new int[size()], 1, MPI.INT, new int[size()], 1, MPI.INT);
            }
            int source = random.nextBoolean() ? previous() : MPI.ANY_SOURCE;
            receives[i] = COMM_WORLD.iRecv(got[i], 1, MPI.INT, source, wantedTags[i]);
        }

        List<Integer> unmatched = new ArrayList<>(IntStream.range(0, count).boxed().toList());
        for (int i = 0; i < count; i++) {
            int wanted = wantedTags[i];
            Integer expected =
                    unmatched.stream()
                            .filter(message -> wanted == MPI.ANY_TAG || wanted == sentTags[message])
                            .findFirst()
                            .orElse(null);
            if (expected == null) {
                receives[i].cancel();
                assertThat(receives[i].waitStatus().isCancelled()).isTrue();
            } else {
                unmatched.remove(/* element */ expected);
                assertStatus(receives[i].waitStatus(), previous(), sentTags[expected], Integer.BYTES);
                assertThat(got[i]).containsExactly(expected);
            }
        }
        unmatched.forEach(message -> assertThat(receiveInt(previous(), MPI.ANY_TAG)).isEqualTo(message));
    }

    @Test
    void communicatorsKeepMessagesApartAndNumberTheirOwnRanks() {
        try (Intracomm reversed = COMM_WORLD.split(0, -rank())) {
            sendInt(1, next(), 0);
            reversed.send(new int[] {2}, 1, MPI.INT, size() - 1 - next(), 0);
            int[] value = new int[1];
            int source = size() - 1 - previous();

            assertStatus(reversed.probe(MPI.ANY_SOURCE, 0), source, 0, Integer.BYTES);
            assertStatus(reversed.recv(value, 1, MPI.INT, MPI.ANY_SOURCE, 0), source, 0, Integer.BYTES);
            assertThat(value).containsExactly(2);
            assertThat(receiveInt(previous(), 0)).isEqualTo(1);
        }
    }

    @Test
    void aReceiveFinishesAfterItsCommunicatorIsFreed() {
        int[] value = new int[1];
        Request receive;
        try (Comm comm = COMM_WORLD.dup()) {
            receive = comm.iRecv(value, 1, MPI.INT, previous(), 0);
            if (rank() > 0) {
                awaitSignal(previous());
            }
            comm.send(new int[] {rank()}, 1, MPI.INT, next(), 0);
        }
        if (next() > 0) {
            signal(next());
        }
        receive.waitFor();
        assertThat(value).containsExactly(previous());
    }

    @ParameterizedTest
    @ValueSource(ints = {10, LONG})
    void probesDescribeAMessageAndLeaveIt(int bytes) {
        assertThat(COMM_WORLD.iProbe(MPI.ANY_SOURCE, MPI.ANY_TAG)).isNull();
        COMM_WORLD.barrier();
        Request send = COMM_WORLD.iSend(new byte[bytes], bytes, MPI.BYTE, next(), 6);

        assertStatus(COMM_WORLD.probe(MPI.ANY_SOURCE, MPI.ANY_TAG), previous(), 6, bytes);
        assertStatus(COMM_WORLD.iProbe(previous(), 6), previous(), 6, bytes);
        assertThat(COMM_WORLD.iProbe(previous(), 7)).isNull();
        assertStatus(COMM_WORLD.recv(new byte[bytes], bytes, MPI.BYTE, previous(), 6), previous(), 6, bytes);
        send.waitFor();
    }

    @ParameterizedTest
    @ValueSource(ints = {10, LONG})
    void matchedProbesTakeAMessageOutOfMatching(int bytes) {
        Request[] sends = {
            COMM_WORLD.iSend(pattern(bytes, 1), bytes, MPI.BYTE, next(), 6),
            COMM_WORLD.iSend(pattern(bytes, 2), bytes, MPI.BYTE, next(), 6)
        };
        Message first = new Message();
        Message second = new Message();
        byte[] into = new byte[bytes];

        assertStatus(first.mProbe(MPI.ANY_SOURCE, 6, COMM_WORLD), previous(), 6, bytes);
        COMM_WORLD.probe(previous(), 6);
        assertStatus(second.imProbe(previous(), MPI.ANY_TAG, COMM_WORLD), previous(), 6, bytes);
        assertThat(new Message().imProbe(previous(), 6, COMM_WORLD)).isNull();
        assertError(MPI.ERR_REQUEST, () -> first.imProbe(previous(), 6, COMM_WORLD), "still holds");
        assertError(MPI.ERR_BUFFER, () -> first.mRecv(into, bytes + 1, MPI.BYTE));
        assertThat(first.isNull() || first.isNoProc()).isFalse();

        assertStatus(second.imRecv(into, bytes, MPI.BYTE).waitStatus(), previous(), 6, bytes);
        assertStartsWith(MemorySegment.ofArray(into), pattern(bytes, 2));
        assertStatus(first.mRecv(into, bytes, MPI.BYTE), previous(), 6, bytes);
        assertStartsWith(MemorySegment.ofArray(into), pattern(bytes, 1));
        assertThat(first.isNull() && second.isNull()).isTrue();
        assertError(MPI.ERR_REQUEST, () -> first.mRecv(into, bytes, MPI.BYTE), "no message");
        Request.waitAll(sends);
    }

    @Test
    void aMatchedProbeOfProcNullGivesAnEmptyMessage() {
        Message message = new Message();
        assertStatus(message.mProbe(MPI.PROC_NULL, 0, COMM_WORLD), MPI.PROC_NULL, MPI.ANY_TAG, 0);
        assertThat(message.isNoProc()).isTrue();
        assertStatus(message.mRecv(new int[1], 1, MPI.INT), MPI.PROC_NULL, MPI.ANY_TAG, 0);
        assertThat(message.isNull()).isTrue();
    }
}
