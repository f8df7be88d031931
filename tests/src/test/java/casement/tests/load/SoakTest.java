package casement.tests.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import casement.tests.Launch;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.LongStream;
import javax.management.JMException;
import javax.management.ObjectName;
import mpi.Datatype;
import mpi.Intracomm;
import mpi.MPI;
import mpi.Request;
import mpi.Win;
import mpi.junit.Placement;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/**
 * Windows, regions, communicators, datatypes and requests come and go, and nothing grows. {@code casement.soak.seconds}
 * sets the duration, and {@code casement.soak.pauseMillis} a rest after each cycle, for a machine that has other work.
 */
@Tag("long")
@EnabledOnOs(OS.LINUX)
class SoakTest {
    private static final int SAMPLES = 20;

    @Test
    void nothingGrows() {
        long seconds = Long.getLong("casement.soak.seconds", 20 * 60);
        // A heap that is resident from the start, and a compiler that is soon done, leave only leaks to grow.
        Launch launch =
                Launch.brief(Placement.of(4).onNodes(2))
                        .with("-Xms64m", "-Xmx64m", "-XX:+AlwaysPreTouch", "-XX:+UseSerialGC")
                        .within(Duration.ofSeconds(2 * seconds + 120));
        long pause = Long.getLong("casement.soak.pauseMillis", 0);
        System.out.print(launch.run(Soak.class, seconds, pause).succeeded().out());
    }

    static final class Soak {
        private static final int LONGS = 4096;

        public static void main(String[] args) throws InterruptedException, JMException {
            MPI.InitThread(args, MPI.THREAD_MULTIPLE);
            long nanosPerSample = Duration.ofSeconds(Long.parseLong(args[0])).toNanos() / SAMPLES;
            long start = System.nanoTime();
            List<Footprint> samples = new ArrayList<>();
            for (int cycle = 0; samples.size() < SAMPLES; cycle++) {
                cycle(cycle);
                Thread.sleep(Long.parseLong(args[1]));
                boolean[] due = {System.nanoTime() - start > (samples.size() + 1) * nanosPerSample};
                MPI.COMM_WORLD.bcast(due, 1, MPI.BOOLEAN, 0);
                if (due[0]) {
                    returnFreedMemory();
                    samples.add(Footprint.measure());
                    System.out.printf("rank %d, cycle %d: %s%n", MPI.COMM_WORLD.getRank(), cycle, samples.getLast());
                }
            }
            assertFlat(samples, "heap KiB", Footprint::heapKib, 128);
            assertFlat(samples, "private KiB", Footprint::privateKib, 1024);
            assertFlat(samples, "shared KiB", Footprint::sharedKib, 2048);
            assertFlat(samples, "mappings", Footprint::mappings, 8);
            assertFlat(samples, "descriptors", Footprint::descriptors, 0);
            assertFlat(samples, "threads", Footprint::threads, 0);
            MPI.Finalize();
        }

        /** The C library keeps pages that have been freed, such as the megabytes that one late compilation works in. */
        private static void returnFreedMemory() throws JMException {
            ObjectName commands = new ObjectName("com.sun.management:type=DiagnosticCommand");
            ManagementFactory.getPlatformMBeanServer().invoke(commands, "systemTrimNativeHeap", null, null);
        }

        /** The first quarter is warm-up. A leak lifts even the lowest sample of the last quarter. */
        private static void assertFlat(List<Footprint> all, String what, ToLongFunction<Footprint> figure, long slack) {
            List<Footprint> second = all.subList(SAMPLES / 4, SAMPLES / 2);
            List<Footprint> last = all.subList(SAMPLES - SAMPLES / 4, SAMPLES);
            assertThat(last.stream().mapToLong(figure).min().orElseThrow())
                    .as(what)
                    .isLessThanOrEqualTo(second.stream().mapToLong(figure).max().orElseThrow() + slack);
        }

        private static void cycle(int cycle) {
            Intracomm world = MPI.COMM_WORLD;
            try (Intracomm comm = cycle % 3 == 0 ? world.split(world.getRank() % 2, 0) : world.dup()) {
                long[] data = LongStream.range(cycle, cycle + LONGS).toArray();
                int next = (comm.getRank() + 1) % comm.getSize();
                switch (cycle % 4) {
                    case 0 -> {
                        try (Win win = Win.allocate(8L * LONGS, 1, MPI.INFO_NULL, comm)) {
                            exchange(win, next, 0, data);
                            assertEquals(8L * LONGS, win.memory().byteSize());
                        }
                    }
                    case 1 -> {
                        try (Win win = Win.create(MemorySegment.ofArray(new long[LONGS]), 1, MPI.INFO_NULL, comm)) {
                            exchange(win, next, 0, data);
                        }
                    }
                    default -> exchangeThroughRegions(comm, next, data, cycle % 4 == 2);
                }
                sendAround(comm, next, data);
            }
        }

        private static void exchangeThroughRegions(Intracomm comm, int next, long[] data, boolean freedByHand) {
            MemorySegment memory =
                    freedByHand ? MPI.allocMem(16L * LONGS) : MemorySegment.ofBuffer(MPI.newLongBuffer(2 * LONGS));
            try (Win win = Win.createDynamic(MPI.INFO_NULL, comm)) {
                long[] bases = new long[comm.getSize()];
                comm.allGather(new long[] {win.attach(memory.asSlice(0, 8L * LONGS))}, 1, MPI.LONG, bases, 1, MPI.LONG);
                for (int i = 0; i < 64; i++) {
                    win.attach(memory.asSlice(8L * (LONGS + i), 8));
                }
                exchange(win, next, bases[next], data);
                // The other half go with the window.
                for (int i = 0; i < 32; i++) {
                    win.detach(memory.asSlice(8L * (LONGS + i), 8));
                }
            }
            if (freedByHand) {
                MPI.freeMem(memory);
            }
        }

        private static void exchange(Win win, int next, long base, long[] data) {
            win.fence(0);
            win.put(data, LONGS, MPI.LONG, next, base, LONGS, MPI.LONG);
            win.fence(MPI.MODE_NOSUCCEED);
            try (Arena arena = Arena.ofConfined();
                    Datatype evens = Datatype.createVector(8, 1, 2, MPI.LONG);
                    Win.Epoch _ = win.lock(MPI.LOCK_EXCLUSIVE, next, 0)) {
                evens.commit();
                MemorySegment got = arena.allocate(8L * LONGS, 8);
                win.rAccumulate(new long[8], 8, MPI.LONG, next, base, 1, evens, MPI.SUM).free();
                win.flush(next);
                win.rGet(got, LONGS, MPI.LONG, next, base, LONGS, MPI.LONG).waitFor();
                assertArrayEquals(data, got.toArray(ValueLayout.JAVA_LONG));
            }
        }

        private static void sendAround(Intracomm comm, int next, long[] data) {
            long[] got = new long[LONGS];
            long[] sum = {1};
            Request.waitAll(
                    new Request[] {
                        comm.iRecv(got, LONGS, MPI.LONG, MPI.ANY_SOURCE, 0),
                        comm.iSend(data, LONGS, MPI.LONG, next, 0),
                        comm.iAllReduce(sum, 1, MPI.LONG, MPI.SUM)
                    });
            assertArrayEquals(data, got);
            assertEquals(comm.getSize(), sum[0]);
        }
    }
}
