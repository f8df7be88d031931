package casement.tests.load;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.nio.DoubleBuffer;
import java.util.stream.Stream;
import mpi.Comm;
import mpi.Comparison;
import mpi.Datatype;
import mpi.MPI;
import mpi.Win;
import mpi.junit.MpiTest;

/** Operations on a mapped window and collectives leave no garbage, even without the optimising compiler. */
class GarbageTest {
    private static final int CALLS = 500;
    private static final long HALF_AN_OBJECT = 8;
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    @MpiTest(ranks = 2)
    void denseOperationsFromManyContainers() {
        Object[] containers =
                Stream.generate(() -> Stream.of(new double[3], DoubleBuffer.allocate(3), MPI.newDoubleBuffer(3)))
                        .limit(10)
                        .flatMap(kinds -> kinds)
                        .toArray();
        double[] old = new double[3];
        try (Win win = Win.allocate(24, 1, MPI.INFO_NULL, MPI.COMM_WORLD);
                Win.Epoch epoch = win.lockAll(0)) {
            int self = MPI.COMM_WORLD.getRank();
            assertNoGarbage(() -> {
                for (Object container : containers) {
                    win.put(container, 3, MPI.BYTE, self, 0, 3, MPI.BYTE);
                    win.get(container, 3, MPI.DOUBLE, self, 0, 3, MPI.DOUBLE);
                    win.getAccumulate(container, 3, MPI.DOUBLE, old, 3, MPI.DOUBLE, self, 0, 3, MPI.DOUBLE, MPI.SUM);
                }
            });
        }
    }

    /** No signals: one may wake its target, and that foreign call allocates until it is optimised. */
    @MpiTest(ranks = 2)
    void derivedTypesAndPairs() {
        double[] data = new double[1000];
        double[] old = new double[1000];
        try (Datatype column = Datatype.createVector(10, 1, 3, MPI.DOUBLE);
                Datatype face = Datatype.createHVector(10, 1, 400, column);
                Win win = Win.allocate(8000, 1, MPI.INFO_NULL, MPI.COMM_WORLD);
                Win.Epoch epoch = win.lockAll(0)) {
            face.commit();
            int self = MPI.COMM_WORLD.getRank();
            assertNoGarbage(() -> {
                win.put(data, 1, face, self, 0, 1, face);
                win.get(data, 100, MPI.DOUBLE, self, 0, 1, face);
                win.getAccumulate(data, 1, face, old, 1, face, self, 0, 1, face, MPI.SUM);
                win.accumulate(data, 2, MPI.DOUBLE_INT, self, 0, 2, MPI.DOUBLE_INT, MPI.MAXLOC);
            });
        }
    }

    @MpiTest(ranks = 2)
    void aWaitForAWord() {
        try (Win win = Win.allocate(Long.BYTES, 1, MPI.INFO_NULL, MPI.COMM_WORLD)) {
            assertNoGarbage(() -> win.waitUntil(0, Comparison.LT, 1));
        }
    }

    /** On one rank, for the reason that signals are left out. */
    @MpiTest(ranks = 2)
    void collectivesWithParts() {
        Comm self = MPI.COMM_SELF;
        DoubleBuffer in = MPI.newDoubleBuffer(1);
        DoubleBuffer out = MPI.newDoubleBuffer(1);
        int[] one = {1};
        int[] zero = {0};
        Datatype[] types = {MPI.DOUBLE};
        assertNoGarbage(() -> {
            self.gatherv(in, 1, MPI.DOUBLE, out, one, zero, MPI.DOUBLE, 0);
            self.allToAllv(in, one, zero, MPI.DOUBLE, out, one, zero, MPI.DOUBLE);
            self.allToAllw(in, one, zero, types, out, one, zero, types);
            self.reduceScatterBlock(in, out, 1, MPI.DOUBLE, MPI.SUM);
        });
    }

    /** The best of several tries, since a first use, a compilation or a collection may cost something once. */
    private static void assertNoGarbage(Runnable calls) {
        long least = Long.MAX_VALUE;
        for (int attempt = 0; attempt < 5; attempt++) {
            long before = THREADS.getCurrentThreadAllocatedBytes();
            for (int i = 0; i < CALLS; i++) {
                calls.run();
            }
            least = Math.min(least, THREADS.getCurrentThreadAllocatedBytes() - before);
        }
        assertThat(least).as("bytes for %d calls", CALLS).isLessThan(CALLS * HALF_AN_OBJECT);
    }
}
