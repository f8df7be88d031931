package casement.tests.p2p;

import static casement.tests.p2p.World.assertStatus;
import static casement.tests.p2p.World.awaitSignal;
import static casement.tests.p2p.World.rank;
import static casement.tests.p2p.World.receiveInt;
import static casement.tests.p2p.World.sendInt;
import static casement.tests.p2p.World.signal;
import static mpi.MPI.COMM_WORLD;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.stream.IntStream;
import mpi.MPI;
import mpi.Request;
import mpi.Status;
import mpi.junit.MpiTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Work that is quadratic anywhere, or memory that is unbounded, makes these miss their deadline or fail. */
@MpiTest(timeoutSeconds = 30)
@MpiTest(nodes = 2, timeoutSeconds = 30)
class LoadTest {
    private static final int MANY = 100_000;

    @Test
    void unexpectedMessagesAreFoundFromTheFarEnd() {
        if (rank() == 0) {
            IntStream.range(0, MANY).forEach(tag -> sendInt(tag, 1, MANY + tag));
            signal(1);
            return;
        }
        awaitSignal(0);
        int wrong = 0;
        for (int tag = MANY - 1; tag >= 0; tag--) {
            wrong += receiveInt(tag % 2 == 0 ? 0 : MPI.ANY_SOURCE, MANY + tag) == tag ? 0 : 1;
        }
        assertThat(wrong).isZero();
    }

    @Test
    void postedReceivesAreFoundFromTheFarEnd() {
        if (rank() == 0) {
            awaitSignal(1);
            IntStream.range(0, MANY).forEach(i -> sendInt(MANY - 1 - i, 1, 2 * MANY - 1 - i));
            return;
        }
        int[] values = new int[MANY];
        Request[] requests = new Request[MANY];
        for (int i = 0; i < MANY; i++) {
            requests[i] = COMM_WORLD.iRecv(MPI.slice(values, i), 1, MPI.INT, i % 2 == 0 ? 0 : MPI.ANY_SOURCE, MANY + i);
        }
        signal(0);
        Request.waitAll(requests);
        assertThat(values).isEqualTo(IntStream.range(0, MANY).toArray());
    }

    @MpiTest(settings = "unexpected_limit=1000000")
    @MpiTest(nodes = 2, settings = "unexpected_limit=1000000")
    void aSenderThatOutrunsItsReceiverIsHeldBackAndThenReleased() {
        int bytes = 8_000;
        int messages = 10_000;
        byte[] buffer = new byte[bytes];
        if (rank() == 0) {
            Request[] sends = new Request[messages];
            Arrays.setAll(sends, tag -> COMM_WORLD.iSend(buffer, bytes, MPI.BYTE, 1, tag));
            COMM_WORLD.sSend(null, 0, MPI.BYTE, 1, messages);
            assertThat(Request.testSome(sends))
                    .as("messages that the receiver holds")
                    .hasSizeBetween(100, messages / 2);
            signal(1);
            Request.waitAll(sends);
            awaitSignal(1);
            assertThat(COMM_WORLD.iSend(buffer, 1, MPI.BYTE, 1, 0).test()).isTrue();
            signal(1);
        } else {
            COMM_WORLD.recv(null, 0, MPI.BYTE, 0, messages);
            awaitSignal(0);
            for (int tag = 0; tag < messages; tag++) {
                assertStatus(COMM_WORLD.recv(buffer, bytes, MPI.BYTE, 0, MPI.ANY_TAG), 0, tag, bytes);
            }
            signal(0);
            awaitSignal(0);
            COMM_WORLD.recv(buffer, 1, MPI.BYTE, 0, 0);
        }
    }

    @MpiTest
    void blockingCallsAllocateOnlyTheStatus() {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        int rounds = 20_000;
        for (int bytes : new int[] {8, 4096, 40_000}) {
            ByteBuffer buffer = MPI.newByteBuffer(bytes);
            long before = threads.getCurrentThreadAllocatedBytes();
            for (int i = 0; i < 2 * rounds; i++) {
                if (i % 2 == rank()) {
                    COMM_WORLD.send(buffer, bytes, MPI.BYTE, 1 - rank(), 0);
                } else {
                    COMM_WORLD.recv(buffer, bytes, MPI.BYTE, 1 - rank(), 0);
                }
            }
            assertThat((threads.getCurrentThreadAllocatedBytes() - before) / rounds)
                    .as("garbage per round of %d bytes", bytes)
                    .isLessThan(64);
        }
    }

    @Tag("long")
    @MpiTest(timeoutSeconds = 300)
    @MpiTest(nodes = 2, timeoutSeconds = 300)
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void threeGibibytesTravelInOneMessage(boolean libraryMemory) {
        long bytes = 3L << 30;
        long stride = 4088;
        try (Arena arena = Arena.ofShared()) {
            MemorySegment memory = libraryMemory ? MPI.allocMem(bytes) : arena.allocate(bytes, Long.BYTES);
            if (rank() == 0) {
                for (long at = 0; at < bytes; at += stride) {
                    memory.set(ValueLayout.JAVA_LONG, at, at);
                }
                COMM_WORLD.send(memory, bytes, MPI.BYTE, 1, 0);
            } else {
                Status status = COMM_WORLD.recv(memory, bytes / Long.BYTES, MPI.LONG, 0, 0);
                assertThat(status.getElementsX(MPI.BYTE).getCount()).isEqualTo(bytes);
                for (long at = 0; at < bytes; at += stride) {
                    assertThat(memory.get(ValueLayout.JAVA_LONG, at)).isEqualTo(at);
                }
            }
            if (libraryMemory) {
                MPI.freeMem(memory);
            }
        }
    }
}
