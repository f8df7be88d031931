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

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.stream.IntStream;
import mpi.Count;
import mpi.Datatype;
import mpi.MPI;
import mpi.Prequest;
import mpi.Request;
import mpi.Status;
import mpi.Win;
import mpi.junit.MpiTest;
import org.junit.jupiter.api.Test;

/** Each rank completes its receives by sending to itself, so that the test decides which are ready. */
@MpiTest(ranks = 1)
@MpiTest(nodes = 2)
class RequestTest {
    @Test
    void everySingleFormReportsNotYetAndThenTheStatus() {
        Request[] requests = receives(4);
        assertThat(requests[0].test()).isFalse();
        assertThat(requests[1].testStatus()).isNull();
        assertThat(requests[2].getStatus()).isNull();
        satisfy(0, 1, 2, 3);

        assertThat(requests[0].test()).isTrue();
        assertStatus(requests[1].testStatus(), rank(), 1, 4);
        assertStatus(requests[2].getStatus(), rank(), 2, 4);
        assertThat(requests[2].isNull()).isFalse();
        assertStatus(requests[2].waitStatus(), rank(), 2, 4);
        requests[3].waitFor();
        assertThat(requests).allMatch(Request::isNull);
    }

    @Test
    void aNullRequestIsCompleteAndEmpty() {
        Request none = MPI.REQUEST_NULL;
        none.waitFor();
        none.free();
        assertThat(none.isNull() && none.test()).isTrue();
        for (Status status : List.of(none.waitStatus(), none.testStatus(), none.getStatus())) {
            assertStatus(status, MPI.ANY_SOURCE, MPI.ANY_TAG, 0);
            assertThat(status.getError()).isEqualTo(MPI.SUCCESS);
        }
        assertError(MPI.ERR_REQUEST, none::cancel);
    }

    @Test
    void arraysWithNothingActiveGiveUndefinedOrNull() {
        try (Prequest inactive = COMM_WORLD.recvInit(null, 0, MPI.INT, 0, 0)) {
            for (Request[] requests : new Request[][] {{}, {MPI.REQUEST_NULL, inactive}}) {
                assertThat(Request.waitAny(requests)).isEqualTo(MPI.UNDEFINED);
                assertThat(Request.testAny(requests)).isEqualTo(MPI.UNDEFINED);
                assertThat(Request.waitAnyStatus(requests).getIndex()).isEqualTo(MPI.UNDEFINED);
                assertThat(Request.testAnyStatus(requests).getIndex()).isEqualTo(MPI.UNDEFINED);
                assertThat(Request.waitSome(requests)).isNull();
                assertThat(Request.testSome(requests)).isNull();
                assertThat(Request.waitSomeStatus(requests)).isNull();
                assertThat(Request.testSomeStatus(requests)).isNull();
                assertThat(Request.testAll(requests)).isTrue();
                assertThat(Request.waitAllStatus(requests)).hasSameSizeAs(requests);
            }
        }
    }

    @Test
    void anyFormsCompleteOneRequestEach() {
        Request[] requests = receives(4);
        assertThat(Request.testAny(requests)).isEqualTo(MPI.UNDEFINED);
        assertThat(Request.testAnyStatus(requests)).isNull();
        satisfy(3);
        assertThat(Request.waitAny(requests)).isEqualTo(3);
        satisfy(2, 1);
        assertThat(Request.testAny(requests)).isEqualTo(1);
        assertThat(Request.testAnyStatus(requests)).returns(2, Status::getIndex).returns(2, Status::getTag);
        satisfy(0);
        assertThat(Request.waitAnyStatus(requests)).returns(0, Status::getIndex).returns(0, Status::getTag);
        assertThat(requests).allMatch(Request::isNull);
    }

    @Test
    void someFormsCompleteAllThatAreReady() {
        Request[] requests = receives(8);
        assertThat(Request.testSome(requests)).isEmpty();
        assertThat(Request.testSomeStatus(requests)).isEmpty();
        satisfy(7, 1);
        assertThat(Request.waitSome(requests)).containsExactly(1, 7);
        satisfy(6, 0);
        assertThat(Request.testSome(requests)).containsExactly(0, 6);
        satisfy(2, 5);
        assertThat(Request.waitSomeStatus(requests)).extracting(Status::getIndex).containsExactly(2, 5);
        satisfy(3, 4);
        assertThat(Request.testSomeStatus(requests)).extracting(Status::getTag).containsExactly(3, 4);
    }

    @Test
    void testAllCompletesAllOrNone() {
        Request[] requests = receives(2);
        satisfy(0);
        assertThat(Request.testAll(requests)).isFalse();
        assertThat(Request.testAllStatus(requests)).isNull();
        assertThat(requests).noneMatch(Request::isNull);
        satisfy(1);
        assertThat(Request.testAllStatus(requests)).extracting(Status::getTag).containsExactly(0, 1);
        assertThat(requests).allMatch(Request::isNull);
    }

    @Test
    void messagesCollectivesAndRmaMixInOneArray() {
        int[] sum = {1};
        int[] fetched = new int[1];
        byte[] into = new byte[LONG];
        try (Win window = Win.create(MemorySegment.ofArray(new int[] {rank() + 5}), 4, MPI.INFO_NULL, COMM_WORLD)) {
            window.lockAll(0);
            Request[] requests = {
                COMM_WORLD.iAllReduce(sum, 1, MPI.INT, MPI.SUM),
                MPI.REQUEST_NULL,
                COMM_WORLD.iRecv(into, LONG, MPI.BYTE, previous(), 0),
                window.rGet(fetched, 1, MPI.INT, next(), 0, 1, MPI.INT),
                COMM_WORLD.isSend(pattern(LONG, 1), LONG, MPI.BYTE, next(), 0)
            };
            assertThat(IntStream.range(0, 5).map(_ -> Request.waitAny(requests)).toArray())
                    .containsExactlyInAnyOrder(0, 2, 3, 4, MPI.UNDEFINED);
            assertThat(fetched).containsExactly(next() + 5);
            window.unlockAll();
        }
        assertThat(sum).containsExactly(size());
        assertStartsWith(MemorySegment.ofArray(into), pattern(LONG, 1));
    }

    @Test
    void aFailureIsRaisedOnceAfterTheOtherRequestsAreComplete() {
        Request[] requests = receives(3);
        COMM_WORLD.send(new int[2], 2, MPI.INT, rank(), 1);
        satisfy(0, 2);
        assertError(MPI.ERR_IN_STATUS, () -> Request.waitAll(requests), "request 1: ERR_TRUNCATE");
        assertThat(requests).allMatch(Request::isNull);

        Request[] single = receives(1);
        COMM_WORLD.send(new int[2], 2, MPI.INT, rank(), 0);
        assertError(MPI.ERR_TRUNCATE, () -> Request.waitAny(single));
        assertThat(single[0].test()).isTrue();
    }

    @Test
    void cancelWithdrawsOnlyAnUnmatchedReceive() {
        Request[] requests = receives(2);
        satisfy(1);
        requests[0].cancel();
        requests[1].cancel();
        assertThat(Request.waitAllStatus(requests)).extracting(Status::isCancelled).containsExactly(true, false);
        sendInt(8, rank(), 0);
        assertThat(receiveInt(rank(), 0)).isEqualTo(8);

        Request send = COMM_WORLD.isSend(new int[] {9}, 1, MPI.INT, rank(), 0);
        send.cancel();
        assertThat(receiveInt(rank(), 0)).isEqualTo(9);
        assertThat(send.waitStatus().isCancelled()).isFalse();
    }

    @Test
    void aFreedReceiveStillGetsItsMessage() {
        int[] value = new int[1];
        Request receive = COMM_WORLD.iRecv(value, 1, MPI.INT, previous(), 0);
        receive.free();
        assertThat(receive.isNull()).isTrue();
        sendInt(6, next(), 0);
        signal(next());
        awaitSignal(previous());
        assertThat(value).containsExactly(6);
    }

    @Test
    void aReceiveIntoConfinedMemoryIsFreedOnlyAfterItIsCancelled() {
        try (Arena arena = Arena.ofConfined()) {
            Request receive = COMM_WORLD.iRecv(arena.allocate(4), 1, MPI.INT, rank(), 0);
            assertError(MPI.ERR_REQUEST, receive::free, "cancel it first");
            receive.cancel();
            receive.free();
            assertThat(receive.isNull()).isTrue();
        }
    }

    @Test
    void aStatusCountsInAnyDatatype() {
        COMM_WORLD.send(new int[5], 5, MPI.INT, rank(), 0);
        Status status = COMM_WORLD.recv(new byte[24], 24, MPI.BYTE, rank(), 0);
        try (Datatype pair = Datatype.createContiguous(2, MPI.INT)) {
            assertThat(status.getCount(MPI.SHORT)).isEqualTo(10);
            assertThat(status.getCount(pair)).isEqualTo(MPI.UNDEFINED);
            assertThat(status.getElements(pair)).isEqualTo(5);
            assertThat(status.getElements(MPI.LONG)).isEqualTo(MPI.UNDEFINED);
            status.setElements(pair, 6);
            assertThat(status.getCount(pair)).isEqualTo(3);
        }
        status.setElementsX(MPI.INT, new Count(1L << 32));
        assertThat(status.getElementsX(MPI.SHORT)).isEqualTo(new Count(1L << 33));
        assertThat(status.getCount(MPI.INT)).isEqualTo(MPI.UNDEFINED);
        status.setCancelled(true);
        assertThat(status.isCancelled()).isTrue();
        assertError(MPI.ERR_TYPE, () -> status.getCount(MPI.DATATYPE_NULL));
        assertError(MPI.ERR_COUNT, () -> status.setElements(MPI.INT, -1));
    }

    /** Request i waits for tag i. */
    private static Request[] receives(int count) {
        return IntStream.range(0, count)
                .mapToObj(tag -> COMM_WORLD.iRecv(new int[1], 1, MPI.INT, rank(), tag))
                .toArray(Request[]::new);
    }

    private static void satisfy(int... tags) {
        for (int tag : tags) {
            sendInt(tag, rank(), tag);
        }
    }
}
