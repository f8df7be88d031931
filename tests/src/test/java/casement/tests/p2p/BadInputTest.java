package casement.tests.p2p;

import static casement.tests.Errors.assertError;
import static casement.tests.p2p.World.rank;
import static casement.tests.p2p.World.receiveInt;
import static casement.tests.p2p.World.sendInt;
import static mpi.MPI.COMM_WORLD;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.List;
import mpi.Comm;
import mpi.Datatype;
import mpi.Errhandler;
import mpi.MPI;
import mpi.Message;
import mpi.Prequest;
import mpi.Request;
import mpi.junit.MpiTest;
import org.junit.jupiter.api.Test;

@MpiTest
class BadInputTest {
    private final int[] one = {1};

    @Test
    void ranksAndTagsAreRefusedWithTheirValues() {
        assertError(MPI.ERR_RANK, () -> COMM_WORLD.send(one, 1, MPI.INT, 2, 0), "Comm.send", "is 2", "0 to 1");
        assertError(MPI.ERR_RANK, () -> COMM_WORLD.iSend(one, 1, MPI.INT, MPI.ANY_SOURCE, 0), "Comm.iSend", "is -1");
        assertError(MPI.ERR_RANK, () -> COMM_WORLD.recv(one, 1, MPI.INT, -7, 0), "is -7");
        assertError(MPI.ERR_RANK, () -> COMM_WORLD.recvInit(one, 1, MPI.INT, 2, 0));
        assertError(MPI.ERR_RANK, () -> COMM_WORLD.probe(2, 0));
        assertError(MPI.ERR_TAG, () -> COMM_WORLD.sendInit(one, 1, MPI.INT, 0, MPI.ANY_TAG), "-1");
        assertError(MPI.ERR_TAG, () -> COMM_WORLD.iRecv(one, 1, MPI.INT, 0, -5), "-5");
        assertError(MPI.ERR_TAG, () -> COMM_WORLD.iProbe(0, -5));
    }

    @Test
    void countsAndDatatypesAreRefused() {
        assertError(MPI.ERR_COUNT, () -> COMM_WORLD.send(one, -1, MPI.INT, 0, 0), "-1");
        assertError(MPI.ERR_COUNT, () -> COMM_WORLD.recv(one, Long.MAX_VALUE, MPI.INT, 0, 0));
        assertError(MPI.ERR_TYPE, () -> COMM_WORLD.send(one, 1, null, 0, 0));
        assertError(MPI.ERR_TYPE, () -> COMM_WORLD.iRecv(one, 1, MPI.DATATYPE_NULL, 0, 0));
        try (Datatype uncommitted = Datatype.createContiguous(1, MPI.INT)) {
            assertError(MPI.ERR_TYPE, () -> COMM_WORLD.sSend(one, 1, uncommitted, 0, 0), "commit");
        }
    }

    @Test
    void aRefusedBufferConsumesNoMessage() {
        sendInt(4, rank(), 0);
        IntBuffer readOnly = IntBuffer.wrap(one).asReadOnlyBuffer();
        assertError(MPI.ERR_BUFFER, () -> COMM_WORLD.recv(one, 2, MPI.INT, rank(), 0), "holds 4 bytes", "need 8");
        assertError(MPI.ERR_BUFFER, () -> COMM_WORLD.recv(null, 1, MPI.INT, rank(), 0), "null");
        assertError(MPI.ERR_BUFFER, () -> COMM_WORLD.iRecv(readOnly, 1, MPI.INT, rank(), 0), "read-only");
        assertError(MPI.ERR_BUFFER, () -> COMM_WORLD.recv(new Integer[1], 1, MPI.INT, rank(), 0), "Integer[]");
        assertError(MPI.ERR_BUFFER, () -> MPI.attachBuffer(null));
        assertThat(one).containsExactly(1);
        assertThat(receiveInt(rank(), 0)).isEqualTo(4);

        COMM_WORLD.send(readOnly, 1, MPI.INT, rank(), 0);
        assertThat(receiveInt(rank(), 0)).isEqualTo(1);
    }

    @Test
    void anExchangeWithOneBadHalfDoesNeither() {
        assertError(MPI.ERR_RANK, () -> COMM_WORLD.sendRecv(one, 1, MPI.INT, rank(), 0, new int[1], 1, MPI.INT, 9, 0));
        assertError(MPI.ERR_TAG, () -> COMM_WORLD.sendRecvReplace(one, 1, MPI.INT, rank(), -1, rank(), 0));
        sendInt(4, rank(), 0);
        assertThat(receiveInt(rank(), 0)).isEqualTo(4);
    }

    @Test
    void nullsAndFreedHandlesAreRefused() {
        assertError(MPI.ERR_REQUEST, () -> Request.waitAll(null));
        assertError(MPI.ERR_REQUEST, () -> Request.testAny(new Request[2]), "request 0", "REQUEST_NULL");
        assertError(MPI.ERR_REQUEST, () -> Prequest.startAll(new Prequest[1]));
        assertError(MPI.ERR_COMM, () -> new Message().mProbe(0, 0, null));
        Comm freed = MPI.COMM_SELF.dup();
        freed.free();
        assertError(MPI.ERR_COMM, () -> freed.send(one, 1, MPI.INT, 0, 0));
    }

    @Test
    void aRequestFailsThroughTheHandlerOfItsCommunicator() {
        List<Integer> handled = new ArrayList<>();
        try (Comm comm = MPI.COMM_SELF.dup()) {
            comm.setErrhandler(Errhandler.of(error -> handled.add(error.getErrorClass())));
            comm.send(one, 1, MPI.INT, 0, 0);
            comm.send(one, 1, MPI.INT, 0, 0);
            assertError(MPI.ERR_TRUNCATE, comm.iRecv(one, 0, MPI.INT, 0, 0)::waitFor, "Request.waitFor");
            assertError(
                    MPI.ERR_IN_STATUS,
                    () -> Request.waitSome(new Request[] {MPI.REQUEST_NULL, comm.iRecv(one, 0, MPI.INT, 0, 0)}));
        }
        assertThat(handled).containsExactly(MPI.ERR_TRUNCATE, MPI.ERR_IN_STATUS);
    }
}
