package casement.tests.p2p;

import static casement.tests.Errors.assertError;
import static casement.tests.p2p.World.LONG;
import static casement.tests.p2p.World.assertStartsWith;
import static casement.tests.p2p.World.assertStatus;
import static casement.tests.p2p.World.next;
import static casement.tests.p2p.World.pattern;
import static casement.tests.p2p.World.previous;
import static casement.tests.p2p.World.rank;
import static casement.tests.p2p.World.size;
import static mpi.MPI.COMM_WORLD;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import mpi.Comm;
import mpi.Datatype;
import mpi.MPI;
import mpi.Prequest;
import mpi.Request;
import mpi.Status;
import mpi.junit.MpiTest;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

@MpiTest(ranks = 1)
@MpiTest
@MpiTest(ranks = 3)
@MpiTest(ranks = 8, nodes = 3)
class SendModesTest {
    private static final int[] SIZES = {0, 100, LONG};

    private interface Sender {
        void send(Object buffer, long count, Datatype type, int dest, int tag);
    }

    private interface Starter {
        Request start(Object buffer, long count, Datatype type, int dest, int tag);
    }

    @AfterEach
    void detach() {
        MPI.detachBuffer();
    }

    @Test
    void everyModeDeliversToAPostedReceive() {
        MPI.attachBuffer(new byte[4 * LONG]);
        List<Sender> senders =
                List.of(
                        COMM_WORLD::send,
                        COMM_WORLD::sSend,
                        COMM_WORLD::bSend,
                        COMM_WORLD::rSend,
                        waiting(COMM_WORLD::iSend),
                        waiting(COMM_WORLD::isSend),
                        waiting(COMM_WORLD::ibSend),
                        waiting(COMM_WORLD::irSend),
                        waiting(COMM_WORLD::sendInit),
                        waiting(COMM_WORLD::sSendInit),
                        waiting(COMM_WORLD::bSendInit),
                        waiting(COMM_WORLD::rSendInit));
        for (Sender sender : senders) {
            for (int bytes : SIZES) {
                byte[] into = new byte[bytes];
                Request receive = COMM_WORLD.iRecv(into, bytes, MPI.BYTE, previous(), Integer.MAX_VALUE);
                COMM_WORLD.barrier();
                sender.send(pattern(bytes, rank()), bytes, MPI.BYTE, next(), Integer.MAX_VALUE);
                assertStatus(receive.waitStatus(), previous(), Integer.MAX_VALUE, bytes);
                assertStartsWith(MemorySegment.ofArray(into), pattern(bytes, previous()));
                sender.send(into, bytes, MPI.BYTE, MPI.PROC_NULL, 0);
            }
        }
    }

    @Test
    void aSynchronousSendWaitsForItsReceive() {
        for (int bytes : SIZES) {
            Request send = COMM_WORLD.isSend(new byte[bytes], bytes, MPI.BYTE, next(), 0);
            COMM_WORLD.probe(previous(), 0);
            COMM_WORLD.barrier();
            assertThat(send.test()).isFalse();
            COMM_WORLD.barrier();
            COMM_WORLD.recv(new byte[bytes], bytes, MPI.BYTE, previous(), 0);
            send.waitFor();
        }
    }

    @Test
    void aBufferedSendReturnsWithoutAReceiveAndCountsUntilItHasLeft() {
        byte[] attached = new byte[LONG + MPI.BSEND_OVERHEAD];
        byte[] data = pattern(LONG, rank());
        assertError(MPI.ERR_BUFFER, () -> COMM_WORLD.bSend(data, 1, MPI.BYTE, next(), 0), "attachBuffer");
        MPI.attachBuffer(attached);
        assertError(MPI.ERR_BUFFER, () -> MPI.attachBuffer(new byte[1]), "attached already");

        COMM_WORLD.bSend(data, LONG, MPI.BYTE, next(), 0);
        Arrays.fill(data, (byte) 0);
        assertError(MPI.ERR_BUFFER, () -> COMM_WORLD.ibSend(data, 1, MPI.BYTE, next(), 0), "129 bytes", "0 of the");
        COMM_WORLD.barrier();
        COMM_WORLD.recv(data, LONG, MPI.BYTE, previous(), 0);

        assertStartsWith(MemorySegment.ofArray(data), pattern(LONG, previous()));
        assertThat(MPI.detachBuffer()).isSameAs(attached);
        assertThat(MPI.detachBuffer()).isNull();
    }

    @Test
    void everyRankCanExchangeAtOnce() {
        for (int bytes : SIZES) {
            ByteBuffer buffer = MPI.newByteBuffer(bytes);
            Status status =
                    COMM_WORLD.sendRecv(
                            pattern(bytes, rank()), bytes, MPI.BYTE, next(), 4, buffer, bytes, MPI.BYTE, previous(), 4);
            assertStatus(status, previous(), 4, bytes);

            status = COMM_WORLD.sendRecvReplace(buffer, bytes, MPI.BYTE, next(), 5, MPI.ANY_SOURCE, 5);
            assertStatus(status, previous(), 5, bytes);
            assertStartsWith(MemorySegment.ofBuffer(buffer), pattern(bytes, Math.floorMod(rank() - 2, size())));
        }
    }

    @Test
    void procNullSendsNothing() {
        int[] untouched = {7};
        List<Status> statuses =
                List.of(
                        COMM_WORLD.recv(untouched, 1, MPI.INT, MPI.PROC_NULL, 3),
                        COMM_WORLD.iRecv(untouched, 1, MPI.INT, MPI.PROC_NULL, 3).waitStatus(),
                        COMM_WORLD.sendRecvReplace(untouched, 1, MPI.INT, MPI.PROC_NULL, 3, MPI.PROC_NULL, 3),
                        COMM_WORLD.probe(MPI.PROC_NULL, 3),
                        COMM_WORLD.iProbe(MPI.PROC_NULL, 3));
        statuses.forEach(status -> assertStatus(status, MPI.PROC_NULL, MPI.ANY_TAG, 0));
        assertThat(untouched).containsExactly(7);
    }

    @Test
    void persistentRequestsRestartAndOutliveTheirTypeAndCommunicator() {
        int[] out = new int[3];
        int[] in = new int[2];
        Prequest[] both;
        try (Comm comm = COMM_WORLD.dup();
                Datatype ends = Datatype.createVector(2, 1, 2, MPI.INT)) {
            ends.commit();
            both =
                    new Prequest[] {
                        comm.sendInit(out, 1, ends, next(), 0), comm.recvInit(in, 2, MPI.INT, previous(), 0)
                    };
        }
        assertStatus(both[1].waitStatus(), MPI.ANY_SOURCE, MPI.ANY_TAG, 0);
        for (int round = 0; round < 3; round++) {
            out[0] = rank();
            out[2] = round;
            Prequest.startAll(both);
            assertError(MPI.ERR_REQUEST, both[1]::start, "still active");
            Request.waitAll(both);
            assertThat(in).containsExactly(previous(), round);
            assertThat(both).noneMatch(Request::isNull);
        }
        both[1].free();
        assertThat(both[1].isNull()).isTrue();
        assertError(MPI.ERR_REQUEST, () -> Prequest.startAll(both), "freed");
        assertThat(Request.waitAny(both)).as("neither was started").isEqualTo(MPI.UNDEFINED);
        both[0].free();
    }

    private static Sender waiting(Starter starter) {
        return (buffer, count, type, dest, tag) -> {
            try (Request request = starter.start(buffer, count, type, dest, tag)) {
                if (request instanceof Prequest persistent) {
                    persistent.start();
                }
                request.waitFor();
            }
        };
    }
}
