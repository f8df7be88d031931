package casement.tests.p2p;

import static casement.tests.Errors.assertError;
import static casement.tests.p2p.World.LONG;
import static casement.tests.p2p.World.assertStartsWith;
import static casement.tests.p2p.World.assertStatus;
import static casement.tests.p2p.World.awaitSignal;
import static casement.tests.p2p.World.next;
import static casement.tests.p2p.World.pattern;
import static casement.tests.p2p.World.rank;
import static casement.tests.p2p.World.receiveInt;
import static casement.tests.p2p.World.sendInt;
import static casement.tests.p2p.World.signal;
import static mpi.MPI.COMM_WORLD;
import static org.assertj.core.api.Assertions.assertThat;

import casement.tests.p2p.Container.Filled;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.Random;
import mpi.Datatype;
import mpi.MPI;
import mpi.Request;
import mpi.junit.MpiTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Data arrives whole, and nothing else is written, on every path between two ranks. */
@MpiTest
@MpiTest(nodes = 2)
class TransferTest {
    /** Both sides of each limit at which the protocol changes. */
    private static final int[] SIZES = {0, 1, 33, 1023, 1024, 16_360, 16_361, 16_385, 32_769, 262_144, LONG};

    private static final int GUARD = 9;

    @ParameterizedTest
    @EnumSource
    void blockingCallsMoveEveryKindOfBuffer(Container from) {
        for (Container to : Container.values()) {
            for (int bytes : SIZES) {
                try (Arena arena = Arena.ofConfined()) {
                    if (rank() == 0) {
                        COMM_WORLD.send(from.of(pattern(bytes, bytes), arena).buffer(), bytes, MPI.BYTE, 1, 3);
                    } else {
                        Filled into = to.of(new byte[bytes + GUARD], arena);
                        assertStatus(COMM_WORLD.recv(into.buffer(), bytes + GUARD, MPI.BYTE, 0, 3), 0, 3, bytes);
                        assertStartsWith(into.memory(), Arrays.copyOf(pattern(bytes, bytes), bytes + GUARD));
                    }
                }
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void nonblockingCallsMoveEveryKindOfBufferWhetherOrNotItIsExpected(Container from) {
        for (Container to : Container.values()) {
            for (int bytes : SIZES) {
                try (Arena arena = Arena.ofConfined()) {
                    Object data = from.of(pattern(bytes, rank()), arena).buffer();
                    Filled early = to.of(new byte[bytes], arena);
                    Filled late = to.of(new byte[bytes], arena);
                    Request posted = COMM_WORLD.iRecv(early.buffer(), bytes, MPI.BYTE, next(), 1);
                    signal(next());
                    awaitSignal(next());
                    Request expected = COMM_WORLD.iSend(data, bytes, MPI.BYTE, next(), 1);
                    Request unexpected = COMM_WORLD.iSend(data, bytes, MPI.BYTE, next(), 2);
                    COMM_WORLD.probe(next(), 2);
                    Request belated = COMM_WORLD.iRecv(late.buffer(), bytes, MPI.BYTE, next(), 2);
                    Request.waitAll(new Request[] {posted, expected, unexpected, belated});
                    assertStartsWith(early.memory(), pattern(bytes, next()));
                    assertStartsWith(late.memory(), pattern(bytes, next()));
                }
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"ARRAY", "LIBRARY", "CONFINED"})
    void derivedTypesWorkOnEitherSideAndLeaveTheGapsAlone(Container kind) {
        for (int blocks : new int[] {3, 1_000, 20_000, 100_001}) {
            try (Arena arena = Arena.ofConfined();
                    Datatype spread = Datatype.createVector(blocks, 3, 5, MPI.BYTE)) {
                spread.commit();
                byte[] packed = pattern(3 * blocks, blocks);
                byte[] spaced = new byte[5 * blocks];
                for (int i = 0; i < packed.length; i++) {
                    spaced[i / 3 * 5 + i % 3] = packed[i];
                }
                Filled wide = kind.of(new byte[spaced.length], arena);
                Filled narrow = kind.of(new byte[packed.length], arena);
                Object data = kind.of(packed, arena).buffer();

                COMM_WORLD.sendRecv(data, packed.length, MPI.BYTE, next(), 0, wide.buffer(), 1, spread, next(), 0);
                assertStartsWith(wide.memory(), spaced);
                COMM_WORLD.sendRecvReplace(wide.buffer(), 1, spread, next(), 0, next(), 0);
                assertStartsWith(wide.memory(), spaced);
                COMM_WORLD.sendRecv(
                        wide.buffer(), 1, spread, next(), 0, narrow.buffer(), packed.length, MPI.BYTE, next(), 0);
                assertStartsWith(narrow.memory(), packed);
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"ARRAY", "LIBRARY", "CONFINED"})
    void aLongerMessageFillsTheBufferAndFailsOnlyTheReceive(Container kind) {
        for (int bytes : new int[] {1, 4096, 100_000, LONG}) {
            for (int room : new int[] {0, bytes - 1}) {
                try (Arena arena = Arena.ofConfined()) {
                    if (rank() == 0) {
                        COMM_WORLD.send(kind.of(pattern(bytes, 1), arena).buffer(), bytes, MPI.BYTE, 1, 0);
                        continue;
                    }
                    Filled into = kind.of(new byte[bytes], arena);
                    assertError(
                            MPI.ERR_TRUNCATE,
                            () -> COMM_WORLD.recv(into.buffer(), room, MPI.BYTE, 0, 0),
                            "has " + bytes + " bytes",
                            "room for " + room);
                    assertStartsWith(into.memory(), Arrays.copyOf(Arrays.copyOf(pattern(bytes, 1), room), bytes));
                }
            }
        }
    }

    /** The pauses straddle the time after which a sender stops waiting for its buffer to be read. */
    @Test
    void aBufferThatIsOverwrittenRightAfterItsSendArrivesAsItWas() {
        int ints = 4_000;
        IntBuffer buffer = MPI.newIntBuffer(ints);
        MemorySegment memory = MemorySegment.ofBuffer(buffer);
        Random random = new Random(1);
        for (int round = 0; round < 5_000; round++) {
            byte[] expected = new byte[4 * ints];
            Arrays.fill(expected, (byte) round);
            if (rank() == 0) {
                memory.fill((byte) round);
                awaitSignal(1);
                COMM_WORLD.send(buffer, ints, MPI.INT, 1, 0);
                memory.fill((byte) ~round);
            } else {
                signal(0);
                for (long until = System.nanoTime() + random.nextInt(12_000); System.nanoTime() < until; ) {
                    Thread.onSpinWait();
                }
                COMM_WORLD.recv(buffer, ints, MPI.INT, 0, 0);
                assertStartsWith(memory, expected);
            }
        }
    }

    @Test
    void shortSendsDoNotWaitForTheirReceives() {
        int bytes = 8_000;
        ByteBuffer buffer = MPI.newByteBuffer(bytes);
        for (int i = 0; i < 100; i++) {
            COMM_WORLD.send(buffer.put(0, pattern(bytes, i)), bytes, MPI.BYTE, next(), i);
        }
        for (int i = 99; i >= 0; i--) {
            COMM_WORLD.recv(buffer, bytes, MPI.BYTE, next(), i);
            assertStartsWith(MemorySegment.ofBuffer(buffer), pattern(bytes, i));
        }
    }

    @Test
    void booleanArraysTravelToo() {
        boolean[] blocking = {false, true, true};
        boolean[] nonblocking = new boolean[2];
        Request receive = COMM_WORLD.iRecv(nonblocking, 2, MPI.BOOLEAN, next(), 1);
        COMM_WORLD.send(new boolean[] {true, false}, 2, MPI.BOOLEAN, next(), 0);
        COMM_WORLD.iSend(new boolean[] {false, true}, 2, MPI.BOOLEAN, next(), 1).waitFor();
        COMM_WORLD.recv(blocking, 3, MPI.BOOLEAN, next(), 0);
        receive.waitFor();
        assertThat(blocking).containsExactly(true, false, true);
        assertThat(nonblocking).containsExactly(false, true);
    }

    @Test
    void droppedBuffersLiveUntilTheirSendsAreOver() {
        int messages = 20;
        if (rank() == 0) {
            for (int i = 0; i < messages; i++) {
                COMM_WORLD.iSend(MPI.newByteBuffer(LONG).put(pattern(LONG, i)), LONG, MPI.BYTE, 1, 0).free();
            }
            System.gc();
            for (int i = 0; i < messages; i++) {
                MPI.newByteBuffer(LONG).put(pattern(LONG, -1));
            }
            signal(1);
            return;
        }
        awaitSignal(0);
        byte[] into = new byte[LONG];
        for (int i = 0; i < messages; i++) {
            COMM_WORLD.recv(into, LONG, MPI.BYTE, 0, 0);
            assertStartsWith(MemorySegment.ofArray(into), pattern(LONG, i));
        }
    }

    @Test
    void memoryOfAPendingOperationCannotBeFreed() {
        MemorySegment data = MPI.allocMem(LONG);
        MemorySegment room = MPI.allocMem(LONG);
        Request send = COMM_WORLD.iSend(data, LONG, MPI.BYTE, next(), 0);
        Request receive = COMM_WORLD.iRecv(room, LONG, MPI.BYTE, next(), 1);
        assertError(MPI.ERR_BASE, () -> MPI.freeMem(data));
        assertError(MPI.ERR_BASE, () -> MPI.freeMem(room));
        COMM_WORLD.barrier();

        receive.cancel();
        receive.free();
        COMM_WORLD.recv(room, LONG, MPI.BYTE, next(), 0);
        send.waitFor();
        MPI.freeMem(data);
        MPI.freeMem(room);
        assertThat(data.scope().isAlive() || room.scope().isAlive()).isFalse();
    }

    @ParameterizedTest
    @ValueSource(ints = {8, 100_000, LONG})
    void aReceiveWhoseArenaWasClosedFailsAndTheSenderGoesOn(int bytes) {
        if (rank() == 0) {
            awaitSignal(1);
            COMM_WORLD.send(new byte[bytes], bytes, MPI.BYTE, 1, 0);
            sendInt(5, 1, 0);
            return;
        }
        Request receive;
        try (Arena arena = Arena.ofShared()) {
            receive = COMM_WORLD.iRecv(arena.allocate(bytes), bytes, MPI.BYTE, 0, 0);
        }
        signal(0);
        assertError(MPI.ERR_BUFFER, receive::waitFor);
        assertThat(receiveInt(0, 0)).isEqualTo(5);
    }

    @ParameterizedTest
    @EnumSource(names = {"ARRAY", "LIBRARY", "CONFINED"})
    void aSendWhoseArenaWasClosedFailsOnBothRanks(Container to) {
        if (rank() == 0) {
            Request send;
            try (Arena arena = Arena.ofShared()) {
                send = COMM_WORLD.iSend(arena.allocate(LONG), LONG, MPI.BYTE, 1, 0);
            }
            signal(1);
            assertError(MPI.ERR_BUFFER, send::waitFor);
            return;
        }
        awaitSignal(0);
        try (Arena arena = Arena.ofConfined()) {
            Object into = to.of(new byte[LONG], arena).buffer();
            assertError(MPI.ERR_BUFFER, () -> COMM_WORLD.recv(into, LONG, MPI.BYTE, 0, 0));
        }
    }
}
