package casement.tests.p2p;

import static casement.tests.Errors.assertError;
import static casement.tests.p2p.World.LONG;
import static casement.tests.p2p.World.assertStartsWith;
import static casement.tests.p2p.World.next;
import static casement.tests.p2p.World.pattern;
import static casement.tests.p2p.World.rank;
import static casement.tests.p2p.World.receiveInt;
import static casement.tests.p2p.World.sendInt;
import static mpi.MPI.COMM_WORLD;
import static org.assertj.core.api.Assertions.assertThat;

import casement.tests.p2p.Container.Filled;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import mpi.MPI;
import mpi.Message;
import mpi.Request;
import mpi.Status;
import mpi.junit.MpiTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@MpiTest
@MpiTest(nodes = 2)
class ThreadsTest {
    private static final int THREADS = 6;

    private interface Work {
        void run(int thread);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void threadsConverseOnTheirOwnTagsWithTheirOwnMemory(boolean virtual) throws Exception {
        inParallel(
                virtual,
                thread -> {
                    Random random = new Random(thread);
                    for (int round = 0; round < 60; round++) {
                        int bytes = random.nextInt(1 << random.nextInt(20));
                        Container kind = Container.values()[random.nextInt(Container.values().length)];
                        byte[] data = pattern(bytes, random.nextLong());
                        try (Arena arena = Arena.ofConfined()) {
                            if (round % 2 == rank()) {
                                COMM_WORLD.send(kind.of(data, arena).buffer(), bytes, MPI.BYTE, next(), thread);
                            } else {
                                Filled into = kind.of(new byte[bytes], arena);
                                COMM_WORLD.recv(into.buffer(), bytes, MPI.BYTE, next(), thread);
                                assertStartsWith(into.memory(), data);
                            }
                        }
                    }
                });
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void matchedProbesGiveEachMessageToOneThread(boolean virtual) throws Exception {
        int each = 200;
        AtomicLong sum = new AtomicLong();
        inParallel(
                virtual,
                thread -> {
                    for (int i = 0; i < each; i++) {
                        sendInt(thread * each + i, next(), 0);
                        Message message = new Message();
                        int[] value = new int[1];
                        message.mProbe(next(), 0, COMM_WORLD);
                        message.mRecv(value, 1, MPI.INT);
                        sum.addAndGet(value[0]);
                    }
                });
        assertThat(sum).hasValue(IntStream.range(0, THREADS * each).sum());
    }

    @Test
    void aThousandBlockedVirtualThreadsStallNobody() throws Exception {
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            List<Future<Integer>> values =
                    IntStream.range(0, 1_000).mapToObj(tag -> threads.submit(() -> receiveInt(next(), tag))).toList();
            COMM_WORLD.barrier();
            for (int tag = values.size() - 1; tag >= 0; tag--) {
                sendInt(-tag, next(), tag);
                assertThat(values.get(tag).get()).isEqualTo(-tag);
            }
        }
    }

    @Test
    void anotherThreadCanCancelAReceiveThatIsWaitedFor() throws Exception {
        Request receive = COMM_WORLD.iRecv(new int[1], 1, MPI.INT, next(), 0);
        try (ExecutorService thread = Executors.newSingleThreadExecutor()) {
            Future<Status> status = thread.submit(() -> Request.waitAnyStatus(new Request[] {receive}));
            COMM_WORLD.barrier();
            receive.cancel();
            assertThat(status.get().isCancelled()).isTrue();
        }
    }

    @Test
    void onlyTheOwnerCompletesAReceiveIntoConfinedMemory() throws Exception {
        try (Arena arena = Arena.ofConfined();
                ExecutorService stranger = Executors.newSingleThreadExecutor()) {
            MemorySegment into = arena.allocate(LONG);
            Request receive = COMM_WORLD.iRecv(into, LONG, MPI.BYTE, next(), 1);
            stranger.submit(
                            () -> {
                                COMM_WORLD.barrier();
                                COMM_WORLD.send(pattern(LONG, 1), LONG, MPI.BYTE, next(), 1);
                                assertError(MPI.ERR_BUFFER, receive::waitFor, "another thread");
                            })
                    .get();
            receive.waitFor();
            assertStartsWith(into, pattern(LONG, 1));
        }
    }

    private static void inParallel(boolean virtual, Work work) throws Exception {
        ThreadFactory factory = (virtual ? Thread.ofVirtual() : Thread.ofPlatform().daemon()).factory();
        List<Future<?>> results = new ArrayList<>();
        try (ExecutorService threads = Executors.newThreadPerTaskExecutor(factory)) {
            IntStream.range(0, THREADS).forEach(thread -> results.add(threads.submit(() -> work.run(thread))));
        }
        for (Future<?> result : results) {
            result.get();
        }
    }
}
