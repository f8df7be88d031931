package casement.tests.coll;

import static casement.tests.Errors.assertError;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import mpi.Comm;
import mpi.Datatype;
import mpi.Intracomm;
import mpi.MPI;
import mpi.Op;
import mpi.Request;
import mpi.UserFunction;
import mpi.junit.MpiTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Threads, many pending calls, and progress while a rank is busy with something else. */
@MpiTest(ranks = 2)
@MpiTest(ranks = 3)
@MpiTest(ranks = 2, nodes = 2)
class ConcurrencyTest {
    @OnEveryPlacement
    void nobodyLeavesABarrierBeforeTheLastHasEntered() {
        Intracomm world = MPI.COMM_WORLD;
        int size = world.getSize();
        for (int late = 0; late < size; late++) {
            if (world.getRank() == late) {
                for (int other = 1; other < size; other++) {
                    world.recv(null, 0, MPI.INT, MPI.ANY_SOURCE, 0);
                }
                world.iBarrier().waitFor();
            } else {
                Request barrier = world.iBarrier();
                assertThat(IntStream.range(0, 20).noneMatch(i -> barrier.test())).isTrue();
                world.send(null, 0, MPI.INT, late, 0);
                barrier.waitFor();
            }
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void threadsMakeAndUseCommunicatorsAtTheSameTime(boolean virtual) throws Exception {
        List<Callable<Integer>> tasks = new ArrayList<>();
        for (int thread = 0; thread < 4; thread++) {
            Intracomm own = MPI.COMM_WORLD.dup();
            int tag = thread;
            tasks.add(() -> sumOften(own, tag));
        }
        try (ExecutorService threads =
                virtual ? Executors.newVirtualThreadPerTaskExecutor() : Executors.newCachedThreadPool()) {
            List<Future<Integer>> results = threads.invokeAll(tasks);
            for (int thread = 0; thread < results.size(); thread++) {
                assertThat(results.get(thread).get()).isEqualTo(60 * thread * MPI.COMM_WORLD.getSize());
            }
        }
    }

    private static int sumOften(Intracomm own, int tag) {
        int total = 0;
        try (own;
                Intracomm grouped = MPI.COMM_WORLD.createGroup(MPI.COMM_WORLD.getGroup(), tag);
                Intracomm copy = own.dup()) {
            for (int i = 0; i < 60; i++) {
                int[] values = new int[i % 7 == 0 ? 30_000 : 1];
                Arrays.fill(values, tag);
                (i % 2 == 0 ? grouped : copy).allReduce(values, values.length, MPI.INT, MPI.SUM);
                total += values[values.length - 1];
            }
        }
        return total;
    }

    @Test
    void thousandsOfCallsMayBePending() {
        int[][] values = new int[3000][];
        Request[] requests = new Request[values.length];
        for (int i = 0; i < values.length; i++) {
            values[i] = new int[] {i};
            requests[i] = MPI.COMM_WORLD.iAllReduce(values[i], 1, MPI.INT, MPI.SUM);
        }
        Request.waitAll(requests);
        int size = MPI.COMM_WORLD.getSize();
        assertThat(IntStream.range(0, values.length).allMatch(i -> values[i][0] == i * size)).isTrue();
    }

    @Test
    void aUserFunctionMayCallTheLibraryAndRunsWhileItsRankWaitsForSomethingElse() {
        Intracomm world = MPI.COMM_WORLD;
        Op sum = summing(() -> MPI.COMM_SELF.sendRecvReplace(new int[1], 1, MPI.INT, 0, 0, 0, 0));
        int[] value = {1};
        Request pending = world.iAllReduce(value, 1, MPI.INT, sum);
        if (world.getRank() == 0) {
            world.recv(null, 0, MPI.INT, 1, 0);
        }
        pending.waitFor();
        if (world.getRank() == 1) {
            world.send(null, 0, MPI.INT, 0, 0);
        }
        world.allReduce(value, 1, MPI.INT, sum);
        assertThat(value).containsExactly(world.getSize() * world.getSize());
    }

    @MpiTest(ranks = 2)
    void repeatedSmallCallsMakeNoGarbage() {
        ThreadMXBean threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
        double[] mine = {1};
        double[] sum = {0};
        int rounds = 2000;
        long least = Long.MAX_VALUE;
        // Sleeping makes a little garbage, so the best of a few attempts counts.
        for (int attempt = 0; attempt < 5; attempt++) {
            long before = threads.getCurrentThreadAllocatedBytes();
            for (int i = 0; i < rounds; i++) {
                MPI.COMM_WORLD.allReduce(mine, sum, 1, MPI.DOUBLE, MPI.SUM);
                MPI.COMM_WORLD.bcast(sum, 1, MPI.DOUBLE, i % 2);
                MPI.COMM_WORLD.barrier();
            }
            least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
        }
        assertThat(least).isLessThan(16L * rounds);
        assertThat(sum).containsExactly(2);
    }

    @MpiTest(ranks = 2)
    void aResultInConfinedMemoryWaitsForItsOwnThread() throws Exception {
        try (Arena arena = Arena.ofConfined();
                ExecutorService stranger = Executors.newSingleThreadExecutor()) {
            MemorySegment sum = arena.allocateFrom(ValueLayout.JAVA_INT, 1);
            Request pending = MPI.COMM_WORLD.iAllReduce(sum, 1, MPI.INT, MPI.SUM);
            stranger.submit(() -> assertError(MPI.ERR_BUFFER, pending::waitFor, "confined")).get();
            pending.waitFor();
            assertThat(sum.get(ValueLayout.JAVA_INT, 0)).isEqualTo(2);
        }
    }

    @MpiTest(ranks = 2)
    void aCallInTheMiddleOfAnotherIsRefused() {
        try (Intracomm comm = MPI.COMM_WORLD.dup()) {
            int[] value = {1};
            comm.allReduce(
                    value,
                    1,
                    MPI.INT,
                    summing(() -> {
                        assertError(MPI.ERR_COMM, comm::barrier, "in the middle of Comm.allReduce");
                        assertError(MPI.ERR_COMM, comm::free, "in the middle of Comm.allReduce");
                    }));
            assertThat(value).containsExactly(2);
        }
    }

    private static Op summing(Runnable alongside) {
        return new Op(
                new UserFunction() {
                    @Override
                    public void call(Object in, Object inOut, int count, Datatype datatype) {
                        alongside.run();
                        Comm.reduceLocal(in, inOut, count, datatype, MPI.SUM);
                    }
                },
                true);
    }
}
